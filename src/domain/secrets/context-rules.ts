import { GENERATED_TOKEN } from "./named-values.ts";
import { isLocalLogin, isPlaceholderPassword, isRealSecret, looksRandom } from "./plausibility.ts";
import type { SecretMatch } from "./scan.ts";
import { matchAt } from "./tokens.ts";

const URL_LOGIN = /:\/\/([^\s:/@"'`]{0,100})(?::([^\s/@"'`\\]{0,200}))?@(?=[\w[])/g;
const AUTHORIZATION_SCHEMES = ["Bearer ", "Basic "];
/** Sentry's DSN has a public key where a token would be, and a project's number for a path. */
const SENTRY_PROJECT = /[\w.:-]{1,100}\/\d+(?![\w/.-])/y;

/** Finds values that are known by their place in a URL or an HTTP header. None of them spans lines. */
export function findInContext(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  const add = (rule: string, start: number, value: string): unknown =>
    matches.push({ rule, start, end: start + value.length });

  for (const { 0: login, 1: user = "", 2: password = "", index } of text.includes("://")
    ? text.matchAll(URL_LOGIN)
    : []) {
    const userStart = index + "://".length;
    if (/\d/.test(password) && /[A-Za-z]/.test(password) && !isPlaceholderPassword(password)) {
      if (!isLocalLogin(text, index)) add("url-password", userStart + user.length + 1, password);
    } else if (isToken(user) && !matchAt(SENTRY_PROJECT, text, index + login.length)) {
      add("url-password", userStart, user);
    }
  }
  for (const scheme of AUTHORIZATION_SCHEMES) {
    for (let at = text.indexOf(scheme); at >= 0; at = text.indexOf(scheme, at + 1)) {
      const value = matchAt(GENERATED_TOKEN, text, at + scheme.length);
      if (value && isRealSecret(value)) add("authorization-header", at + scheme.length, value);
    }
  }
  return matches;
}

/** git hosts take a token in place of the user's name. */
function isToken(user: string): boolean {
  return /^\w{20,}$/.test(user) && isRealSecret(user) && looksRandom(user);
}
