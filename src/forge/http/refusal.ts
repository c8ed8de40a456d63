import { ifPossible } from "../../domain/failure.ts";
import { ForgeError } from "../error.ts";
import type { Reply, Request } from "./attempt.ts";

const MAX_DETAIL_LENGTH = 400;
const TRY_AGAIN = "Deal with the forge's reason, then try again.";
/** GraphQL says so under HTTP 200, with no data. */
const GRAPHQL_RATE_LIMIT = /^\{\s*(?:"data":\s*null,\s*)?"errors":\s*\[\s*\{\s*"type":\s*"RATE_LIMIT/;
const MEANINGS: Record<number, [meaning: string, hint: string]> = {
  401: ["rejected the token", "Check that the token is for this forge and has not expired or been revoked."],
  403: ["denied permission", "Give the token, and its account, access to this repository's pull requests."],
  404: ["found nothing", "Check the URL or remote. A private repository looks the same to a token without access."],
};

export function requestLine({ method, url }: Request): string {
  return `${method} ${url.pathname}`;
}

export function isHtml({ headers, text }: Reply): boolean {
  return /html/i.test(headers.get("content-type") ?? "") || /^\s*<(?:!doctype|html)/i.test(text);
}

/** How long the forge asks us to stay away, or nothing if this reply is no rate limit. */
export function rateLimitWaitMs({ status, headers, text }: Reply): number | undefined {
  const retryAfter = headers.get("retry-after");
  const isSpent = (headers.get("x-ratelimit-remaining") ?? headers.get("ratelimit-remaining")) === "0";
  const isLimited =
    status === 429 ||
    (status === 403 && (isSpent || retryAfter !== null || /rate limit/i.test(text))) ||
    GRAPHQL_RATE_LIMIT.test(text);
  if (!isLimited) return undefined;
  const resetsAt = Number(headers.get("x-ratelimit-reset") ?? headers.get("ratelimit-reset") ?? Number.NaN) * 1000;
  const waits = [
    retryAfter ? Number(retryAfter) * 1000 : Number.NaN,
    Date.parse(retryAfter ?? "") - Date.now(),
    isSpent ? resetsAt - Date.now() : Number.NaN,
  ];
  return Math.max(0, waits.find(Number.isFinite) ?? 60_000);
}

export function statusError(request: Request, reply: Reply, token: string): ForgeError {
  const { status } = reply;
  const [meaning, hint] =
    MEANINGS[status] ??
    (status >= 500 ? ["failed", "Check the forge's status, then try again."] : ["refused the request", TRY_AGAIN]);
  const detail = isHtml(reply) ? "it sent an HTML page, as a proxy or gateway does" : quotable(wordsOf(reply), token);
  const message = `${request.url.host} ${meaning} (HTTP ${status} for ${requestLine(request)})${detail && `: ${detail}`}`;
  return new ForgeError("status", message, hint, status, detail);
}

export function replyError(request: Request, problem: string): ForgeError {
  return new ForgeError(
    "reply",
    `${request.url.host} answered ${requestLine(request)} with ${problem}.`,
    "Check pullRequest.provider and pullRequest.apiBaseUrl, and that no proxy or login page stands in between.",
  );
}

/** A server's words as one short line, without the token, which some servers echo. */
export function quotable(text: string, token: string): string {
  return text
    .replaceAll(token, "[REDACTED]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MAX_DETAIL_LENGTH);
}

function wordsOf({ text }: Reply): string {
  const reply = ifPossible(() => JSON.parse(text));
  if (reply === undefined || reply === null) return text;
  return [reply.message, reply.error, reply.error_description, reply.errors].flatMap(strings).join("; ");
}

/** The forges put their reasons in strings, lists, and objects keyed by field. */
function strings(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(strings);
  if (typeof value !== "object" || value === null) return value ? [String(value)] : [];
  if ("message" in value) return strings(value.message);
  return [
    Object.entries(value)
      .flatMap(([key, inner]) => `${key} ${strings(inner).join(", ")}`)
      .join(", "),
  ];
}
