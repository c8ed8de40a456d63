import { isAbsolute, join } from "node:path";
import type { Environment } from "./environment.ts";

/** Our folder in the user's cache, which may not exist yet. Undefined if the environment names no home. */
export function userCache({ XDG_CACHE_HOME, LOCALAPPDATA, HOME }: Environment): string | undefined {
  const inHome = HOME && join(HOME, process.platform === "darwin" ? "Library/Caches" : ".cache");
  const usual = process.platform === "win32" ? LOCALAPPDATA : inHome;
  const base = [XDG_CACHE_HOME, usual].find((path) => path && isAbsolute(path));
  return base && join(base, "smart-commit-host-agent");
}
