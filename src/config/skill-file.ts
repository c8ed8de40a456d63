import { resolve } from "node:path";
import { configError } from "../domain/failure.ts";
import { LIMITS } from "../domain/limits.ts";
import { readUserText } from "../system/files.ts";
import type { Config } from "./settings.ts";

const FRONT_MATTER = /^---\n[\s\S]*?\n---(?:\n|$)/;

interface Settings {
  config: Config;
  /** A file that `.scha.json` names comes from the same commit as that, never from the work tree. */
  teamFiles: Record<string, string>;
}

/** The instructions in the skill file that the block's `skill.path` names, if it names one. */
export function readSkillFile(
  { config, teamFiles }: Settings,
  block: "review" | "commitMessage",
  root: string,
): string | undefined {
  const [key, { path }] = [`${block}.skill.path`, config[block].skill];
  if (path === "") return undefined;
  const file = resolve(root, path);
  return instructionsIn(teamFiles[key] ?? readUserText(file, `the ${key} file`, LIMITS.settingsFileBytes), key, file);
}

export function instructionsIn(text: string, key: string, file: string): string {
  const instructions = text.trim().replace(FRONT_MATTER, "").trim();
  if (instructions !== "") return instructions;
  throw configError(`The ${key} file ${file} is empty.`, `Write the instructions there, or clear ${key}.`);
}
