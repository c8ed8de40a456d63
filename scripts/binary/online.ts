// The route with internet: any target, from the current Deno and dugite's git for that platform.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { EnvHttpProxyAgent, fetch } from "undici";
import { notice } from "../build/notices.ts";
import { toolCache } from "../conda.ts";
import { type Built, currentDeno, type Embed, runDeno, sha256, stageProgram } from "./deno.ts";
import { ROOT, type Target } from "./targets.ts";

/** An entry of dugite's list of archives. */
interface GitRelease {
  name: string;
  url: string;
  checksum: string;
}

const COMPILE = ["compile", "-A", "--no-check", "--no-config", "--no-lock"];

export function compileOnline(folder: string, entry: string, output: string, flags: string[] = []): void {
  runDeno(currentDeno(), [...COMPILE, ...flags, "--output", output, entry], { cwd: folder });
}

/** Why Deno cannot get its runtime for `target`, or undefined if it can. */
export function whyOffline(target: Target, scratch: string): string | undefined {
  writeFileSync(join(scratch, "empty.js"), "");
  try {
    compileOnline(scratch, "empty.js", join(scratch, "empty"), ["--target", target.triple]);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export async function buildOnline(target: Target, scratch: string, output: string): Promise<Built> {
  const releases = JSON.parse(readFileSync(join(ROOT, "node_modules/dugite/script/embedded-git.json"), "utf8"));
  const release: GitRelease = releases[target.platform];
  compileWithArchive(await download(release, toolCache(join("downloads", release.name))), target, scratch, output);
  const [, denoVersion = ""] = runDeno(currentDeno(), ["--version"]).split(" ");
  return { denoVersion, gitNotices: [dugiteNotice(release)] };
}

function compileWithArchive(archive: Buffer, target: Target, scratch: string, output: string): void {
  const folder = join(scratch, "program");
  const flags = ["--target", target.triple];
  const include: Embed = (name, bytes) => {
    writeFileSync(join(folder, name), bytes);
    flags.push("--include", name);
    return `{ path: fileURLToPath(new URL("./${name}", import.meta.url)) }`;
  };
  const entry = stageProgram(folder, archive, include);
  compileOnline(folder, entry, output, flags);
}

/** Fetches a file once and keeps it at `path`. Bytes that miss the checksum are never used. */
export async function download({ url, checksum }: Omit<GitRelease, "name">, path: string): Promise<Buffer> {
  const kept = existsSync(path) && readFileSync(path);
  if (kept && sha256(kept) === checksum) return kept;
  const response = await fetch(url, { dispatcher: new EnvHttpProxyAgent() }).catch((error) => {
    throw new Error(`Could not download ${url}: ${error.cause?.message ?? error.message}. Try --offline.`);
  });
  if (!response.ok) throw new Error(`Could not download ${url}: HTTP ${response.status}. Try again later.`);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (sha256(bytes) !== checksum) throw new Error(`${url} does not match dugite's checksum. Check your proxy.`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return bytes;
}

function dugiteNotice({ name, url }: GitRelease): string {
  return notice(
    `Git (GPL-2.0-only), as ${name}`,
    `The archive is embedded unchanged. It also holds Git LFS and Git Credential Manager (both MIT),
and on Windows the programs of MinGit with their licences.
Source code and build scripts: ${url.replace(/releases\/download\/([^/]+)\/.*/, "tree/$1")}`,
    readFileSync(new URL("./licenses/GPL-2.0.txt", import.meta.url)),
  );
}
