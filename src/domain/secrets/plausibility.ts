import { isCommittable } from "./committable.ts";
import { matchAt } from "./tokens.ts";

// Each word is long enough, or needs a separator, so that a random token almost never holds it by chance.
const STAND_IN_WORD =
  /example|placeholder|redacted|change[_-]?me|replace[_-]?(?:me|with)|(?:^|[^a-z])(?:your|dummy|fake|sample)[_-]|[_-]here$/i;
const FILLER = /x{6}|X{6}|0{10}|\*{4}|^\*{3}|\*{3}$|\.{3}|…|123456789|abcdefgh|ABCDEFGH/;
const TEMPLATE = /\$[{(]|\{\{|^\$\w+$|^%\w+%$|%s|^[<[{].*[>\]}]$|#\{/;
const PLAIN_WORDS = /^(?:[a-z]{1,14}(?:[_.-][a-z]{1,14})*|[A-Z]{1,14}(?:[_.-][A-Z]{1,14})*)$/;
const STOCK_PASSWORD =
  /p[a@][s$]{2}(?:w[o0]r?d|\d*$)|s[e3]cr[e3]t|^(?:test|admin|root|user|hunter|token|foo|bar|abc|pwd?)?\d{0,6}$/i;

/** True for what people write in place of a token: `ghp_xxxx…`, `xoxb-your-token`, `${TOKEN}`. */
export function isPlaceholder(value: string): boolean {
  return STAND_IN_WORD.test(value) || FILLER.test(value) || TEMPLATE.test(value) || PLAIN_WORDS.test(value);
}

/** People choose passwords, so documentation has its own stock of them: `pass`, `s3cret`, `admin123`. */
export function isPlaceholderPassword(value: string): boolean {
  return value.length < 6 || STOCK_PASSWORD.test(value) || isPlaceholder(value);
}

const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g;
const UNPRONOUNCEABLE = /[^aeiouy]{6}|q[^ul]|j[^aeious]/i;
const MAX_SHARE_OF_WORDS = 0.7;
/** Without a digit, only a value with hardly any words is told from a name in camel case. */
const MAX_SHARE_WITHOUT_DIGITS = 0.55;
/** `TR31_E0_EMV_KEY`, `X25519PrivateKey`: names that are full of acronyms and numbers. */
const TECHNICAL_NAME = /^[A-Z][A-Z\d]{0,9}(?:_[A-Z\d]{1,14}){2,}$|^[\w.:]*(?:Key|Token|Secret)s?$/;

/** Tells generated text from names and paths, which are mostly runs of letters in one case. */
function looksGenerated(value: string): boolean {
  if (!/[A-Za-z]/.test(value) || new Set(value).size < 8 || TECHNICAL_NAME.test(value)) return false;
  const outsideWords = value.replace(WORD, (run) => (UNPRONOUNCEABLE.test(run) ? run : "")).replace(/[_./-]/g, "");
  const shareOfWords = 1 - outsideWords.length / value.length;
  const kindsOfMark = new Set(value.replace(/[\w./-]/g, "")).size;
  if (/\d/.test(value)) return shareOfWords < MAX_SHARE_OF_WORDS || kindsOfMark >= 6;
  const isScrambled =
    kindsOfMark >= 3 ? /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(value) : looksRandom(value) && /[a-z][A-Z]{2}/.test(value);
  return isScrambled && shareOfWords < MAX_SHARE_WITHOUT_DIGITS;
}

/** Stricter, for a place where prose, versions and dates stand too: cases, or letters and digits, take turns. */
export function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]/g)?.length ?? 0) >= 3;
}

const INTERPOLATION =
  /[$#]\{[^{}]*\}|\{\{[^{}]*\}\}|\{(?:[a-z_][a-z_.]*\d?|[A-Z_]+|\d)\}|\$\([\w.-]+\)|%\(\w+\)s|%[sdv]|^\$[A-Z_][A-Z_\d]*$|^%\w+%$/g;
const STARTS_TEMPLATE = /^(?:\$\{|\$\([a-z]+$|\{\{|<%|\$[a-z_]+\d?(?:$|->|\[|\.))|^<[\w-]+>$/i;
/** Each mixes letters, digits and punctuation as a password does. */
const STRUCTURED = [
  /:\/\/|^(?:~|\.{1,2})\/|^[A-Z]:\\/, // A URL or a path
  /^\d{4}-\d\d-\d\d|^v?(?:\d:)?\d+\.\d+[.+-]/, // A date or a version
  /\[[^\]]{0,20}(?:a-z|A-Z|0-9)|\\[dsw][{+*]|\(\?[:=!]/, // A pattern
  /\\[uUx][0-9a-fA-F]{2}|[^ -~]{2}/, // Escaped bytes, or words in another script
  /<\/\w|[a-z]{3}[(=]["']|\w::[A-Za-z]{2}|^\w+:[A-Z][A-Za-z]+$/, // Markup or code
];

/** A generated value that is neither a stand-in nor made to be committed. */
export function isRealSecret(value: string): boolean {
  if (!looksGenerated(value) || isCommittable(value) || STAND_IN_WORD.test(value) || FILLER.test(value)) return false;
  if (STARTS_TEMPLATE.test(value) || STRUCTURED.some((shape) => shape.test(value))) return false;
  // A random value may hold `%s` or `{x}` by chance, but not much of it.
  return value.replace(INTERPOLATION, "").length > value.length * 0.75;
}

export function isRealPassword(value: string): boolean {
  return isRealSecret(value) && !STOCK_PASSWORD.test(value);
}

/** Tells an unquoted expression, such as `hash(salt1,x2);`, from an unquoted value that holds punctuation. */
export function isCode(text: string): boolean {
  return /[,;{([]$/.test(text) || /^[\w$@.:>&*!?-]*[([{<].*[)\]}](?:[.?!][\w.]*)?$|^[([{].*[)\]}]$/.test(text);
}

const LOCAL_LOGIN =
  /:\/\/([^\s:/@]{1,100}):\1@(?:[\w-]{1,63}|[\w.-]{1,100}\.(?:localhost|local|test)|host\.docker\.internal|127[\d.]{6,12}|0\.0\.0\.0|\[::1\])(?![\w.-])/y;

/** `shop:shop@localhost` opens nothing beyond a developer's own machine. `at` is where the URL has its `://`. */
export function isLocalLogin(text: string, at: number): boolean {
  return matchAt(LOCAL_LOGIN, text, at) !== undefined;
}
