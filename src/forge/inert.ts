import { wholeCharacterEnd } from "../domain/text.ts";
import { codeRanges, type Range } from "./markdown-code.ts";

declare const brand: unique symbol;
/** Only `inert` makes one, so a write that takes it cannot be given raw text. */
export type InertText = string & { readonly [brand]: true };

/**
 * A `description` (or a title) may close issues, and a `comment` may not.
 * On GitLab a group is written like a person, so only a description that the user `typed` keeps its mentions.
 */
export type TextKind = "comment" | "description" | "typed";

/** Below GitHub's 65,536, the smallest limit of the three, with room for what escaping adds. */
const MAX_LENGTH = 60_000;
const ZERO_WIDTH_SPACE = "\u200b";
const PARSED_PASSES = 3;

const AT_SIGN = String.raw`(?<![\p{L}\p{N}])(?:@|&#0*64;|&#x0*40;|&commat;)`;
const ANY_MENTION = String.raw`${AT_SIGN}(?=[\w.-])`;
const CROWD_MENTION = String.raw`${AT_SIGN}(?=(?:all|everyone|here|channel)(?![\w-])|[\w.-]+\/\w)`;
/** An image is fetched as soon as anyone looks, and its URL could carry away what a model was tricked into adding. */
const IMAGE = String.raw`!(?=\[)|<(?=img\b|source\b|video\b)`;
/** At the merge, Gitea closes or reopens an issue that any comment names after one of these words. */
const ISSUE_VERB = String.raw`(?<![a-z])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?)(?=[\s:*_~[(<\\]+(?:(?:[\w.-]+\/[\w.-]+)?[#!]\d|https?:\/\/))`;

/** What a zero-width space is put after. */
const ACTIVE: Record<TextKind, RegExp> = {
  comment: new RegExp(`${ANY_MENTION}|${IMAGE}|${ISSUE_VERB}`, "giu"),
  description: new RegExp(`${ANY_MENTION}|${IMAGE}`, "giu"),
  typed: new RegExp(CROWD_MENTION, "giu"),
};
const COMMAND = /^([^\S\n]*)\/(?=[\p{L}_][^\s/]*(?:\s|$))/gmu;
/** Older GitLabs parse no Markdown to find commands, and know only this kind of fence. */
const PLAIN_FENCE = /^```.+?\n```$/gms;
const GRAVE_COMMAND = /^\/(?=(?:merge|approve|close|rebase)(?:\s|$))/gim;

/** Makes text safe to post with the user's rights: it runs no command and notifies no crowd. Code stays exact. */
export function inert(text: string, kind: TextKind): InertText {
  // GitLab deletes carriage returns before it looks for commands. The parser skips a byte-order mark.
  const plain = text.replaceAll("\r", "").replace(/^\ufeff+/, "");
  let current = plain.length > MAX_LENGTH ? `${plain.slice(0, wholeCharacterEnd(plain, MAX_LENGTH))}…` : plain;
  const isActive = current.search(ACTIVE[kind]) >= 0 || current.search(COMMAND) >= 0;
  // An escape can change where code begins, as when a tag stops being one, so the result is read again.
  for (let pass = 0; isActive && pass <= PARSED_PASSES; pass++) {
    const next = defuse(current, kind, pass < PARSED_PASSES ? codeRanges : () => []);
    if (next === current) break;
    current = next;
  }
  const fences = [...current.matchAll(PLAIN_FENCE)].map(({ index, 0: all }) => ({
    start: index,
    end: index + all.length,
  }));
  return insertAll(current, insertions(current, GRAVE_COMMAND, fences, "\\", -1)) as InertText;
}

function defuse(text: string, kind: TextKind, findCode: (text: string) => Range[]): string {
  const code = findCode(text);
  return insertAll(text, [
    ...insertions(text, ACTIVE[kind], code, ZERO_WIDTH_SPACE, 0),
    ...insertions(text, COMMAND, code, "\\", -1),
  ]);
}

type Insertion = [offset: number, mark: string];

/** Where `mark` goes: `shift` characters from the end of each match that is not in code. */
function insertions(text: string, pattern: RegExp, code: Range[], mark: string, shift: number): Insertion[] {
  const isCode = new Uint8Array(text.length);
  for (const { start, end } of code) isCode.fill(1, start, end);
  return [...text.matchAll(pattern)]
    .map((match) => match.index + match[0].length)
    .filter((end) => !isCode[end - 1])
    .map((end) => [end + shift, mark]);
}

function insertAll(text: string, marks: Insertion[]): string {
  marks.sort(([a], [b]) => a - b);
  const parts = marks.map(([offset, mark], index) => mark + text.slice(offset, marks[index + 1]?.[0]));
  return text.slice(0, marks[0]?.[0]) + parts.join("");
}
