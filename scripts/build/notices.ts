// The build inlines its dependencies, so their licences have to travel with it.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const NOTICES_FILE = "dist/THIRD-PARTY-NOTICES.txt";

export function notice(title, ...paragraphs) {
  const rule = "=".repeat(78);
  return `${rule}\n${title}\n${rule}\n\n${paragraphs.map((text) => `${String(text).trim()}\n`).join("\n")}`;
}

/** Replaces the bundler's list of inputs with the licence of every package on it. */
export function writeNotices() {
  const metafile = "dist/metafile-esm.json";
  const inputs = Object.keys(JSON.parse(readFileSync(metafile, "utf8")).inputs);
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((folder) => packageNotice(resolve(folder)));
  writeFileSync(NOTICES_FILE, notices.join("\n"));
  rmSync(metafile);
}

function packageNotice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice|third.party)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
  if (texts.length === 0) texts.push(`By ${author?.name ?? author ?? "its authors"}. It ships no licence file.`);
  return notice(`${name} ${version} (${license})`, ...texts);
}
