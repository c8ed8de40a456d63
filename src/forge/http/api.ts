import type * as z from "zod/mini";
import { ifPossible } from "../../domain/failure.ts";
import type { Environment } from "../../system/environment.ts";
import type { LogOutcome, LogSink, Site } from "../types.ts";
import type { Reply, Request } from "./attempt.ts";
import { download } from "./download.ts";
import { LIMITS, type Limits } from "./limits.ts";
import { readPages } from "./pages.ts";
import { isHtml, quotable, replyError } from "./refusal.ts";
import { createSend } from "./send.ts";

type Query = Record<string, string>;
type Schema<T> = z.ZodMiniType<T>;

/** One forge's REST API. Paths are relative to its base, so the token cannot be sent anywhere else. */
export interface Api {
  site: Site;
  get<T>(path: string, schema: Schema<T>, query?: Query): Promise<T>;
  text(path: string, accept: string): Promise<string>;
  /** Streams a log. A redirect to another host is followed without the token. */
  download(path: string, sink: LogSink): Promise<LogOutcome>;
  list<T>(path: string, page: Schema<T[]>, query?: Query, isPast?: (item: T) => boolean): Promise<T[]>;
  /** A POST that changes nothing, and so may be repeated. */
  ask<T>(path: string, body: object, schema: Schema<T>): Promise<T>;
  write<T = void>(method: Request["method"], path: string, body?: object, schema?: Schema<T>): Promise<T>;
  /** Makes the server's words safe to show. */
  quote(text: string): string;
}

export interface Connection {
  site: Site;
  token: string;
  env: Environment;
  signal?: AbortSignal;
  limits?: Partial<Limits>;
  /** Is told of each request: its method, its URL without credentials, its status and its time. */
  debug?(line: string): void;
}

export function createApi({ site, token, env, signal, debug, ...connection }: Connection): Api {
  const limits = { ...LIMITS, ...connection.limits };
  const send = createSend(new URL(site.apiUrl), token, env, limits);
  const isGitHub = site.provider === "github";
  const pageSize: Query = site.provider === "gitea" ? { limit: "50" } : { per_page: "100" };
  const headers = {
    accept: isGitHub ? "application/vnd.github+json" : "application/json",
    authorization: `Bearer ${token}`,
    "user-agent": "smart-commit-host-agent",
    ...(isGitHub && { "x-github-api-version": "2022-11-28" }),
  };

  function request(method: Request["method"], path: string, query?: Query, body?: object): Request {
    const url = new URL(site.apiUrl + path);
    url.search = new URLSearchParams(query).toString();
    return { method, url, headers, body, signal, debug };
  }

  async function exchange(sent: Request, isRead: boolean): Promise<Reply> {
    const reply = await send(sent, isRead);
    if (reply.text && isHtml(reply)) throw replyError(sent, "an HTML page instead of data");
    return reply;
  }

  async function read<T>(sent: Request, schema: Schema<T>): Promise<{ items: T; headers: Headers }> {
    const reply = await exchange(sent, true);
    return { items: parse(sent, reply, schema), headers: reply.headers };
  }

  return {
    site,
    get: async (path, schema, query) => (await read(request("GET", path, query), schema)).items,
    ask: async (path, body, schema) => (await read(request("POST", path, {}, body), schema)).items,
    text: async (path, accept) =>
      (await exchange({ ...request("GET", path), headers: { ...headers, accept } }, true)).text,
    download: (path, sink) =>
      download((counted) => send({ ...request("GET", path), sink: counted }, true), sink, limits.logBytes),
    list: (path, page, query, isPast) =>
      readPages(
        site.host + path,
        (number) => read(request("GET", path, { ...pageSize, ...query, page: String(number) }), page),
        limits.pages,
        isPast,
      ),
    async write<T>(method: Request["method"], path: string, body?: object, schema?: Schema<T>): Promise<T> {
      const sent = request(method, path, {}, body);
      const reply = await exchange(sent, false);
      return (schema && parse(sent, reply, schema)) as T;
    },
    quote: (text) => quotable(text, token),
  };
}

function parse<T>(request: Request, reply: Reply, schema: Schema<T>): T {
  const json: unknown = ifPossible(() => JSON.parse(reply.text));
  if (json === undefined) throw replyError(request, "something that is not JSON");
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  throw replyError(request, `JSON of an unexpected shape (at ${result.error.issues[0]?.path.join(".") || "the top"})`);
}
