import { stripVTControlCharacters } from "node:util";
import { defineCommand, renderUsage } from "citty";
import { version } from "../../../package.json";
import { COMMANDS, findCommand } from "../../commands/catalog.ts";
import { flagsOf } from "../../engine/command.ts";
import type { FlagDef } from "../../engine/flags.ts";
import { commandIn, fullWord, spelling } from "../arguments.ts";

const NAME = "scha";
const COLUMNS = 100;
/** These get a line each, in this order. The others are only named. */
const EVERYDAY = [
  ["review", "commit", "ship", "push", "status", "sync", "rewrite", "undo", "resume"],
  [...["review", "address", "update", "merge"].map((verb) => `pull-request ${verb}`), "report generate"],
];
const SETTING_UP = /^(?:skill|hook|mcp|config|schema|host-agent)\b/;

/** Help on the command or the group of commands that `words` start with, or on all. Undefined for an unknown name. */
export async function helpOn(words: string[]): Promise<string | undefined> {
  if (words.length === 0) return overview();
  const [command, group] = [commandIn(words), fullWord(words[0] ?? "")];
  const members = Object.keys(COMMANDS).filter((name) => name.startsWith(`${group} `));
  const related = members.length > 0 && command !== `${group} ${words[1]}` ? listCommands(members).join("\n") : "";
  if (command) return [await commandHelp(command), related && `SEE ALSO\n\n${related}`].filter(Boolean).join("\n\n");
  if (!related || words.length > 1) return undefined;
  return `Usage: ${NAME} ${group} COMMAND [FLAGS]\n\n${related}\n\nFor its flags: ${NAME} ${group} COMMAND --help`;
}

async function commandHelp(name: string): Promise<string> {
  const entry = findCommand(name);
  // The command's own flags come before those that every command takes.
  const flags = Object.entries({ ...entry?.flags, ...flagsOf(entry) }).map(([key, flag]): [string, FlagDef] => {
    const description = flag.repeats && flag.type !== "positional" ? `${flag.description} (repeats)` : flag.description;
    if (flag.type !== "positional") return [key, { ...flag, description }];
    return [placeholder(key, flag), { ...flag, valueHint: undefined, required: flag.required === true }];
  });
  const meta = { name: `${NAME} ${name}`, version, description: entry?.description };
  const usage = await renderUsage(defineCommand({ meta, args: Object.fromEntries(flags) }));
  return stripVTControlCharacters(usage).replace(/ +$/gm, "").trimEnd();
}

function placeholder(key: string, flag: FlagDef): string {
  return spelling(key, { [key]: flag }) + (flag.repeats ? "…" : "");
}

function listCommands(names: string[]): string[] {
  const heads = names.map((name) => {
    const positionals = Object.entries(findCommand(name)?.flags ?? {}).filter(
      ([, { type, repeats }]) => type === "positional" && !repeats,
    );
    const shown = positionals.map(([key, flag]) =>
      flag.required ? placeholder(key, flag) : `[${placeholder(key, flag)}]`,
    );
    return [name, ...shown].join(" ");
  });
  const width = Math.max(...heads.map(({ length }) => length));
  return names.map((name, index) => `  ${heads[index]?.padEnd(width)}  ${findCommand(name)?.description}`);
}

/** Existing skills search this text for a command's full name, `--review-only` and `--set`. */
function overview(): string {
  const others = Object.keys(COMMANDS).filter((name) => !EVERYDAY.flat().includes(name));
  const spelt = (names: string[]): string[] =>
    names.map((name) => (name === "bridge" ? "bridge [--review-only]" : name));
  return [
    `smart-commit-host-agent ${version}: takes a change from its review to its merge.`,
    "It calls no model. It pauses with exit code 10 and a brief; you answer; it resumes.",
    "",
    `Usage: ${NAME} COMMAND [FLAGS] [-- PATH…]`,
    "",
    ...EVERYDAY.flatMap((names) => [...listCommands(names.filter(findCommand)), ""]),
    ...wrapList("More:  ", spelt(others.filter((name) => !SETTING_UP.test(name)))),
    ...wrapList(
      "Setup: ",
      others.filter((name) => SETTING_UP.test(name)),
    ),
    "",
    "Every command takes --repo PATH, --config FILE, --set KEY=VALUE and --output json|text.",
    `For the rest: ${NAME} COMMAND --help. pr is short for pull-request. --version prints the version.`,
    "Exit codes: 0 done, 2 blocked, 3 wrong input or config, 4 failed, 10 waiting for answers.",
  ].join("\n");
}

/** Lines break only between items, so that a search finds each whole. */
function wrapList(label: string, items: string[]): string[] {
  const lines = [label];
  for (const [index, item] of items.entries()) {
    const text = index < items.length - 1 ? `${item}, ` : item;
    if ((lines.at(-1) + text).length > COLUMNS) lines.push(" ".repeat(label.length));
    lines[lines.length - 1] += text;
  }
  return lines.map((line) => line.trimEnd());
}
