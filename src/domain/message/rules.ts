import { WrongAnswer } from "../prompt.ts";
import { firstLine } from "../text.ts";
import { lintProblem } from "./commitlint/check.ts";
import type { Commitlint } from "./commitlint/types.ts";
import type { MESSAGE_PROTOCOLS, MESSAGE_STRUCTURES } from "./names.ts";
import { CONVENTIONAL_TYPES, scopeOf, startsWithGitmoji, typeOf, withoutScope } from "./subject.ts";
import { findTicket, withTicket } from "./ticket.ts";
import { withTrailer } from "./trailers.ts";

export interface MessageRules {
  structure: (typeof MESSAGE_STRUCTURES)[number];
  /** False where the structure is only our default. It is then asked for, but no body is cut or insisted on. */
  enforcesStructure: boolean;
  scope: "auto" | "required" | "forbidden";
  protocol: (typeof MESSAGE_PROTOCOLS)[number];
  pattern?: Pick<RegExp, "source" | "test">;
  customTypes: string[];
  allowedScopes: string[];
  /** From the branch's name. */
  ticket: string | undefined;
  requiresTicket: boolean;
  /** The repository's own rules. */
  lint?: Commitlint;
  /** The `Signed-off-by:` line that every message gets. */
  signOff?: string;
}

const FILLER =
  /^(?:[^\s:]+: )?(?:wip|todo|changes?|updates?|commit|commit message|message|summary|(?:update|change|modify) (?:\d+ )?file(?:s|\(s\))?|<[^>]*>|…|\.{3})$/i;
/** The task's `type(scope): summary`, copied with its first word still in it. */
const UNFILLED_TYPE = /^(?:<type>|type\(scope\))/;
const UNFILLED_BODY = /^(?:\.{3}|…|<body>)$/;

export function typesOf({ customTypes }: Pick<MessageRules, "customTypes">): string[] {
  return [...new Set([...CONVENTIONAL_TYPES, ...customTypes])];
}

/** Everything after the subject. */
export function bodyOf(message: string): string {
  return message.slice(firstLine(message).length).replace(/^\s*\n/, "");
}

/** What is wrong with a message under the rules, if anything. */
export function messageProblem(message: string, rules: MessageRules): string | undefined {
  const subject = firstLine(message);
  if (subject.trim() === "") return "The message is empty.";
  if (message.includes("\0")) return "The message holds a NUL character.";
  const problem =
    (rules.lint && lintProblem(message, rules.lint)) ?? protocolProblem(subject, rules) ?? scopeProblem(subject, rules);
  if (problem) return problem;
  if (rules.pattern && !rules.pattern.test(subject))
    return `The subject must match the pattern ${rules.pattern.source}`;
  if (rules.requiresTicket && !findTicket(message)) return "The message must hold a ticket id, such as PROJ-123.";
  return undefined;
}

function protocolProblem(subject: string, rules: MessageRules): string | undefined {
  const { protocol, lint, scope } = rules;
  if (protocol === "none") return undefined;
  if (protocol === "gitmoji")
    return startsWithGitmoji(subject) ? undefined : "The subject must start with a gitmoji and a space.";
  if (lint?.header === "gitmoji" || lint?.header === "custom") return undefined;
  const type = typeOf(subject);
  if (!type)
    return `The subject must read \`type: summary\`${scope === "forbidden" ? "" : " or `type(scope): summary`"}.`;
  if (protocol === "semantic" || lint?.ownsTypes || typesOf(rules).includes(type)) return undefined;
  return `The type "${type}" is not one of ${typesOf(rules).join(", ")}.`;
}

function scopeProblem(subject: string, { scope: policy, allowedScopes }: MessageRules): string | undefined {
  const scope = scopeOf(subject);
  if (!scope) {
    // A subject without a type has no place for a scope.
    const isMissing = policy === "required" && typeOf(subject) !== undefined;
    return isMissing ? "The subject must have a scope, as in `type(scope): summary`." : undefined;
  }
  const isAllowed = allowedScopes.length === 0 || scope.split(",").every((name) => allowedScopes.includes(name.trim()));
  return isAllowed ? undefined : `The scope "${scope}" is not one of ${allowedScopes.join(", ")}.`;
}

export function signed(message: string, { signOff }: Pick<MessageRules, "signOff">): string {
  return signOff && message.trim() !== "" ? withTrailer(message, signOff) : message;
}

function tidy(text: string, { scope }: MessageRules): string {
  const message = text.replaceAll("\r\n", "\n").trim();
  return scope === "forbidden" ? withoutScope(message) : message;
}

/** A message that the user gave keeps its body and its `#` lines. */
export function shapeProvided(text: string, rules: MessageRules): string {
  return signed(tidy(text, rules), rules);
}

/** Mends what can be mended without another turn, and throws WrongAnswer for the rest. */
export function shapeGenerated(text: string, rules: MessageRules): string {
  const { structure, enforcesStructure, ticket } = rules;
  const tidied = tidy(text, rules);
  const [subject, body] = [firstLine(tidied).trim(), bodyOf(tidied)];
  if (UNFILLED_TYPE.test(subject) || UNFILLED_BODY.test(body))
    throw new WrongAnswer("The message still holds a placeholder. Write your own words there.");
  if (FILLER.test(subject)) throw new WrongAnswer("The subject says nothing about the change.");
  if (body === "" && structure !== "subjectOnly" && enforcesStructure)
    throw new WrongAnswer("The message needs a body after a blank line.");

  // The first form that obeys the rules wins: a rule may need the body, or leave no room for a ticket in the subject.
  const whole = body ? `${subject}\n\n${body}` : subject;
  const lengths = structure === "subjectOnly" && enforcesStructure ? [subject, whole] : [whole];
  const asFooter = structure === "subjectBodyFooter" ? [true] : [false, true];
  const forms = lengths
    .flatMap((form) => (ticket ? asFooter.map((isFooter) => withTicket(form, ticket, isFooter)) : form))
    .map((form) => signed(form, rules));
  const problems = forms.map((form) => messageProblem(form, rules));
  const message = forms[problems.indexOf(undefined)];
  if (message === undefined) throw new WrongAnswer(problems.at(-1) as string);
  return message;
}
