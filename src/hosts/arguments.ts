import { resolve } from "node:path";
import { COMMANDS, findCommand } from "../commands/catalog.ts";
import { configError, type Failure } from "../domain/failure.ts";
import { shorten } from "../domain/text.ts";
import { flagsOf } from "../engine/command.ts";
import type { FlagDef, FlagTable, GivenFlags } from "../engine/flags.ts";
import type { Invocation } from "../engine/invocation.ts";
import { type Token, tokensOf } from "./tokens.ts";

const MODEL_FLAGS = ["api-key", "base-url", "model", "llm-provider"];
const FLAG_LIKE = /^--?[a-z][\w-]*(?:=|$)/i;

const ALIASES = new Map([["pr", "pull-request"]]);

export const fullWord = (word: string): string => ALIASES.get(word) ?? word;

/** The command that the first words name, or "" if they name none. */
export function commandIn([first = "", second]: string[]): string {
  const group = fullWord(first);
  return [`${group} ${second}`, group].find(findCommand) ?? "";
}

/** Reads a command line strictly: nothing unknown is ignored, so a misspelt `--no-push` can never push. */
export async function parseArguments(argv: string[], cwd: string): Promise<Invocation> {
  const command = commandIn(argv);
  if (!command) throw await unknownCommand(argv);
  const definitions = flagsOf(findCommand(command));
  const positionals = Object.keys(definitions).filter((name) => definitions[name]?.type === "positional");
  const afterDashes = positionals.find((name) => definitions[name]?.repeats);
  const unfilled = positionals.filter((name) => name !== afterDashes);
  const takesValue = (name: string, next = ""): boolean =>
    definitions[name]?.takesValue ? /^(?:true|false)$/i.test(next) : definitions[name]?.type !== "boolean";

  const flags: GivenFlags = {};
  for (const token of tokensOf(argv.slice(command.split(" ").length), takesValue)) {
    const name = token.kind === "option" ? token.name : (token.isAfterDashes && afterDashes) || unfilled.shift();
    if (name === undefined || !Object.hasOwn(definitions, name))
      throw await unknownArgument(command, definitions, token);
    const definition = definitions[name] as FlagDef;
    const isDetached = token.kind === "option" && !token.inlineValue;
    const value = readValue(spelling(name, definitions), definition, token.value, isDetached);
    const given = definition.isPath ? resolve(cwd, value as string) : value;
    if (!definition.repeats && name in flags && flags[name] !== given)
      throw configError(`${spelling(name, definitions)} was given twice.`, "Give it once.");
    flags[name] = definition.repeats ? [...((flags[name] as string[] | undefined) ?? []), given as string] : given;
  }
  assertComplete(command, definitions, flags);
  return { command, flags };
}

/** A flag or a positional argument as a person writes it: `--all`, `RANGE`, `-- PATH`. */
export function spelling(name: string, definitions: FlagTable): string {
  const { type, valueHint = name, repeats } = definitions[name] as FlagDef;
  return type === "positional" ? `${repeats ? "-- " : ""}${valueHint.toUpperCase()}` : `--${name}`;
}

function readValue(label: string, definition: FlagDef, value: string | undefined, isDetached: boolean): string | true {
  if (definition.type === "boolean") {
    if (definition.takesValue) return value ?? true;
    if (value !== undefined) throw configError(`${label} takes no value.`, `Write ${label} alone, or leave it out.`);
    return true;
  }
  if (value === undefined || (isDetached && FLAG_LIKE.test(value)) || (definition.isPath && value === "")) {
    const how = `Give one after it. If it starts with a dash, write ${label}=VALUE.`;
    throw configError(`${label} needs a value.`, definition.type === "positional" ? "It cannot be empty." : how);
  }
  const choices = "options" in definition ? definition.options : undefined;
  const choice = choices?.find((option) => option.toLowerCase() === value.toLowerCase());
  if (choices && !choice)
    throw configError(`${label} cannot be "${shorten(value, 60)}".`, `Use one of ${choices.join(", ")}.`);
  return choice ?? value;
}

function assertComplete(command: string, definitions: FlagTable, flags: GivenFlags): void {
  for (const name of Object.keys(flags)) {
    const clash = definitions[name]?.excludes?.find((other) => other in flags);
    if (clash)
      throw configError(
        `${spelling(name, definitions)} and ${spelling(clash, definitions)} cannot be used together.`,
        "Keep one of them.",
      );
  }
  // A session remembers its arguments.
  if (flags.session) return;
  const missing = Object.entries(definitions).filter(([name, { required }]) => required && !(name in flags));
  const [name, definition] = missing.find(([, { type }]) => type === "positional") ?? missing[0] ?? [];
  if (!definition) return;
  const wanted = spelling(name as string, definitions);
  throw configError(`${command} requires ${wanted}.`, `Add ${wanted}: ${definition.description?.toLowerCase()}.`);
}

async function unknownCommand(argv: string[]): Promise<Failure> {
  const words = argv.slice(0, 2).filter((word) => !word.startsWith("-"));
  if (words.length === 0) return configError("The command must come first.", "Run --help to see the commands.");
  const typed = words.join(" ");
  const known = Object.keys(COMMANDS);
  const hint = await suggest(typed.replace(/^pr /, "pull-request "), known, "COMMAND_SYNONYMS");
  return configError(`Unknown command "${shorten(typed, 60)}".`, hint);
}

async function unknownArgument(command: string, definitions: FlagTable, token: Token): Promise<Failure> {
  const typed = token.kind === "option" ? token.rawName : token.value;
  if (token.kind === "option" && MODEL_FLAGS.includes(token.name)) {
    return configError(
      `smart-commit-host-agent does not use LLM connection flags such as ${typed}.`,
      "Remove it: the host agent answers.",
    );
  }
  const known = Object.entries(definitions).flatMap(([name, { type, repeats }]) =>
    type !== "positional" ? `--${name}` : repeats ? "-- PATH" : [],
  );
  const hint = await suggest(typed, known, "FLAG_SYNONYMS");
  const paths = token.kind === "positional" && known.includes("-- PATH") ? " Paths go after --." : "";
  const problem = token.kind === "option" ? "Unknown flag" : "Unexpected argument";
  return configError(`${problem} ${shorten(typed, 200)} for ${command}.`, hint + paths);
}

async function suggest(typed: string, known: string[], table: "COMMAND_SYNONYMS" | "FLAG_SYNONYMS"): Promise<string> {
  const [{ didYouMean }, synonyms] = await Promise.all([
    import("../domain/nearest.ts"),
    import("../domain/synonyms.ts"),
  ]);
  return `${didYouMean(typed, known, synonyms[table])} See --help.`.trim();
}
