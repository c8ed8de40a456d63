import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod/mini";
import { type Api, createApi } from "../../src/forge/http/api.ts";
import { LIMITS, type Limits } from "../../src/forge/http/limits.ts";
import type { Environment } from "../../src/system/environment.ts";
import { type Gateway, type Incoming, json, type Outgoing, startGateway } from "../support/forge/gateway.ts";

const TOKEN = "token-under-test";
const Numbers = z.array(z.number());

function apiAt(url: string, limits: Partial<Limits> = {}, env: Environment = {}): Api {
  const site = { provider: "gitlab", host: new URL(url).host, apiUrl: `${url}/api` } as const;
  return createApi({ site, token: TOKEN, env, limits: { retryDelaysMs: [1, 1], ...limits } });
}

async function serving(serve: (request: Incoming) => Outgoing = () => json(200, [1])): Promise<Gateway> {
  const gateway = await startGateway(serve);
  onTestFinished(() => gateway.close());
  return gateway;
}

async function listening(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const pageOf = ({ url }: Incoming): number => Number(url.searchParams.get("page"));

describe("paging", () => {
  it("reads the pages side by side once it knows the last, and keeps their order", async () => {
    const gateway = await serving((request) => json(200, [pageOf(request)], { "x-total-pages": "6" }));
    gateway.latencyMs = 200;
    expect(await apiAt(gateway.url).list("/x", Numbers)).toEqual([1, 2, 3, 4, 5, 6]);
    const rest = gateway.requests.slice(1);
    expect(Math.max(...rest.map((r) => r.startedAt))).toBeLessThan(Math.min(...rest.map((r) => r.endedAt)));
  });

  it("goes on past an empty page, and never to the host that a link names", async () => {
    const elsewhere = await serving();
    const link = `<${elsewhere.url}/x?page=9>; rel="next"`;
    const gateway = await serving((request) => (pageOf(request) < 3 ? json(200, [], { link }) : json(200, [3])));
    expect(await apiAt(gateway.url).list("/x", Numbers)).toEqual([3]);
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    [{ "x-next-page": "2" }, LIMITS.pages],
    [{ "x-total-pages": "1000000000" }, 1],
  ])("refuses an endless list (%j)", async (headers, requests) => {
    const gateway = await serving(() => json(200, [1], headers));
    await expect(apiAt(gateway.url).list("/x", Numbers)).rejects.toThrow("over the limit of 200 pages");
    expect(gateway.requests).toHaveLength(requests);
  });
});

describe("repeating", () => {
  it.each(["drop" as const, json(502, {})])("repeats a read but never a write after %j", async (reply) => {
    const gateway = await serving();
    gateway.inject({ match: /^GET/, reply, times: 2 });
    gateway.inject({ match: /^POST/, reply });
    expect(await apiAt(gateway.url).get("/x", Numbers)).toEqual([1]);
    await expect(apiAt(gateway.url).write("POST", "/x", {})).rejects.toThrow(/connection|HTTP 502/);
    expect(gateway.requests.map(({ line }) => line.split(" ")[0])).toEqual(["GET", "GET", "GET", "POST"]);
  });

  it("waits out a short rate limit, even for a write", async () => {
    const gateway = await serving();
    gateway.inject({ match: /./, reply: json(429, {}, { "retry-after": "0.3" }) });
    await apiAt(gateway.url).write("POST", "/x", {});
    expect(gateway.requests[1].startedAt - gateway.requests[0].endedAt).toBeGreaterThan(290);
  });

  it("stays away until a rate limit lifts, and then works again", async () => {
    const gateway = await serving();
    gateway.inject({ match: /./, reply: json(200, { errors: [{ type: "RATE_LIMITED" }] }, { "retry-after": "1" }) });
    const api = apiAt(gateway.url, { rateLimitWaitMs: 0 });
    const { liftsAt } = await api.get("/x", Numbers).catch((error) => error);
    await expect(api.get("/x", Numbers)).rejects.toMatchObject({ liftsAt });
    expect(gateway.requests).toHaveLength(1);
    await sleep(liftsAt - Date.now() + 10);
    expect(await api.get("/x", Numbers)).toEqual([1]);
  });

  it("says when a long rate limit lifts", async () => {
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.floor(Date.now() / 1000) + 1800}` };
    const gateway = await serving(() => json(403, {}, headers));
    const failure = { kind: "rate-limit", hint: "Try again in 30 minutes." };
    await expect(apiAt(gateway.url).get("/x", Numbers)).rejects.toMatchObject(failure);
  });
});

describe("redirects", () => {
  it("follows a read within the origin, and never turns a write into a read", async () => {
    const gateway = await serving();
    gateway.inject({ match: /\/old/, times: 2, reply: { status: 301, headers: { location: "/api/new" } } });
    expect(await apiAt(gateway.url).get("/old", Numbers)).toEqual([1]);
    await expect(apiAt(gateway.url).write("POST", "/old", {})).rejects.toThrow("was not followed");
  });

  it.each([(url: string) => url, (url: string) => url.slice("http:".length), (url: string) => `@${url.slice(7)}`])(
    "never carries the token to another origin",
    async (spell) => {
      const elsewhere = await serving();
      const gateway = await serving(() => ({ status: 307, headers: { location: spell(elsewhere.url) } }));
      await expect(apiAt(gateway.url).get("/x", Numbers)).rejects.toThrow("was not followed");
      expect(elsewhere.requests).toEqual([]);
    },
  );
});

describe("downloads", () => {
  async function download(api: Api) {
    const chunks: Uint8Array[] = [];
    return [await api.download("/log", (chunk) => chunks.push(chunk)), Buffer.concat(chunks).toString()];
  }

  it("follow a redirect to another origin without the token, and keep its signature out of the debug lines", async () => {
    const storage = await serving(() => ({ status: 200, body: "the log" }));
    const gateway = await serving(() => ({ status: 302, headers: { location: `${storage.url}/1?signature=s` } }));
    const lines: string[] = [];
    const site = { provider: "github", host: "forge.test", apiUrl: gateway.url } as const;
    const api = createApi({ site, token: TOKEN, env: {}, debug: (line) => lines.push(line) });
    expect(await download(api)).toEqual(["whole", "the log"]);
    expect(JSON.stringify(storage.requests)).not.toContain(TOKEN);
    expect(lines.map((line) => line.replace(/ \d+ ms$/, ""))).toEqual([
      `GET ${gateway.url}/log 302`,
      `GET ${storage.url}/1 200`,
    ]);
  });

  it("keep what arrived before a stall, and never start again", async () => {
    const host = await listening(createServer((_, response) => response.write("start")));
    expect(await download(apiAt(`http://${host}`, { timeMs: 300 }))).toEqual(["cut", "start"]);
  });

  it("stop at the size limit", async () => {
    const chunk = Buffer.alloc(100_000, "x");
    const host = await listening(
      createServer((_, response) => response.on("drain", () => response.write(chunk)).write(chunk)),
    );
    const [outcome, text] = await download(apiAt(`http://${host}`, { logBytes: 1_000_000 }));
    expect([outcome, text.length <= 1_000_000]).toEqual(["cut", true]);
  });

  it("report an expired log, but throw the sink's own failure", async () => {
    const gateway = await serving();
    gateway.inject({ match: /./, reply: json(410, {}) });
    expect(await download(apiAt(gateway.url))).toEqual(["unavailable", ""]);
    await expect(apiAt(gateway.url).download("/log", () => Promise.reject(new Error("Disk full")))).rejects.toThrow(
      "Disk full",
    );
  });
});

