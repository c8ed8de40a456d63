import { existsSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { once } from "../domain/text.ts";
import type { Host } from "../engine/host.ts";
import { type Environment, findOnPath, pathFolders } from "../system/environment.ts";
import { embeddedGit } from "../system/standalone.ts";
import type { RunOptions } from "./library/types.ts";

const PACKAGE = "smart-commit-host-agent";
const NAMES = ["scha", PACKAGE];

function engineName(): string {
  const deno = (globalThis as { Deno?: { version: { deno: string } } }).Deno?.version.deno;
  if (!deno) return `node ${process.versions.node}`;
  return embeddedGit() ? `deno ${deno} (standalone)` : `deno ${deno}`;
}

/** The shortest words that start this very copy from any later shell. */
export function launcher(env: Environment): string[] {
  const { execPath } = process;
  const ownName = basename(execPath).replace(/\.exe$/i, "");
  if (embeddedGit()) return [nameOnPath([...NAMES, ownName], execPath, env) ?? execPath];

  // The build puts every chunk beside the executable.
  const script = fileURLToPath(new URL("Deno" in globalThis ? "./cli.js" : "./cli.cjs", import.meta.url));
  const runtime = nameOnPath([ownName], execPath, env) ?? execPath;
  // The Deno settings of the repository under review are not ours.
  if ("Deno" in globalThis) return [runtime, "run", "-A", "--no-config", script];
  const name = process.platform === "win32" ? shimOnPath(script, env) : nameOnPath(NAMES, script, env);
  return name ? [name] : [runtime, script];
}

// npx and npm scripts put node_modules/.bin on PATH for one command only.
function nameOnPath(names: string[], file: string, env: Environment): string | undefined {
  return names.find((name) => {
    const found = findOnPath(name, env);
    return found !== undefined && !found.includes("node_modules") && isSameFile(found, file);
  });
}

// On Windows a global install is not a link but a script, with the package in the node_modules beside it.
function shimOnPath(script: string, env: Environment): string | undefined {
  return NAMES.find((name) => {
    const folder = pathFolders(env).find((candidate) => existsSync(join(candidate, `${name}.cmd`)));
    return folder !== undefined && isSameFile(join(folder, "node_modules", PACKAGE, "dist", "cli.cjs"), script);
  });
}

function isSameFile(candidate: string, file: string): boolean {
  return existsSync(candidate) && realpathSync(candidate) === realpathSync(file);
}

export function createHost({ cwd = ".", env = { ...process.env }, onProgress, signal }: RunOptions): Host {
  return {
    cwd: resolve(cwd),
    env,
    engine: engineName(),
    launcher: once(() => launcher(env)),
    progress: (message) => onProgress?.(message),
    signal,
  };
}
