/**
 * The few kinds of token that most languages and file formats share. Reading starts at a name, wherever that stands,
 * so the same tokens serve for code inside a string: there a quote is `\"` and a line ends in `\n`.
 */
export interface Token {
  kind: (typeof KINDS)[number][0];
  text: string;
  start: number;
  end: number;
}

const QUOTE = String.raw`\\{0,7}(?:"""|'''|["'\x60])|&quot;`;
/** A notebook keeps each line of code in a string of its own. */
const ESCAPED_LINE_END = String.raw`(?:\\r)?\\n(?:",\s{0,40}")?`;

const KINDS = [
  ["newline", String.raw`(?:(?<=\s)(?:#|//) (?!["'])[^\n]{0,200})?\r?\n|${ESCAPED_LINE_END}`],
  // A continued line, a YAML tag or anchor, a Rust lifetime, the end of Markdown's bold.
  ["filler", String.raw`\\\r?\n|(?<= )(?:!!|&)[a-z][\w-]{0,40}(?= )|&'[a-z]{1,10} |\*\*(?= )`],
  [
    "quote",
    String.raw`(?:(?:[rbfuLNE]|rb|br|u8|r#|@|\$)(?=\\*["']))?(?:${QUOTE})|<!\[CDATA\[|(?:R"|%q|~s|q)\(|\[\[(?=\w)`,
  ],
  ["operator", String.raw`[!=]==?|=>|(?::{1,2}|[?+]|\|\||\?\?)?=|\|\||\?[?:]|<-|->(?= )|//(?= ["'])|:[-?](?! )|:(?!:)`],
  ["word", String.raw`[\w$][\w$-]{0,200}`],
  ["open", "[([{]"],
  ["close", String.raw`[)\]}]`],
  ["other", "::|&&|[^]"],
] as const;

const TOKEN = new RegExp(String.raw`[ \t]*(?:${KINDS.map(([, pattern]) => `(${pattern})`).join("|")})`, "y");
const CLOSING_QUOTE = new RegExp(QUOTE, "y");

export function tokenAt(text: string, at: number): Token | undefined {
  TOKEN.lastIndex = at;
  const match = TOKEN.exec(text);
  if (!match) return undefined;
  const group = match.findIndex((part, index) => index > 0 && part !== undefined);
  const [kind] = KINDS[group - 1] as (typeof KINDS)[number];
  const found = match[group] as string;
  return { kind, text: found, start: TOKEN.lastIndex - found.length, end: TOKEN.lastIndex };
}

/** Where the text goes on after a quote that stands at `at`, or `at` if there is none. */
export function pastQuote(text: string, at: number): number {
  return at + (matchAt(CLOSING_QUOTE, text, at)?.length ?? 0);
}

const CLOSERS: Record<string, string> = { "<![CDATA[": "]]>", "[[": "]]", 'R"(': ')"' };
const LONGEST_STRING = 4100;
/** A bracket may never close, and then each one would be read to the limit. */
const LONGEST_IN_BRACKETS = 300;

/** Where the string that `quote` opens has its content's end and its own end, if it closes on the same line. */
export function closeOf(text: string, quote: Token): { contentEnd: number; end: number } | undefined {
  const closer = CLOSERS[quote.text] ?? (quote.text.endsWith("(") ? ")" : quote.text.replace(/^[\w#@$]+/, ""));
  const last = Math.min(text.length, quote.end + (/[([]$/.test(quote.text) ? LONGEST_IN_BRACKETS : LONGEST_STRING));
  for (let at = quote.end; at < last && text[at] !== "\n"; at++) {
    if (text.startsWith(closer, at)) return { contentEnd: at, end: at + closer.length };
    if (text[at] === "\\") at++;
  }
  return undefined;
}

/** What a sticky pattern matches at `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

const LONGEST_LOOK_BACK = 160;

/** What stands before `at` on its line. Of a very long line, only the nearest part. */
export function lineBefore(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - LONGEST_LOOK_BACK), at);
  return before.slice(before.lastIndexOf("\n") + 1);
}
