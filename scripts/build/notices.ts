// The build inlines its dependencies, so their licences have to travel with it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const NOTICES_FILE = "dist/THIRD-PARTY-NOTICES.txt";

export function notice(title: string, ...paragraphs: (string | Buffer)[]): string {
  const rule = "=".repeat(78);
  return `${rule}\n${title}\n${rule}\n\n${paragraphs.map((text) => `${String(text).trim()}\n`).join("\n")}`;
}

/** The folder of each package that one of the bundler's `inputs` belongs to. */
export function packageFolders(inputs: string[]): string[] {
  return [...new Set(inputs.flatMap((path) => /[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))].sort();
}

export function writeNotices(inputs: string[]): void {
  writeFileSync(NOTICES_FILE, packageFolders(inputs).map(packageNotice).join("\n"));
}

function packageNotice(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice|third.party)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
  if (texts.length === 0) texts.push(`By ${author?.name ?? author ?? "its authors"}. It ships no licence file.`);
  return notice(`${name} ${version} (${license})`, ...texts);
}
