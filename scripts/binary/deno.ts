import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./targets.ts";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** The current Deno, a development dependency. Its package's own launcher would add a Node start to every run. */
export function currentDeno() {
  const scope = join(ROOT, "node_modules", "@deno");
  const name = process.platform === "win32" ? "deno.exe" : "deno";
  const found = (existsSync(scope) ? readdirSync(scope) : [])
    .map((folder) => join(scope, folder, name))
    .find(existsSync);
  if (!found) throw new Error("Deno is not installed for this platform. Run `npm ci` with optional dependencies.");
  return found;
}

export function runDeno(deno, args, { cwd, env } = {}) {
  const quiet = { DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1", NO_COLOR: "1" };
  const { status, stdout, stderr, error } = spawnSync(deno, args, { cwd, env: { ...process.env, ...quiet, ...env } });
  if (status !== 0) throw new Error(`deno ${args[0]} failed: ${error?.message ?? stderr.toString().trim()}`);
  return stdout.toString();
}

/**
 * Lays out in `folder` the npm build, less Node's bytecode, and an entry module that first says where the embedded git is.
 * `archiveSource` is the JavaScript for an EmbeddedArchive of src/system/standalone.ts.
 */
export function stageProgram(folder, archiveSource) {
  cpSync(join(ROOT, "dist"), folder, { recursive: true, filter: (path) => !path.endsWith("precompiled") });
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
    `globalThis.schaEmbeddedGit = ${archiveSource};`,
    'await import("./cli.js");',
  ];
  writeFileSync(join(folder, "standalone.js"), `${lines.join("\n")}\n`);
  return "standalone.js";
}
