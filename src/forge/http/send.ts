import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { memoized } from "../../domain/collections.ts";
import type { Environment } from "../../system/environment.ts";
import { parseUrl } from "../access/location.ts";
import { ForgeError, RateLimitError } from "../error.ts";
import { attempt, type Reply, type Request } from "./attempt.ts";
import type { Limits } from "./limits.ts";
import { proxyFor } from "./proxy.ts";
import { rateLimitWaitMs, requestLine, statusError } from "./refusal.ts";

/** Resolves with a successful reply. Only a request that `isRead` is repeated after it may have arrived. */
export type Send = (request: Request, isRead: boolean) => Promise<Reply>;

export function createSend(apiUrl: URL, token: string, env: Environment, limits: Limits): Send {
  const inTurn = pLimit(limits.concurrency);
  let sent = 0;
  // Forges punish a client that keeps asking, so a spent limit also fails what is still queued.
  let limitError: RateLimitError | undefined;
  const proxyTo = memoized((origin: string) => proxyFor(new URL(origin), env));

  /** Only a download may leave the forge, since logs are kept in other storage, and never for a weaker protocol. */
  function mayGoTo(next: URL, { sink }: Request): boolean {
    return next.origin === apiUrl.origin || (sink !== undefined && ["https:", apiUrl.protocol].includes(next.protocol));
  }

  async function followRedirects(request: Request): Promise<Reply> {
    let { url, headers } = request;
    for (let hops = 0; ; hops++) {
      const reply = await attempt({ ...request, url, headers }, limits, await proxyTo(url.origin));
      if (reply.status < 300 || reply.status >= 400) return reply;
      const location = reply.headers.get("location") ?? "";
      const next = parseUrl(location) ?? parseUrl(url.origin + location);
      // After any other status a client would turn the write into a GET, which can look like success.
      const keepsMethod = request.method === "GET" || reply.status === 307 || reply.status === 308;
      if (!next || !mayGoTo(next, request) || !keepsMethod || hops === limits.redirects) {
        throw new ForgeError(
          "reply",
          `${apiUrl.host} redirected ${requestLine(request)} to ${next?.origin ?? "nowhere"}, which was not followed.`,
          "If the forge or the repository has moved, update the remote, the URL or pullRequest.apiBaseUrl.",
        );
      }
      url = next;
      if (url.origin !== apiUrl.origin) headers = {};
    }
  }

  async function withRetries(request: Request, isRead: boolean): Promise<Reply> {
    for (let failures = 0; ; failures++) {
      const delay = limits.retryDelaysMs[failures];
      const mayRepeat = isRead && delay !== undefined;
      const reply = await followRedirects(request).catch((error: unknown) => {
        if (mayRepeat && error instanceof ForgeError && error.kind === "connection") return undefined;
        throw error;
      });
      // A rate limit turns a request away before it acts, so even a write may be sent again.
      const wait = reply && rateLimitWaitMs(reply);
      if (reply && reply.status < 300 && wait === undefined) return reply;
      if (wait !== undefined) {
        if (delay === undefined || wait > limits.rateLimitWaitMs) limitError = new RateLimitError(apiUrl.host, wait);
        if (limitError) throw limitError;
      } else if (reply && !(mayRepeat && reply.status >= 500)) {
        throw statusError(request, reply, token);
      }
      await sleep(Math.max(wait ?? 0, delay ?? 0), undefined, { signal: request.signal });
    }
  }

  return (request, isRead) =>
    inTurn(async () => {
      if (limitError && Date.now() < limitError.liftsAt) throw limitError;
      limitError = undefined;
      if (limits.spacingMs > 0 && sent++ >= limits.concurrency) await sleep(limits.spacingMs);
      return withRetries(request, isRead);
    });
}
