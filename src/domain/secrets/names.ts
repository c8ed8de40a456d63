/** What a name promises. People choose passwords, so a shorter value counts as one. */
export type NameKind = "secret" | "password";

/** An identifier that says that its value is secret. */
interface TellingName {
  kind: NameKind;
  start: number;
  end: number;
}

// Most keys index a map or a table, so `key` tells only after one of these.
const KINDS_OF_KEY =
  "api|access|secret|private|auth|account|app|application|client|consumer|license|master|admin|signing|encryption" +
  "|aes|hmac|jwt|shared|subscription|service|webhook|openai|stripe|mailgun|sendgrid";
const SECRET = `key(?<=(?:${KINDS_OF_KEY})[_. -]?key)|secret|token|credential`;
/** On its own `pass` is a verb and a keyword, so there it counts only before an operator. */
const PASS = String.raw`(?<=(?:[_.-]|db|require|store|key|smtp|admin|user)pass)|(?<![a-z]pass)(?=\\?["']?[ \t]*[:=>])`;
const PASSWORD = `pass(?:w(?:or)?d|phrase|${PASS})|pwd|identified by`;
/** Endings that leave the meaning alone, as in `API_KEY_PROD`. Others change it, as in `token_id` or `secretName`. */
const QUALIFIER =
  "value|str|string|bytes|base|base64|b64|hex|raw|plain|default|old|new|prod|production|live|staging|dev|test|v?\\d{1,2}";
const NAME_END = new RegExp(`(?:${SECRET}|(${PASSWORD}))s?(?:[_-]?(?:${QUALIFIER})){0,2}(?!-?\\w)`, "gi");
/** Part of every name. `NAME_END` takes a millisecond to compile, which most runs can save. */
const MAY_BE_NAME = /key(?<=[a-z][_. -]?key)|token|cre[td]|pass|pwd|ied by/i;

/** The value is encrypted, or is meant to be seen, or only marks a page, a request or a version. */
const HARMLESS_NAME =
  /(?<!un)(?:encrypted|sealed|hashed)|publishable|public_?key|(?:page|next(?:[_-]?[a-z]{1,8}ward)?|starting|continuation|idempotency|[cx]srf|client[_-]?request|(?<![bcn])lock|(?<!ex)change|update)[_-]?token/i;
const IDENTIFIER_CHARACTER = /[\w-]/;
const LONGEST_PREFIX = 60;

export function hasTellingName(text: string): boolean {
  return MAY_BE_NAME.test(text) && text.search(NAME_END) >= 0;
}

export function findTellingNames(text: string): TellingName[] {
  if (!MAY_BE_NAME.test(text)) return [];
  const names: TellingName[] = [];
  for (const match of text.matchAll(NAME_END)) {
    let start = match.index;
    while (start > match.index - LONGEST_PREFIX && IDENTIFIER_CHARACTER.test(text.charAt(start - 1))) start--;
    const end = match.index + match[0].length;
    if (!HARMLESS_NAME.test(text.slice(start, end))) names.push({ kind: match[1] ? "password" : "secret", start, end });
  }
  return names;
}
