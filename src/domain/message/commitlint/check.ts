import { describeRule } from "./describe.ts";
import type { Commitlint, LintRule } from "./types.ts";

// Where commitlint's versions or parsers differ, a message gets the benefit of the doubt: the hook has the last word.

type Parts = Record<"header" | "type" | "scope" | "subject" | "body" | "footer" | "afterHeader", string>;

const HEADER = /^(\w*)(?:\((.*)\))?!?: (.*)$/;
const LEADING_GITMOJI = /^(?::[\w+-]+:|[^\s\w]+) /u;
const FOOTER_START = /^BREAKING[ -]CHANGE:|#\d/;
/** Such a line, `Refs: X` for one, is body to some versions and footer to others. It counts as neither here. */
const TRAILER = /^[\w-]+: /;
/** Messages that git or a release tool wrote, which commitlint passes over. */
const EXEMPT =
  /^(?:Merge[d ]|Auto(?:matic |-)merge|[Rr]e(?:vert|apply) |(?:amend|fixup|squash)!|(?:chore(?:\(.+\))?: *)?v?\d+\.\d+\.\d+\S*$)/;
const HEADER_PARTS = ["type", "scope", "subject"];
const SCOPE_DELIMITER = /[/\\]|, ?/;

const EXACT_CASES: Record<string, (text: string) => string> = {
  lowercase: (text) => text.toLowerCase(),
  uppercase: (text) => text.toUpperCase(),
  sentencecase: (text) => text.charAt(0).toUpperCase() + text.slice(1),
};
/** What text in each of the other cases cannot hold. */
const FOREIGN_TO_CASE: Record<string, RegExp> = {
  camelcase: /^\p{Lu}|[ _-]/u,
  pascalcase: /^\p{Ll}|[ _-]/u,
  kebabcase: /[\p{Lu} _]/u,
  snakecase: /[\p{Lu} -]/u,
  startcase: /(?:^| )\p{Ll}/u,
};

/** Every enforced rule that the message breaks, in one text. */
export function lintProblem(message: string, lint: Commitlint): string | undefined {
  const parts = takeApart(message, lint);
  if (EXEMPT.test(parts.header)) return undefined;
  const knowsParts = lint.header === "unsure" ? HEADER.test(parts.header) : lint.header !== "custom";
  const broken = lint.rules
    .filter(
      ({ name, isEnforced }) => isEnforced && (knowsParts || !HEADER_PARTS.includes(name.split("-")[0] as string)),
    )
    .filter((rule) => isBroken(rule, parts));
  if (broken.length === 0) return undefined;
  const demands = broken.map((rule) => `${describeRule(rule)} (${rule.name})`);
  return `The message breaks the rules in ${lint.file}: ${demands.join("; ")}.`;
}

function takeApart(message: string, { header: format }: Commitlint): Parts {
  const [header = "", ...others] = message.split("\n");
  const lines = others.filter((line) => !line.startsWith("#"));
  const typed = format === "gitmoji" ? header.replace(LEADING_GITMOJI, "") : header;
  const [, type = "", scope = "", subject = ""] = HEADER.exec(typed) ?? [];
  const footerAt = [...lines, "#0"].findIndex((line) => FOOTER_START.test(line));
  const bodyEnd = lines.slice(0, footerAt).findIndex((line) => TRAILER.test(line));
  const text = (from: number, to?: number): string => lines.slice(from, to).join("\n").trim();
  const body = text(0, bodyEnd < 0 ? footerAt : bodyEnd);
  return { header, type, scope, subject, body, footer: text(footerAt), afterHeader: text(0) };
}

function isBroken(rule: LintRule, parts: Parts): boolean {
  const { name, isNegated, value } = rule;
  const [part = "", ...words] = name.split("-");
  const text = parts[part as keyof Parts] ?? "";
  const limit = value as number;
  // With a trailer in it, the body's end is not known.
  if (/^body-(?:case|full-stop)$/.test(name) && text !== parts.afterHeader) return false;
  switch (words.join("-")) {
    case "max-length":
      return text.length > limit;
    case "max-line-length":
      return text.split("\n").some((line) => line.length > limit && !/https?:\/\//.test(line));
    case "min-length":
      return text !== "" && (part === "body" ? parts.afterHeader : text).length < limit;
    case "case":
      return breaksCase(part, text, rule);
    default:
      // Undefined where the rule does not apply, which breaks neither "always" nor "never".
      return holds(rule, part, text, parts) === isNegated;
  }
}

function holds({ name, isNegated, value }: LintRule, part: string, text: string, parts: Parts): boolean | undefined {
  const words = Array.isArray(value) ? value : [];
  const [word] = words;
  const lines = parts.afterHeader.split("\n");
  if (name === "body-empty" && isNegated) return parts.afterHeader === "";
  if (name === "footer-empty" && isNegated) return parts.afterHeader === parts.body;
  if (name === "references-empty") return isNegated ? !/\d/.test(parts.header + parts.afterHeader) : undefined;
  if (name === "signed-off-by") return lines.some((line) => line.startsWith(word ?? "Signed-off-by:"));
  if (name === "trailer-exists") return word ? lines.some((line) => line.startsWith(word)) : undefined;
  if (name === "start-with-gitmoji") return LEADING_GITMOJI.test(parts.header);
  if (name === "subject-exclamation-mark") return /^[^:]*!:/.test(parts.header);
  if (name.endsWith("-empty")) return text === "";
  if (text === "") return undefined;
  if (name.endsWith("-full-stop")) return text.endsWith("...") ? undefined : text.endsWith(word ?? ".");
  if (!name.endsWith("-enum") || words.length === 0) return undefined;
  const names = part === "scope" ? text.split(SCOPE_DELIMITER) : [text];
  return words.includes(text) || names[isNegated ? "some" : "every"]((each) => words.includes(each));
}

function breaksCase(part: string, text: string, { isNegated, value }: LintRule): boolean {
  const pieces = (part === "scope" ? text.split(SCOPE_DELIMITER) : [text])
    // Quoted words are names, which keep their own case.
    .map((piece) => piece.replace(/`[^`]*`|"[^"]*"|'[^']*'/g, "").trim());
  if (!/^\p{LC}/u.test(text) || pieces.some((piece) => !/^\D/.test(piece))) return false;
  const fits = (name: string): boolean => {
    const key = name.toLowerCase().replace("-", "");
    const convert = EXACT_CASES[key];
    if (convert) return pieces.every((piece) => convert(piece) === piece);
    return !isNegated && !pieces.some((piece) => FOREIGN_TO_CASE[key]?.test(piece));
  };
  return (value as string[]).some(fits) === isNegated;
}
