import { type SpawnOptions, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./targets.ts";

/** What a way of building made: the Deno inside the executable, and the licences of its git. */
export interface Built {
  denoVersion: string;
  gitNotices: string[];
}

export const sha256 = (bytes: string | Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

/** The current Deno, a development dependency. Its package's own launcher would add a Node start to every run. */
export function currentDeno(): string {
  const scope = join(ROOT, "node_modules", "@deno");
  const name = process.platform === "win32" ? "deno.exe" : "deno";
  const found = (existsSync(scope) ? readdirSync(scope) : [])
    .map((folder) => join(scope, folder, name))
    .find(existsSync);
  if (!found) throw new Error("Deno is not installed for this platform. Run `npm ci` with optional dependencies.");
  return found;
}

export function runDeno(deno: string, args: string[], { cwd, env }: SpawnOptions = {}): string {
  const quiet = { DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1", NO_COLOR: "1" };
  const { status, stdout, stderr, error } = spawnSync(deno, args, { cwd, env: { ...process.env, ...quiet, ...env } });
  if (status !== 0) throw new Error(`deno ${args[0]} failed: ${error?.message ?? stderr.toString().trim()}`);
  return stdout.toString();
}

/** Puts a file into the executable, and returns the JavaScript for its EmbeddedFile of src/system/standalone.ts. */
export type Embed = (name: string, bytes: Buffer) => string;

/**
 * Lays out in `folder` the npm build's ES modules, and an entry module that first says where git and the source maps
 * are. Those are not modules, since Deno reads all of an executable's modules at every start.
 */
export function stageProgram(folder: string, gitArchive: Buffer, embed: Embed): string {
  cpSync(join(ROOT, "dist"), folder, { recursive: true, filter: (path) => !path.endsWith(".cjs") });
  const lines = [
    'import { Buffer } from "node:buffer";',
    'import process from "node:process";',
    'import { clearImmediate, setImmediate } from "node:timers";',
    'import { fileURLToPath } from "node:url";',
    // Deno 1 gives these globals to npm packages only.
    "const nodeGlobals = { Buffer, process, clearImmediate, setImmediate, global: globalThis };",
    "for (const [name, value] of Object.entries(nodeGlobals)) {",
    "  if (!globalThis[name]) Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });",
    "}",
    `globalThis.schaEmbeddedGit = { ...${embed("git.tar.gz", gitArchive)}, sha256: "${sha256(gitArchive)}" };`,
    `globalThis.schaSourceMaps = ${embed("source-maps.json", sourceMapsIn(folder))};`,
    'await import("./cli.js");',
  ];
  writeFileSync(join(folder, "standalone.js"), `${lines.join("\n")}\n`);
  return "standalone.js";
}

function sourceMapsIn(folder: string): Buffer {
  const names = readdirSync(folder).filter((name) => name.endsWith(".js.map"));
  const maps = names.map((name) => [basename(name, ".map"), readFileSync(join(folder, name), "utf8")]);
  return Buffer.from(JSON.stringify(Object.fromEntries(maps)));
}
