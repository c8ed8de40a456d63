import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment } from "../system/environment.ts";

/** The user's own config file, if there is one. */
export function findUserFile(env: Environment, platform: string = process.platform): string | undefined {
  return configFolders(env, platform)
    .map((folder) => join(folder, "scha", "config.json"))
    .find((path) => existsSync(path));
}

// A relative folder is ignored: it would let the repository under review supply the user's settings.
function configFolders({ XDG_CONFIG_HOME, APPDATA, HOME }: Environment, platform: string): string[] {
  if (XDG_CONFIG_HOME && isAbsolute(XDG_CONFIG_HOME)) return [XDG_CONFIG_HOME];
  if (platform === "win32") return APPDATA && isAbsolute(APPDATA) ? [APPDATA] : [];
  if (!HOME || !isAbsolute(HOME)) return [];
  return [...(platform === "darwin" ? [join(HOME, "Library", "Application Support")] : []), join(HOME, ".config")];
}
