import { findCommand } from "../commands/catalog.ts";
import { configError } from "../domain/failure.ts";
import { flagsOf } from "../engine/command.ts";
import type { FlagTable } from "../engine/flags.ts";

/**
 * The command line for flags that a program gave by name. Going through the command line's parser gives the same
 * checks, and no value can be taken for a flag.
 */
export function toArguments(command: string, flags: Record<string, unknown>): string[] {
  const table = flagsOf(findCommand(command));
  // The last --set of a key wins, and a switch that is turned off must win over `set`.
  const given = Object.entries(flags).sort(([a], [b]) => Number(b === "set") - Number(a === "set"));
  return [...command.split(" "), ...given.flatMap(([name, value]) => flagWords(table, name, value))];
}

function flagWords(table: FlagTable, name: string, value: unknown): string[] {
  const flag = Object.hasOwn(table, name) ? table[name] : undefined;
  if (value === undefined || value === null) return [];
  if (typeof value === "boolean" && `no-${name}` in table) {
    // Whoever writes `{ push: false }` means it, and leaving the flag out would push.
    if (!value) return [`--no-${name}`];
    if (!flag) return [];
  }
  if (value === false && flag?.type === "boolean" && !flag.takesValue) {
    // `{ signoff: false }` must win over a setting. `{ "no-push": false }` is no wish to push to a trunk.
    return flag.setting && flag.sets !== false ? [`--set=${flag.setting}=false`] : [];
  }
  // A list that came out empty would otherwise take every change, or the current folder.
  if (Array.isArray(value) && value.length === 0 && (flag?.type === "positional" || flag?.isPath)) {
    throw configError(`${name} is an empty list.`, "Name at least one, or leave it out.");
  }
  return value === true ? [`--${name}`] : [value].flat().map((item) => `--${name}=${item}`);
}
