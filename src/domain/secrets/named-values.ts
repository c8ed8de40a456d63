import { findTellingNames, type NameKind } from "./names.ts";
import { isCode, isRealPassword, isRealSecret, looksRandom } from "./plausibility.ts";
import { valueFieldOf } from "./records.ts";
import type { SecretMatch } from "./scan.ts";
import { type Slot, slotBefore, slotsAfter } from "./statement.ts";
import { lineBefore, matchAt } from "./tokens.ts";

// The number and colon are a Telegram bot's id. Any other colon ends the value, so no stretch is read twice.
export const GENERATED_TOKEN = /(?:\d{8,10}:)?[\w+/~.-]{20,4000}={0,2}(?![\w+/~.([-])/y;

interface ValueRule {
  rule: string;
  shortest: number;
  /** A value that is safe to read without quotes, in the middle of a line. */
  plain: RegExp;
  isReal(value: string): boolean;
}

const RULES: Record<NameKind, ValueRule> = {
  secret: { rule: "assigned-secret", shortest: 20, plain: GENERATED_TOKEN, isReal: isRealSecret },
  password: {
    rule: "assigned-password",
    shortest: 10,
    plain: /[^\s"'`,;()<>[\]{}\\]{10,200}(?=[\s"'`,;}]|<\/|\\[nr"]|$)/y,
    isReal: isRealPassword,
  },
};

/** In a settings file or an XML element a value needs no quotes, whatever it holds. */
const WHOLE_SETTING = /[^\s"'`]{10,200}(?=[ \t]*(?:\r?\n|$| #))/y;
const STARTS_SETTING = /^\s*(?:(?:- |export |ENV |ARG )?[\w.-]+ *[:=] *)?$/;
const STARTS_VARIABLE = /^(?:export )?[A-Z][A-Z\d_]*=$/;
const WHOLE_ELEMENT = /(?<=>\s{0,100})[^\s<]{10,200}(?=\s{0,100}<\/)/y;
const LONGEST_PUNCTUATED = 200;
/** A string may wrap its value in a shell default, or in quotes for the code that it will become. */
const WRAPPED = /^(\$\{[\w.-]+:[-=]?|\\?["'])([^\s"']+?)(?:\}|\\?["'])$/;
/** A statement is followed past this many later names, as in `password: Secret = …`. The bound keeps time linear. */
const NAMES_READ_PAST = 2;

/** Finds values with no shape of their own, which are known by the name that they are given. */
export function findNamedValues(text: string): SecretMatch[] {
  const names = findTellingNames(text);
  return names.flatMap((name, index) => {
    const limit = names[index + NAMES_READ_PAST + 1]?.end ?? text.length;
    const field = valueFieldOf(text, name);
    const slots = [
      slotBefore(text, name.start),
      ...slotsAfter(text, name, limit),
      ...(field ? slotsAfter(text, field, limit) : []),
    ];
    return slots.flatMap((slot) => (slot && secretIn(text, slot, name.kind)) ?? []);
  });
}

function secretIn(text: string, slot: Slot, kind: NameKind): SecretMatch | undefined {
  const { rule, shortest, plain, isReal } = RULES[kind];
  const wrapped = slot.form === "quoted" ? WRAPPED.exec(text.slice(slot.start, slot.end)) : null;
  const start = slot.start + (wrapped?.[1]?.length ?? 0);
  // What looked whole may be a list, as in `Password=…;Server=…`, and then its first part is the value.
  const value = [wrapped?.[2] ?? wholeValue(text, slot), matchAt(plain, text, start)].find(
    (candidate) => candidate && candidate.length >= shortest && isReal(candidate),
  );
  if (!value) return undefined;
  return slot.form === "spaced" && !looksRandom(value) ? undefined : { rule, start, end: start + value.length };
}

/** The value with all of its punctuation, where something marks its end. */
function wholeValue(text: string, { start, end, form }: Slot): string | undefined {
  if (form === "quoted") {
    const content = text.slice(start, end).replace(/(?:\\[rn])+$/, "");
    return /\s/.test(content) || content.length > LONGEST_PUNCTUATED || isBetweenStrings(text, start, content)
      ? undefined
      : content;
  }
  const element = matchAt(WHOLE_ELEMENT, text, start);
  if (element) return element;
  const setting = matchAt(WHOLE_SETTING, text, start);
  if (!setting) return undefined;
  const before = lineBefore(text, start);
  return STARTS_VARIABLE.test(before) || (STARTS_SETTING.test(before) && !isCode(setting)) ? setting : undefined;
}

/** In `"token:"+a1+"…"` the name is inside a string, so what seems to be quoted is the code between two strings. */
function isBetweenStrings(text: string, start: number, content: string): boolean {
  return /^[+,.);\]}].*[+,.(=:[?]$/.test(content) && /[\w'"]/.test(text.charAt(start + content.length + 1));
}
