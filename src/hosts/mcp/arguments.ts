import { variableIn } from "../../config/resolve.ts";
import { configError, messageOf } from "../../domain/failure.ts";
import { LIMITS, megabytes } from "../../domain/limits.ts";
import { hintAmong } from "../../domain/nearest.ts";
import { shorten } from "../../domain/text.ts";
import { unwrapObject } from "../../domain/unwrap.ts";
import type { FlagDef } from "../../engine/flags.ts";
import { argumentName, scalarType, type ToolSpec } from "./tools.ts";

export type Arguments = Record<string, unknown>;

/** The arguments that were given, once each is known to be the tool's own and of its type. */
export function checkArguments(tool: string, { flags }: ToolSpec, given: Arguments): Arguments {
  const checked: Arguments = {};
  for (const [name, value] of Object.entries(given)) {
    const key = [name, `no-${name}`].find((candidate) => Object.hasOwn(flags, candidate));
    if (!key) {
      const hint = hintAmong(name, Object.keys(flags).map(argumentName), "It takes");
      throw configError(`${tool} has no argument "${shorten(name, 60)}".`, hint);
    }
    const flag = flags[key] as FlagDef;
    // Some models fill in every argument, with null for those that they do not mean.
    if (value === null) continue;
    for (const item of flag.repeats && Array.isArray(value) ? value : [value]) checkValue(name, flag, item);
    checked[name] = value;
  }
  return checked;
}

function checkValue(name: string, flag: FlagDef, value: unknown): void {
  const type = scalarType(flag);
  if (type === "integer" ? !/^\d+$/.test(String(value)) : typeof value !== type) {
    const wanted = { boolean: "true or false", integer: "a whole number", string: "a string" }[type];
    throw configError(
      `${name} must be ${wanted}${flag.repeats ? ", or a list of them" : ""}.`,
      "Correct it, and call again.",
    );
  }
  if (typeof value !== "string") return;
  if (value.includes("\0")) throw configError(`${name} holds a NUL character.`, "Remove it, and call again.");
  const isName = flag.valueHint !== "text" && !flag.repeats && !flag.isPath;
  if (isName && value.startsWith("-")) {
    throw configError(`${name} cannot start with a dash.`, "Give the plain name, without any option of git's.");
  }
  // A setting with such a value takes it from the server's environment, which may hold tokens.
  if (flag.setting && variableIn(value)) {
    throw configError(`${name} cannot refer to an environment variable.`, "Give the value itself.");
  }
}

/** Models also send the object as a string. Through text, it meets the same limits as an answer file. */
export function readAnswers(answers: unknown): Arguments {
  if (answers === undefined || answers === null) return {};
  try {
    if (Array.isArray(answers)) throw new Error("answers is a list.");
    const text = typeof answers === "string" ? answers : JSON.stringify(answers);
    if (text.length > LIMITS.answerBytes)
      throw new Error(`answers is over the limit of ${megabytes(LIMITS.answerBytes)}.`);
    return unwrapObject(text);
  } catch (error) {
    throw configError(messageOf(error), 'Send answers as one object keyed by turn id, as in {"0001": …}.');
  }
}
