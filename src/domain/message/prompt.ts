import type { Material, Prompt } from "../prompt.ts";
import { fillTemplate, isAscii, joinLines, listSome, once } from "../text.ts";
import { describeLint, findRule } from "./commitlint/describe.ts";
import type { Commitlint } from "./commitlint/types.ts";
import type { MessageStyle } from "./names.ts";
import { type MessageRules, typesOf } from "./rules.ts";
import conventional from "./styles/conventional.md";
import gitmoji from "./styles/gitmoji.md";
import semantic from "./styles/semantic.md";
import { scopeOf, withoutScope } from "./subject.ts";
import task from "./task.md";

/** What guides a message without being checked. */
interface MessageGuide {
  /** "repository" is whatever the recent subjects show. */
  style: MessageStyle | "repository";
  /** The text of the user's own skill file, which replaces the style. */
  customSkill: string | undefined;
  tuning: string;
  language: string;
  matchesRepoStyle: boolean;
  recentSubjects: string[];
  packageNames: string[];
  /** The `Signed-off-by:` line, where the repository demands one that we do not add. */
  signOffToWrite?: string;
  /** What the user wants the message to cover. */
  request?: string;
}

/** Instructions, and the untrusted text that they refer to. */
export interface Guidance {
  text: string;
  materials: Material[];
}

const STYLES: Record<MessageStyle, string> = { conventional, semantic, gitmoji };
const STRUCTURES: Record<MessageRules["structure"], string> = {
  subjectOnly: "One line, no body.",
  subjectBody: "Then a blank line and a short body that gives the reason.",
  subjectBodyFooter:
    "Then a blank line, a short body that gives the reason, and any footers (`BREAKING CHANGE:`, `Refs:`).",
};
const DEFAULT_STRUCTURE = "One line, unless the change needs a body or a footer such as `BREAKING CHANGE:`.";
const LANGUAGE_SAMPLES = 3;
const ENGLISH_WORD =
  /\b(?:add|fix|updat|remov|delet|renam|creat|initial|init|merg|bump|mak|mov|us|handl|support|improv|refactor|releas|test|first|the|and|with|for|from|when|of|to)(?:e|s|es|ed|ing)?\b/i;

const otherLetter = once(() => /[^\P{L}a-z]/iu);

function looksEnglish(subject: string): boolean {
  const hasOtherLetters = !isAscii(subject) && otherLetter().test(subject);
  return !hasOtherLetters && ENGLISH_WORD.test(subject.replace(/^\S+: /, ""));
}

/** Says which language commit and pull request text is in. Subjects are shown only when they may not be English. */
export function languageGuidance(language: string, recentSubjects: string[], root: string): Guidance {
  if (language !== "auto") return { text: `Write in this language: ${language}.`, materials: [] };
  const samples = recentSubjects.slice(0, LANGUAGE_SAMPLES);
  if (samples.filter(looksEnglish).length * 2 >= samples.length) return { text: "Write in English.", materials: [] };
  return { text: "Write in the language of the recent subjects.", materials: [subjectsMaterial(samples, root)] };
}

function subjectsMaterial(subjects: string[], root: string): Material {
  return { title: "recent subjects", subject: `subjects:${root}`, text: subjects.join("\n") };
}

