import { stripVTControlCharacters } from "node:util";
import { defineCommand, renderUsage } from "citty";
import { version } from "../../../package.json";
import { COMMANDS, findCommand } from "../../commands/catalog/index.ts";
import type { CatalogEntry } from "../../engine/command.ts";
import { flagsOf } from "../../engine/command.ts";
import type { FlagDef } from "../../engine/flags.ts";
import { COMMON_FLAGS } from "../../engine/flags.ts";

const NAME = "smart-commit-host-agent";

export async function commandHelp(name: string): Promise<string> {
  const meta = { name: `${NAME} ${name}`, version, description: findCommand(name)?.description };
  const usage = await renderUsage(defineCommand({ meta, args: flagsOf(findCommand(name)) }));
  return stripVTControlCharacters(usage).replace(/ +$/gm, "").trimEnd();
}

/** Every command in full with its flags, because skills search this text for what they need. citty lists one level only. */
export function fullHelp(): string {
  const commands = Object.entries<CatalogEntry>(COMMANDS).flatMap(([name, { description, flags }]) => {
    const all = Object.entries(flags);
    const positionals = all
      .filter(([, { type }]) => type === "positional")
      .map(([flag, { valueHint }]) => (valueHint ?? flag).toUpperCase());
    const own = ["resume", "config resolve"].includes(name) ? [] : all.filter(([, { type }]) => type !== "positional");
    return [
      `  ${[name, ...positionals].join(" ")}`,
      `    ${description}`,
      ...own.map((flag) => flagLine(flag, "      ")),
      "",
    ];
  });
  return [
    `${NAME} ${version} (also: scha)`,
    "Reviews, commits, splits and pushes a change, and opens or reviews pull requests.",
    "It calls no model. It pauses with exit code 10 and a brief; you answer; it resumes.",
    "",
    `Usage: ${NAME} COMMAND [FLAGS]`,
    "",
    "Commands:",
    ...commands,
    "Flags of every command:",
    ...Object.entries<FlagDef>(COMMON_FLAGS).map((flag) => flagLine(flag, "  ")),
    flagLine(["help", { type: "boolean", description: "Show this text, or one command's" }], "  "),
    flagLine(["version", { type: "boolean", description: "Print the version" }], "  "),
    "",
    "Exit codes: 0 done, 2 blocked, 3 wrong input or config, 4 failed, 10 waiting for answers.",
  ].join("\n");
}

function flagLine([name, flag]: [string, FlagDef], indent: string): string {
  const value = ("options" in flag && flag.options?.join("|")) || flag.valueHint;
  const notes = [flag.required && "required", flag.repeats && "repeats"].filter(Boolean).join(", ");
  return `${`${indent}--${name}${value ? ` <${value}>` : ""}`.padEnd(42)} ${flag.description}${notes && ` (${notes})`}`;
}
