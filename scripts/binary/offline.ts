// The route without internet: this machine's executable, from conda-forge's Deno and git.
import { appendFileSync, copyFileSync, statSync, writeFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { requireFromConda } from "../conda.ts";
import { packCondaGit } from "./conda-git.ts";
import { type Built, type Embed, runDeno, stageProgram } from "./deno.ts";
import { isThisMachine, type Target } from "./targets.ts";

// Later versions cannot serve as their own runtime: what they compile only opens a REPL.
const DENO_VERSION = "1.41.0";
// For the MCP server, which hands memory back when idle: see src/hosts/mcp/heap.ts.
const SMALL_HEAP = ["--v8-flags=--expose-gc,--compact-on-every-full-gc,--max-semi-space-size=1", "--unstable-ffi"];
const COMPILE = ["compile", "-A", "--unstable-fs", "--no-check", "--no-config", ...SMALL_HEAP];

const offlineDeno = (): string => join(requireFromConda(`deno=${DENO_VERSION}`), "bin", "deno");

export function compileOffline(folder: string, entry: string, output: string, runtime = offlineDeno()): void {
  // Some inlined packages import Node's modules without the prefix that this Deno insists on.
  const imports = Object.fromEntries(builtinModules.map((name) => [name, `node:${name}`]));
  writeFileSync(join(folder, "imports.json"), JSON.stringify({ imports }));
  const args = [...COMPILE, "--import-map", "imports.json", "--output", output, entry];
  runDeno(offlineDeno(), args, { cwd: folder, env: { DENORT_BIN: runtime } });
}

export async function buildOffline(target: Target, scratch: string, output: string): Promise<Built> {
  if (!isThisMachine(target) || process.platform !== "linux") {
    throw new Error(
      `Offline, only a Linux machine's own target can be built. Build ${target.name} with internet access.`,
    );
  }
  const { archive, notices } = await packCondaGit(requireFromConda("git"), join(scratch, "git"));
  // This Deno cannot include files, but it copies its runtime whole, so they ride at the runtime's end.
  const runtime = join(scratch, "runtime");
  copyFileSync(offlineDeno(), runtime);
  const append: Embed = (_, bytes) => {
    const range = { start: statSync(runtime).size, length: bytes.length };
    appendFileSync(runtime, bytes);
    return `{ path: Deno.execPath(), range: ${JSON.stringify(range)} }`;
  };

  const folder = join(scratch, "program");
  compileOffline(folder, stageProgram(folder, archive, append), output, runtime);
  return { denoVersion: DENO_VERSION, gitNotices: notices };
}
