import { resolve } from "node:path";
import { configError } from "../domain/failure.ts";
import { LIMITS } from "../domain/limits.ts";
import { readUserText } from "../system/files.ts";

const FRONT_MATTER = /^---\n[\s\S]*?\n---(?:\n|$)/;

/** The instructions in the user's own skill file, if `path` names one. */
export function readSkillFile(setting: string, path: string, root: string): string | undefined {
  if (path === "") return undefined;
  const file = resolve(root, path);
  const text = readUserText(file, `the ${setting} file`, LIMITS.settingsFileBytes)
    .trim()
    .replace(FRONT_MATTER, "")
    .trim();
  if (text === "")
    throw configError(`The ${setting} file ${file} is empty.`, `Write the instructions there, or clear ${setting}.`);
  return text;
}
