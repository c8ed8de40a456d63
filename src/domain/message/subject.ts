import { isAscii, once } from "../text.ts";

export const CONVENTIONAL_TYPES = "feat fix docs refactor perf test build ci chore style revert".split(" ");

// A Unicode class costs over a millisecond to build, even as a literal that never runs, so ASCII text goes without.
const typed = (letter: string): (() => RegExp) =>
  once(() => new RegExp(String.raw`^([${letter}][${letter}\d_-]*)(?:\([^()]+\))?!?: +\S`, "u"));
const TYPED_SUBJECT = { ascii: typed("A-Za-z"), any: typed(String.raw`\p{L}`) };
const EMOJI_CODE_SUBJECT = /^:[a-z0-9_+-]+: +\S/;
const emojiSubject = once(() => /^\p{Extended_Pictographic}[^\s\w]* +\S/u);
const SCOPE = /^(\S+ )??([^\s():]*)\(([^()\n]+)\)(?=!?: )/;
/** Subjects that git, a forge or a release tool words, which say nothing about a repository's own style. */
const STOCK_SUBJECT =
  /^(?:(?:initial|first) commit|init(?:ial)?$|revert "|merge |(?:fixup|squash|amend)! |v?\d+\.\d+\S*$|bump \S+ from )/i;

export function typeOf(subject: string): string | undefined {
  return TYPED_SUBJECT[isAscii(subject) ? "ascii" : "any"]().exec(subject)?.[1];
}

export function startsWithGitmoji(subject: string): boolean {
  return EMOJI_CODE_SUBJECT.test(subject) || (!isAscii(subject) && emojiSubject().test(subject));
}

export function scopeOf(subject: string): string | undefined {
  return matchScope(subject)?.[3];
}

// The scope follows the type, which may itself follow a gitmoji, but not ordinary words.
function matchScope(subject: string): RegExpExecArray | undefined {
  const match = SCOPE.exec(subject);
  return match && (!match[1] || startsWithGitmoji(subject)) ? match : undefined;
}

export function withoutScope(message: string): string {
  return matchScope(message) ? message.replace(SCOPE, "$1$2").replace(/^(\S+) !?: /, "$1 ") : message;
}

/** How a repository words its subjects. */
export interface Habit {
  /** True too where there is no history to follow. */
  isConventional: boolean;
  /** The types in use beside the conventional ones. */
  ownTypes: string[];
}

export function habitOf(recentSubjects: string[]): Habit {
  const types = recentSubjects.filter((subject) => !STOCK_SUBJECT.test(subject)).map(typeOf);
  const others = types.filter((type) => !CONVENTIONAL_TYPES.includes(type ?? ""));
  const ownTypes = new Set(others.filter((type): type is string => /^[a-z][a-z\d-]{0,19}$/.test(type ?? "")));
  return { isConventional: others.length * 2 <= types.length, ownTypes: [...ownTypes] };
}