describe("replies", () => {
  it.each<[Outgoing, string]>([
    [{ status: 200, body: "<!DOCTYPE html><title>Sign in</title>" }, "an HTML page"],
    [{ status: 200, body: "[1," }, "not JSON"],
    [json(200, [1, "two"]), "unexpected shape (at 1)"],
    [json(400, { message: { title: ["is too long"] } }), "title is too long"],
    [
      json(401, { message: `\u001b[31mbad ${TOKEN}` }),
      "rejected the token (HTTP 401 for GET /api/x): [31mbad [REDACTED]",
    ],
  ])("%j is explained", async (reply, words) => {
    await expect(apiAt((await serving(() => reply)).url).get("/x", Numbers)).rejects.toThrow(words);
  });

  it("stops reading an endless reply at the size limit", async () => {
    const chunk = Buffer.alloc(1024 * 1024, "x");
    const host = await listening(
      createServer((_, response) => response.on("drain", () => response.write(chunk)).write(chunk)),
    );
    await expect(apiAt(`http://${host}`).text("/x", "text/plain")).rejects.toThrow("over the limit of 32 MB");
  });

  it("applies the time limit to a body that stalls", async () => {
    const host = await listening(createServer((_, response) => response.write("[")));
    await expect(apiAt(`http://${host}`, { timeMs: 200 }).get("/x", Numbers)).rejects.toThrow("within 0.2 seconds");
  });
});

describe("networks", () => {
  it("goes through the proxy unless NO_PROXY names the host", async () => {
    const gateway = await serving();
    const tunnels: string[] = [];
    const proxy = createServer().on("connect", (request, client) => {
      tunnels.push(`${request.url} ${request.headers["proxy-authorization"]}`);
      const upstream = connect(Number(new URL(gateway.url).port), "127.0.0.1");
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(upstream).pipe(client);
    });
    const HTTP_PROXY = `http://me:pw@${await listening(proxy)}`;
    await apiAt(gateway.url, {}, { HTTP_PROXY, NO_PROXY: "example.test, 127.0.0.1" }).get("/x", Numbers);
    expect(tunnels).toEqual([]);
    await apiAt(gateway.url, {}, { HTTP_PROXY, NO_PROXY: "example.test" }).get("/x", Numbers);
    expect(tunnels).toEqual([`${new URL(gateway.url).host} Basic ${btoa("me:pw")}`]);
  });
});
