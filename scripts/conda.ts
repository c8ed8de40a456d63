// Programs that only builds and tests need. They come from conda-forge and stay in the user's cache.
import { spawnSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export function toolCache(name: string): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "smart-commit-host-agent", name);
}

/** The folder that holds `spec` (a name, or `name=version`), or undefined if micromamba is missing or fails. */
export function installFromConda(spec: string): string | undefined {
  const prefix = toolCache(spec.replace("=", "-"));
  if (existsSync(prefix)) return prefix;
  // Callers run side by side, so each installs apart and the first to finish gives its folder the final name.
  const own = `${prefix}-${process.pid}`;
  const args = ["create", "--yes", "--quiet", "--prefix", own, "--override-channels", "-c", "conda-forge", spec];
  try {
    const { status } = spawnSync("micromamba", args, { stdio: ["ignore", 2, 2] });
    if (status === 0 && !existsSync(prefix)) renameSync(own, prefix);
  } finally {
    rmSync(own, { recursive: true, force: true });
  }
  return existsSync(prefix) ? prefix : undefined;
}

export function requireFromConda(spec: string): string {
  const prefix = installFromConda(spec);
  if (!prefix) throw new Error(`Could not install ${spec} from conda-forge. Put micromamba on PATH, and try again.`);
  return prefix;
}
