import { type Double, pageOf, Refusal, startDouble } from "../double.ts";
import { type Incoming, json, type Outgoing } from "../gateway.ts";
import { createHub, type User } from "../hub.ts";
import type { Call } from "./route.ts";
import { ROUTES } from "./routes.ts";

const API_PATH = "/api/v4";
const PATH = /^\/api\/v4(?:\/projects\/([^/]+)(?:\/merge_requests\/(\d+))?)?(.*)$/;

/** A stateful double of a self-hosted GitLab. */
export function startGitLab(): Promise<Double> {
  const hub = createHub("glpat-", (id) => `group${id}/subgroup`);
  const violations: string[] = [];

  function serve({ method, url, body }: Incoming, user: User): Outgoing {
    const [, project, iid, rest] = PATH.exec(url.pathname) ?? [];
    const line = `${method} ${iid ? "M" : project ? "P" : ""}${rest}`;
    const paramsIn = (pattern: string) => new RegExp(`^${pattern.replaceAll(":", "([^/]+)")}$`).exec(line)?.slice(1);
    const route = ROUTES.find((candidate) => paramsIn(candidate.line));
    if (!route) throw new Refusal(404, { error: "404 Not Found" });
    if (user.isReadOnly && method !== "GET") throw new Refusal(403, { error: "insufficient_scope" });
    const repository = project ? hub.repository(decodeURIComponent(project)) : undefined;
    const pull = repository?.pulls[Number(iid) - 1];
    if (project && !repository) throw new Refusal(404, { message: "404 Project Not Found" });
    if (iid && !pull) throw new Refusal(404, { message: "404 Not found" });

    const input = route.input.safeParse(body.length > 0 ? JSON.parse(`${body}`) : Object.fromEntries(url.searchParams));
    if (!input.success) {
      violations.push(`${line}: ${JSON.stringify(input.error.issues)}`);
      throw new Refusal(400, { error: "a parameter is invalid" });
    }
    const params = paramsIn(route.line)?.map(decodeURIComponent);
    const call = { hub, user, origin: url.origin, repository, pull, params } as Call;
    const result = route.serve(call, input.data as never);
    if (result === undefined) return { status: 204 };
    if (Buffer.isBuffer(result)) return { status: 200, headers: { "content-type": "text/plain" }, body: result };
    if (!Array.isArray(result)) return json(method === "POST" ? 201 : 200, result);

    // Some versions fail when asked for over 30 diffs a page. Commits come without totals.
    if (rest === "/diffs" && Number(url.searchParams.get("per_page")) > 30) throw new Refusal(500, { message: "500" });
    const { items, page, last } = pageOf(result, url, 20, 100);
    const totals = rest === "/repository/commits" ? undefined : { "x-total-pages": `${last}` };
    return json(200, items, { "x-next-page": page < last ? `${page + 1}` : "", ...totals });
  }

  return startDouble({
    provider: "gitlab",
    apiPath: API_PATH,
    hub,
    violations,
    serveApi(request, user) {
      try {
        return user ? serve(request, user) : json(401, { message: "401 Unauthorized" });
      } catch (error) {
        if (error instanceof Refusal) return json(error.status, error.body);
        throw error;
      }
    },
  });
}
