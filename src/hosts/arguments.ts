import { resolve } from "node:path";
import { COMMANDS, findCommand } from "../commands/catalog/index.ts";
import { configError, type Failure } from "../domain/failure.ts";
import { shorten } from "../domain/text.ts";
import { flagsOf } from "../engine/command.ts";
import type { FlagDef, FlagTable, GivenFlags } from "../engine/flags.ts";
import type { Invocation } from "../engine/invocation.ts";
import { tokensOf } from "./tokens.ts";

const MODEL_FLAGS = ["api-key", "base-url", "model", "llm-provider"];
const FLAG_LIKE = /^--?[a-z][\w-]*(?:=|$)/i;

/** The command that the first words name, or "" if they name none. */
export function commandIn(argv: string[]): string {
  return [argv.slice(0, 2).join(" "), argv[0] ?? ""].find(findCommand) ?? "";
}

/** Reads a command line strictly: nothing unknown is ignored, so a misspelt `--no-push` can never push. */
export async function parseArguments(argv: string[], cwd: string): Promise<Invocation> {
  const command = commandIn(argv);
  if (!command) {
    const typed = argv
      .slice(0, 2)
      .filter((word) => !word.startsWith("-"))
      .join(" ");
    if (!typed) throw configError("The command must come first.", "Run --help to see the commands.");
    throw await unknown(`Unknown command "${shorten(typed, 60)}".`, typed, Object.keys(COMMANDS));
  }
  const definitions = flagsOf(findCommand(command));
  const named = Object.entries(definitions).filter(([, { type }]) => type !== "positional");
  const positionals = Object.keys(definitions).filter((name) => definitions[name]?.type === "positional");
  const options = Object.fromEntries(
    named.map(([name, { type }]) => [name, { type: type === "boolean" ? "boolean" : "string" } as const]),
  );
  const args = argv.slice(command.split(" ").length);

  const flags: GivenFlags = {};
  for (const token of tokensOf(args, (flag) => options[flag]?.type === "string")) {
    const name = token.kind === "option" ? token.name : positionals.shift();
    if (name === undefined || (token.kind === "option" && !Object.hasOwn(options, name))) {
      const typed = token.kind === "option" ? token.rawName : token.value;
      if (MODEL_FLAGS.includes(name ?? "")) {
        throw configError(
          `smart-commit-host-agent does not use LLM connection flags such as ${typed}.`,
          "Remove it: the host agent answers.",
        );
      }
      const problem = name === undefined ? "Unexpected argument" : "Unknown flag";
      throw await unknown(
        `${problem} ${shorten(typed, 200)} for ${command}.`,
        typed,
        named.map(([flag]) => `--${flag}`),
      );
    }
    const definition = definitions[name] as FlagDef;
    const isDetached = token.kind === "option" && !token.inlineValue;
    const value = readValue(token.kind === "option" ? `--${name}` : `The ${name}`, definition, token.value, isDetached);
    const given = definition.isPath ? resolve(cwd, value as string) : value;
    if (!definition.repeats && name in flags && flags[name] !== given)
      throw configError(`--${name} was given twice.`, "Give it once.");
    flags[name] = definition.repeats ? [...((flags[name] as string[] | undefined) ?? []), given as string] : given;
  }
  assertComplete(command, definitions, flags);
  return { command, flags };
}

function readValue(label: string, definition: FlagDef, value: string | undefined, isDetached: boolean): string | true {
  if (definition.type === "boolean") {
    if (value !== undefined) throw configError(`${label} takes no value.`, `Write ${label} alone, or leave it out.`);
    return true;
  }
  if (value === undefined || (isDetached && FLAG_LIKE.test(value)) || (definition.isPath && value === "")) {
    throw configError(`${label} needs a value.`, `Give one after it. If it starts with a dash, write ${label}=VALUE.`);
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
    if (clash) throw configError(`--${name} and --${clash} cannot be used together.`, "Keep one of them.");
  }
  // A session remembers its arguments.
  if (flags.session) return;
  const missing = Object.entries(definitions).filter(([name, { required }]) => required && !(name in flags));
  const [name, definition] = missing.find(([, { type }]) => type === "positional") ?? missing[0] ?? [];
  if (!definition) return;
  const spelling = definition.type === "positional" ? (definition.valueHint ?? name ?? "").toUpperCase() : `--${name}`;
  throw configError(`${command} requires ${spelling}.`, `Add ${spelling}: ${definition.description?.toLowerCase()}.`);
}

async function unknown(message: string, typed: string, known: string[]): Promise<Failure> {
  const { didYouMean } = await import("../domain/nearest.ts");
  return configError(message, `${didYouMean(typed, known)} See --help.`);
}
