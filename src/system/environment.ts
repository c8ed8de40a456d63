import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { ifPossible } from "../domain/failure.ts";
import { mayAccess } from "./files.ts";

export type Environment = Record<string, string | undefined>;

/** Relative PATH entries are skipped: they would run a program from the repository under review. */
export function pathFolders(env: Environment): string[] {
  return (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}

export function findOnPath(name: string, env: Environment): string | undefined {
  const fileName = process.platform === "win32" ? `${name}.exe` : name;
  return pathFolders(env)
    .map((folder) => join(folder, fileName))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  return ifPossible(() => statSync(path, { throwIfNoEntry: false })?.isFile()) === true && mayAccess(path, "execute");
}