/** How to word a message: shared by the message turn and the plan turn. */
export function messageGuidance(rules: MessageRules, guide: MessageGuide, root: string): Guidance {
  const { lint, protocol } = rules;
  const style = protocol === "none" ? guide.style : protocol;
  const followsRepository = style === "repository" && !guide.customSkill;
  const language = languageGuidance(guide.language, guide.recentSubjects, root);
  const imitates = (guide.matchesRepoStyle || followsRepository) && guide.recentSubjects.length > 0;
  const text = joinLines(
    guide.customSkill,
    (!guide.customSkill || protocol !== "none") && styleGuidance(style, rules),
    [structureGuidance(rules), scopeGuidance(style, rules, guide.packageNames), language.text]
      .filter(Boolean)
      .join(" "),
    lint && describeLint(lint),
    rules.signOff && "The sign-off line is added for you.",
    guide.signOffToWrite && `The committer's line is: ${guide.signOffToWrite}`,
    rules.pattern && `The subject must match the pattern ${rules.pattern.source}`,
    rules.ticket
      ? `Include the ticket id ${rules.ticket}.`
      : rules.requiresTicket && "Include the ticket id; ask the user if you do not know it.",
    imitates && !followsRepository && "Match the types, scopes and tone of the recent subjects.",
    guide.tuning,
    guide.request && `User message request, which must be covered: ${guide.request}`,
  );
  return { text, materials: imitates ? [subjectsMaterial(guide.recentSubjects, root)] : language.materials };
}

function styleGuidance(style: MessageGuide["style"], rules: MessageRules): string {
  if (style === "repository") return "Subject: in the form, case and tone of the recent subjects.";
  const { lint, scope } = rules;
  const form = scope === "forbidden" || wantsNoScope(lint) ? "type: summary" : "type(scope): summary";
  const types = typesOf(rules).join(" ");
  if (!lint || style === "gitmoji") return fillTemplate(STYLES[style], { form, types });
  // The repository's rules follow, and they replace our types and our length.
  const start = lint.header === "gitmoji" ? "a gitmoji, a space and " : "";
  return `Subject: ${start}\`${form}\`, short and imperative.${lint.ownsTypes ? "" : ` Types: ${types}.`}`;
}

function wantsNoScope(lint: Commitlint | undefined): boolean {
  return findRule(lint, "scope-empty")?.isNegated === false;
}

function structureGuidance({ structure, enforcesStructure, lint }: MessageRules): string {
  const body = findRule(lint, "body-empty");
  if (body && !(enforcesStructure && structure !== "subjectOnly")) return body.isNegated ? STRUCTURES.subjectBody : "";
  return structure === "subjectOnly" && !enforcesStructure ? DEFAULT_STRUCTURE : STRUCTURES[structure];
}

function scopeGuidance(style: MessageGuide["style"], rules: MessageRules, packageNames: string[]): string {
  const { scope, allowedScopes, lint } = rules;
  if (scope === "forbidden" || wantsNoScope(lint)) return "Use no scope.";
  const isRequired = scope === "required" || findRule(lint, "scope-empty")?.isEnforced === true;
  if (style === "repository" && !isRequired && allowedScopes.length === 0) return "";
  const isTyped = style !== "gitmoji" && style !== "repository";
  const need = !isRequired
    ? "The scope is optional"
    : isTyped
      ? "A scope is required"
      : "A subject with a type needs a scope";
  if (findRule(lint, "scope-enum") && allowedScopes.length === 0) return `${need}.`;
  if (allowedScopes.length > 0) return `${need}; allowed: ${allowedScopes.join(", ")}.`;
  return packageNames.length > 0 ? `${need}; packages touched: ${listSome(packageNames)}.` : `${need}.`;
}

export interface Draft {
  text: string;
  /** The user's own wording, or the agent's for this change before it was fixed or refused. */
  author: "user" | "agent";
}

export function messagePrompt(guidance: Guidance, diff: Material, rules: MessageRules, draft?: Draft): Prompt {
  const text = rules.scope === "forbidden" ? withoutScope(draft?.text ?? "") : (draft?.text ?? "");
  const scope = scopeOf(text);
  const title = draft?.author === "user" ? "User draft" : "your earlier message";
  const use =
    draft?.author === "user"
      ? `Refine the User draft, keeping its intent.${scope ? ` Keep its scope, ${JSON.stringify(scope)}.` : ""}`
      : "Keep your earlier message as far as it still fits.";
  return {
    task: joinLines(task.trim(), guidance.text, draft && use),
    answerShape: "commit message",
    materials: [...guidance.materials, ...(draft ? [{ title, subject: `draft:${diff.subject}`, text }] : []), diff],
  };
}
