import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Outgoing {
  status: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export interface Fault {
  /** Tested against "METHOD /path?query body". */
  match: RegExp;
  /** Whether the request takes effect first. Default: before. */
  when?: "before" | "after";
  /** Lets this many matches pass first. */
  skip?: number;
  times?: number;
  /** Runs at that moment. If there is no `reply`, the request then goes on as usual. */
  run?: () => unknown;
  reply?: Outgoing | "drop" | "hang";
  /** Changes the forge's own JSON reply in place. */
  edit?: (reply: never) => unknown;
}

/** The loopback front of a forge, which counts, delays and breaks API requests. Git's own traffic is left alone. */
export interface Gateway {
  url: string;
  /** Another origin of the same gateway, standing for the storage that keeps logs. */
  storageUrl: string;
  requests: { line: string; headers: IncomingHttpHeaders; startedAt: number; endedAt: number }[];
  latencyMs: number;
  /** Serves one request at a time, to measure what a client without concurrency would take. */
  oneByOne: boolean;
  inject(fault: Fault): void;
  /** The longest chain of requests in which each began after the one before had ended. It needs some latency. */
  roundTrips(): number;
  reset(): void;
  close(): Promise<void>;
}

export function isGitTraffic({ url }: Incoming): boolean {
  return /\.git\/(?:info\/refs|git-(?:upload|receive)-pack)$/.test(url.pathname);
}

export function json(status: number, value: unknown, headers: Record<string, string> = {}): Outgoing {
  return { status, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(value) };
}

export async function startGateway(serve: (request: Incoming) => Outgoing | Promise<Outgoing>): Promise<Gateway> {
  let faults: Fault[] = [];
  let queue: Promise<unknown> = Promise.resolve();

  function takeFault(text: string): Fault | undefined {
    const fault = faults.find(({ match, times }) => times !== 0 && match.test(text));
    if (fault?.skip) fault.skip--;
    else if (fault) return Object.assign(fault, { times: (fault.times ?? 1) - 1 });
    return undefined;
  }

  async function answer(request: Incoming, line: string): Promise<Outgoing | "drop" | "hang"> {
    if (gateway.latencyMs) await sleep(gateway.latencyMs);
    const fault = takeFault(`${line} ${request.body}`);
    const early = fault?.when === "after" ? await serve(request) : undefined;
    await fault?.run?.();
    if (fault?.edit) {
      const { status, body } = early ?? (await serve(request));
      const value = JSON.parse(String(body));
      fault.edit(value as never);
      return json(status, value);
    }
    return fault?.reply ?? early ?? serve(request);
  }

  async function handle(request: Incoming): Promise<Outgoing | "drop" | "hang"> {
    if (isGitTraffic(request)) return serve(request);
    const line = `${request.method} ${request.url.pathname}${request.url.search}`;
    const record = { line, headers: request.headers, startedAt: performance.now(), endedAt: 0 };
    gateway.requests.push(record);
    const reply = (gateway.oneByOne ? queue : Promise.resolve()).then(() => answer(request, line));
    queue = reply.catch(() => undefined);
    return reply.finally(() => Object.assign(record, { endedAt: performance.now() }));
  }

  async function listener(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", headers } = message;
    const url = new URL(message.url ?? "/", gateway.url);
    const reply = await buffer(message)
      .then((body) => handle({ method, url, headers, body }))
      .catch((error: Error) => json(599, { message: `The test forge itself failed: ${error.stack}` }));
    deliver(reply, response);
  }
  const servers = [createServer(listener), createServer(listener)];
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  const [url = "", storageUrl = ""] = servers.map(
    (server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );

  const gateway: Gateway = {
    url,
    storageUrl,
    requests: [],
    latencyMs: 0,
    oneByOne: false,
    inject: (fault) => void faults.push({ ...fault }),
    roundTrips() {
      const seen: { endedAt: number; depth: number }[] = [];
      const deepest = (some: typeof seen): number => Math.max(0, ...some.map(({ depth }) => depth));
      for (const { startedAt, endedAt } of gateway.requests)
        seen.push({ endedAt, depth: deepest(seen.filter((earlier) => earlier.endedAt <= startedAt)) + 1 });
      return deepest(seen);
    },
    reset() {
      faults = [];
      Object.assign(gateway, { requests: [], latencyMs: 0, oneByOne: false });
    },
    async close() {
      for (const server of servers) server.closeAllConnections();
      await Promise.all(servers.map((server) => once(server.close(), "close")));
    },
  };
  return gateway;
}

function deliver(reply: Outgoing | "drop" | "hang", response: ServerResponse): void {
  if (reply === "drop") response.destroy();
  else if (reply !== "hang") response.writeHead(reply.status, reply.headers).end(reply.body);
}
