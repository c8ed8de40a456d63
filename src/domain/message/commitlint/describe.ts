import { joinLines } from "../../text.ts";
import type { Commitlint, LintRule } from "./types.ts";

/** commitlint's "header" and "subject" are what our tasks call the subject and the summary. */
const PART_NAMES: Record<string, string> = { header: "the whole first line", subject: "the summary" };
/** Every message that we shape meets these, so the task need not mention them. */
const ALWAYS_MET = ["header-trim", "body-leading-blank"];

/** The rule in words, or undefined if it is not one that we know. */
export function describeRule({ name, isNegated, value }: LintRule): string | undefined {
  const [, part = "", test = name] = /^(header|type|scope|subject|body|footer|references)-(.+)$/.exec(name) ?? [];
  const it = PART_NAMES[part] ?? `the ${part}`;
  const words = Array.isArray(value) ? value : undefined;
  const limit = typeof value === "number" ? `${value} characters` : undefined;
  const must = isNegated ? "must not" : "must";
  switch (test) {
    case "enum":
      return words?.length ? `${it} ${must} be one of ${words.join(", ")}` : undefined;
    case "case":
      return words?.length ? `${it} ${must} be ${words.join(" or ")}` : undefined;
    case "max-length":
      return limit && `${it} has at most ${limit}`;
    case "min-length":
      return limit && `${it} has at least ${limit}`;
    case "max-line-length":
      return limit && `each line of ${it} has at most ${limit}`;
    case "empty":
      if (part === "references") return `the message ${isNegated ? "must" : "must not"} refer to an issue`;
      return `${it} is ${isNegated ? "required" : "left out"}`;
    case "full-stop":
      return `${it} ${must} end with "${words?.[0] ?? "."}"`;
    case "leading-blank":
      return `${it} ${must} follow a blank line`;
    case "exclamation-mark":
      return `a \`!\` ${must} come before the colon`;
    case "signed-off-by":
    case "trailer-exists":
      return `the message ${must} end with a \`${words?.[0] ?? "Signed-off-by:"}\` line`;
    case "start-with-gitmoji":
      return `the first line ${must} start with a gitmoji`;
    default:
      return undefined;
  }
}

/** The repository's rules as part of a task. */
export function describeLint({ file, rules, isPartial }: Commitlint): string {
  const list = (isEnforced: boolean): string =>
    rules
      .filter((rule) => rule.isEnforced === isEnforced && !ALWAYS_MET.includes(rule.name))
      .flatMap((rule) => describeRule(rule) ?? [])
      .join("; ");
  const [demands, wishes] = [list(true), list(false)];
  return joinLines(
    demands && `The repository's commitlint rules: ${demands}.`,
    wishes && `Preferably: ${wishes}.`,
    isPartial && `${file} has more commitlint rules than could be read here: follow those too.`,
  );
}

export function findRule(lint: Commitlint | undefined, name: string): LintRule | undefined {
  return lint?.rules.find((rule) => rule.name === name);
}

/** Whether the config settles that subjects read `type: summary`. */
export function asksForType(lint: Commitlint | undefined): boolean {
  return lint !== undefined && lint.header !== "custom" && lint.rules.some(({ name }) => name.startsWith("type-"));
}
