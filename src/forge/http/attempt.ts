import { ofetch } from "ofetch";
import type { Dispatcher } from "undici";
import { messageOf } from "../../domain/failure.ts";
import { firstLine } from "../../domain/text.ts";
import { ForgeError } from "../error.ts";
import type { LogSink } from "../types.ts";
import type { Limits } from "./limits.ts";

export interface Request {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  url: URL;
  headers: Record<string, string>;
  body?: object;
  signal?: AbortSignal;
  debug?(line: string): void;
  /** Takes the body of a successful reply as it arrives, which leaves `Reply.text` empty. */
  sink?: LogSink;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** Sends a request exactly once, and reads the whole reply within the limits of time and size. */
export async function attempt(request: Request, limits: Limits, dispatcher?: Dispatcher): Promise<Reply> {
  const { method, url, headers, body, signal, sink } = request;
  signal?.throwIfAborted();
  // ofetch's own timeout does not cover the body.
  const abort = new AbortController();
  const stop = (): void => abort.abort();
  let timer = setTimeout(stop, limits.timeMs);
  signal?.addEventListener("abort", stop);
  const startedAt = Date.now();
  let status: number | undefined;
  let hasStreamed = false;
  try {
    const response = await ofetch.raw(url.href, {
      method,
      headers,
      // Deno's fetch sends a string again when the connection drops, which would repeat a write. It never does a Blob.
      body: body && new Blob([JSON.stringify(body)], { type: "application/json" }),
      dispatcher: dispatcher as never,
      signal: abort.signal,
      retry: false,
      redirect: "manual",
      responseType: "stream",
      ignoreResponseError: true,
    });
    status = response.status;
    if (sink && response.ok) {
      for await (const chunk of response.body ?? []) {
        hasStreamed = true;
        clearTimeout(timer);
        timer = setTimeout(stop, limits.timeMs);
        await sink(chunk);
      }
      return { status, headers: response.headers, text: "" };
    }
    const text = await readText(response.body, url, limits.replyBytes);
    return { status, headers: response.headers, text };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ForgeError) throw error;
    // Not a "connection" error: that would be tried again, and the sink would get the start twice.
    if (hasStreamed) throw new ForgeError("reply", `The download from ${url.host} broke off.`, "Try again.");
    if (!abort.signal.aborted) throw connectionError(error, url, dispatcher !== undefined);
    const message = `${url.host} did not answer within ${limits.timeMs / 1000} seconds.`;
    throw new ForgeError("time-limit", message, "Check the network and the forge's status, then try again.");
  } finally {
    // A download link carries its credential in the query, and is the one request that has no token.
    const shown = url.origin + url.pathname + (headers.authorization ? url.search : "");
    request.debug?.(`${method} ${shown} ${status ?? "failed"} ${Date.now() - startedAt} ms`);
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

async function readText(body: ReadableStream<Uint8Array> | null, url: URL, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) {
      const message = `The reply to ${url.host}${url.pathname} is over the limit of ${maxBytes / 1024 / 1024} MB.`;
      throw new ForgeError("size-limit", message, "If it is a diff, split the pull request into smaller ones.");
    }
    chunks.push(chunk);
  }
  const decoder = new TextDecoder();
  return chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("") + decoder.decode();
}

/** Only the innermost cause is quoted: ofetch's own error holds the request's headers. */
function connectionError(error: unknown, url: URL, isProxied: boolean): ForgeError {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const code = (cause as { code?: unknown } | null)?.code;
  const reason = firstLine(messageOf(cause).trim()) || String(code);
  if (/certificate|CERT_|_CERT/i.test(`${code} ${reason}`)) {
    return new ForgeError(
      "certificate",
      `The certificate of ${url.host} is not trusted: ${reason}.`,
      "For a private CA, set NODE_EXTRA_CA_CERTS (DENO_CERT for the single executable) to its PEM file.",
    );
  }
  return new ForgeError(
    "connection",
    `The connection to ${url.host}${isProxied ? " through the proxy" : ""} failed: ${reason}.`,
    "Check the network, the host's name and the HTTPS_PROXY and NO_PROXY variables, then try again.",
  );
}
