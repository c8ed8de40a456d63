import { lineBefore } from "./tokens.ts";

type Span = { start: number; end: number };

const NAME_FIELD = String.raw`(?:\b(?:param(?:eter)?|option|env|header|property|setting)?[_-]?(?:name|key)|\bvariable)`;
const UP_TO_VALUE = String.raw`\\?["']?[ \t]*(?:=>|[:=>])`;
const NO_CLOSING_TAG = String.raw`(?<!</[\w:-]{1,40})`;
/** The name is itself the value of a field: `name: DB_PASSWORD`, `<key>password</key>`. */
const IN_NAME_FIELD = new RegExp(String.raw`${NAME_FIELD}${UP_TO_VALUE}[ \t]*\\?["']?(?:\w+ ){0,3}[\w./:-]*$`, "i");
const VALUE_FIELD = new RegExp(
  String.raw`(?<![\w.])(?:(?:param(?:eter)?|default|string|secret)?[_-]?value|default|val|content|(?<=<)string)${NO_CLOSING_TAG}(?=${UP_TO_VALUE})`,
  "gi",
);
/** Between two fields, any of these shows that they belong to different records. */
const RECORD_EDGE = new RegExp(
  String.raw`[};]|\)\s*[,\n]|/>|</[\w:-]+>\s*</|\n\s*\n|\n[ \t]*(?:- |\[|@@)|${NAME_FIELD}${NO_CLOSING_TAG}${UP_TO_VALUE}`,
  "i",
);
const OPENS_BLOCK = /^\\?["']?[ \t]*(?::[ \t]*\r?\n|[:=]?[ \t]*\{)/;
const LONGEST_RECORD = 400;

/**
 * The field that holds a name's value, where the two are separate parts of one record: `name: X` beside `value: …`
 * in either order, `variable "x" { default = … }`, `option("--x", default=…)`.
 */
export function valueFieldOf(text: string, name: Span): Span | undefined {
  const before = lineBefore(text, name.start);
  const after = text.slice(name.end, name.end + LONGEST_RECORD);
  const nameField = IN_NAME_FIELD.exec(before);
  const isBlock = !nameField && OPENS_BLOCK.test(after);
  if (!nameField && !isBlock && !/^\\?["'],/.test(after)) return undefined;

  const indent = indentOf(before) + (isBlock ? 1 : 0);
  const [next] = after.matchAll(VALUE_FIELD);
  if (next && isOneRecord(after.slice(0, next.index + 1), indent)) return spanOf(next, name.end);
  if (!nameField) return undefined;

  const fieldStart = name.start - before.length + nameField.index;
  const from = Math.max(0, fieldStart - LONGEST_RECORD);
  const earlier = text.slice(from, fieldStart);
  const last = [...earlier.matchAll(VALUE_FIELD)].at(-1);
  // A property list has no records: each value follows its own key.
  if (!last || last[0] === "string") return undefined;
  // Attributes may be wrapped in any way. Other fields of one record line up.
  const isSibling =
    earlier[last.index + last[0].length] === "=" || indentOf(lineBefore(text, from + last.index)) === indent;
  return isSibling && isOneRecord(`${earlier.slice(last.index)}.`, indent) ? spanOf(last, from) : undefined;
}

function isOneRecord(between: string, indent: number): boolean {
  const [, ...lines] = between.split("\n");
  return (
    !RECORD_EDGE.test(between.replace(/(?<=[:=>] ?)(?:"[^"\n]*"|'[^'\n]*')/g, '""')) &&
    lines.every((line) => indentOf(line) >= indent)
  );
}

/** The dash of a list's item counts as indentation, so that all of the item's fields line up. */
function indentOf(line: string): number {
  return /^[ \t]*(?:- +)?/.exec(line)?.[0].length ?? 0;
}

function spanOf(match: RegExpExecArray, offset: number): Span {
  return { start: offset + match.index, end: offset + match.index + match[0].length };
}
