import { type Double, pageOf, Refusal, startDouble } from "../double.ts";
import { type Incoming, json, type Outgoing } from "../gateway.ts";
import { createHub, type Hub, type Pull, type User } from "../hub.ts";
import { check, checkQuery, complete, findOperation } from "./description.ts";
import { serveGraphql } from "./graphql.ts";
import { type Call, NO_RIGHT } from "./handlers.ts";
import { ROUTES } from "./routes.ts";

const API_PATH = "/api/v3";
const MAX_DIFF_FILES = 300;
const MAX_DIFF_LINES = 20_000;

/** A stateful double of GitHub Enterprise Server. A benchmark turns `validate` off, to time the client alone. */
export function startGitHub({ validate = true } = {}): Promise<Double> {
  const hub = createHub("ghp_", (id) => `org${id}`);
  const violations: string[] = [];

  function serveRest({ method, url, headers, body: raw }: Incoming, user: User, storageUrl: string): Outgoing {
    const report = (problem: string): void =>
      void (problem && violations.push(`${method} ${url.pathname}: ${problem}`));
    const found = url.pathname.startsWith(API_PATH) && findOperation(method, url.pathname.slice(API_PATH.length));
    if (!found) throw new Refusal(404, { message: "Not Found" });
    const { operation, params } = found;
    const body = raw.length > 0 ? JSON.parse(raw.toString()) : undefined;
    if (validate) [...checkQuery(operation, url.searchParams), body && check(operation.request, body)].forEach(report);

    const repository = params.repo && hub.repository(`${params.owner}/${params.repo}`);
    const number = params.pull_number ?? params.issue_number;
    const pull = number && repository?.pulls[number - 1];
    if ((params.repo && !repository) || (number && !pull)) throw new Refusal(404, { message: "Not Found" });
    if (user.isReadOnly && method !== "GET") throw new Refusal(403, { message: NO_RIGHT });
    if (headers.accept === "application/vnd.github.diff") return wholeDiff(hub, pull);

    const result = ROUTES[operation.id]({ hub, user, url, params, body, repository, pull } as Call);
    const [status, schema] = Object.entries(operation.responses)[0];
    if (status === "302") return { status: 302, headers: { location: `${storageUrl}${result}` } };
    if (!schema) return { status: Number(status) };
    const paged = Array.isArray(result) && operation.query.page ? pageOf(result, url, 30, 100) : undefined;
    const reply = complete(schema, paged?.items ?? result, report);
    if (validate) report(check(schema, reply));
    const link = paged &&
      paged.page < paged.last && [paged.link(paged.page + 1, "next"), paged.link(paged.last, "last")];
    return json(Number(status), reply, link ? { link: link.join(", ") } : {});
  }

  return startDouble({
    provider: "github",
    apiPath: API_PATH,
    hub,
    violations,
    serveApi(request, user, storageUrl) {
      if (request.url.pathname.startsWith("/storage/")) return serveLog(hub, request);
      if (!request.headers["user-agent"]) return { status: 403, body: "Request forbidden by administrative rules." };
      if (!user) return json(401, { message: "Bad credentials" });
      try {
        return request.url.pathname === "/api/graphql"
          ? serveGraphql(hub, request, user, validate ? violations : undefined)
          : serveRest(request, user, storageUrl);
      } catch (error) {
        if (error instanceof Refusal) return json(error.status, error.body);
        throw error;
      }
    },
  });
}

/** Like the real storage, it takes the link's signature and refuses a token. */
function serveLog(hub: Hub, { url, headers }: Incoming): Outgoing {
  const check = hub.repositories.flatMap(({ checks }) => checks).find(({ id }) => url.pathname === `/storage/${id}`);
  if (headers.authorization || !url.searchParams.has("signature")) return { status: 403 };
  return { status: 200, headers: { "content-type": "text/plain" }, body: check?.log };
}

function wholeDiff(hub: Hub, pull: Pull): Outgoing {
  const { text, files } = hub.changesOf(pull);
  if (files.length > MAX_DIFF_FILES || text.split("\n").length > MAX_DIFF_LINES) {
    const errors = [{ resource: "PullRequest", field: "diff", code: "too_large" }];
    throw new Refusal(406, { message: "The diff is too large", errors });
  }
  return { status: 200, headers: { "content-type": "application/vnd.github.diff; charset=utf-8" }, body: text };
}
