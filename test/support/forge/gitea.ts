import { request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type Incoming, type Outgoing, startGateway } from "./gateway.ts";
import { actionsOn, giteaCaller, PASSWORD } from "./gitea-people.ts";
import { startGiteaServer } from "./gitea-server.ts";
import type { Json } from "./github/description.ts";
import type { SeenPull, TestForge, TestUser } from "./types.ts";

const STATUSES = { passing: "success", failing: "failure", pending: "pending", neutral: "skipped" };

/** A real Gitea behind the gateway. Set-up and inspection go straight to it, and so are not counted. */
export async function startGitea(program: string): Promise<TestForge> {
  const gateway = await startGateway((request) => forward(server.url, request));
  const server = await startGiteaServer(program, gateway.url);
  let lastId = 0;

  const call = giteaCaller(server.url, server.adminToken);

  async function inspect(project: string, number: number): Promise<SeenPull> {
    const pull = await call("GET", `/repos/${project}/pulls/${number}`);
    const reviewsPath = `/repos/${project}/pulls/${pull.number}/reviews`;
    const reviews: Json[] = await call("GET", reviewsPath);
    const withComments = reviews.filter((review) => review.comments_count > 0 && review.state !== "PENDING");
    const inline = await Promise.all(withComments.map(({ id }) => call("GET", `${reviewsPath}/${id}/comments`)));
    const comments: Json[] = await call("GET", `/repos/${project}/issues/${pull.number}/comments`);
    const pluck = (items: Json[] | null, key: string): string[] => (items ?? []).map((item) => item[key]);
    return {
      ...{ number: pull.number, title: pull.title, description: pull.body, draft: pull.draft },
      ...{ sourceProject: pull.head.repo.full_name, sourceBranch: pull.head.label, targetBranch: pull.base.ref },
      state: pull.merged ? "merged" : pull.state,
      assignees: pluck(pull.assignees, "login"),
      reviewers: pluck(pull.requested_reviewers, "login"),
      teams: pluck(pull.requested_reviewers_teams, "name"),
      labels: pluck(pull.labels, "name"),
      milestone: pull.milestone?.title ?? "",
      comments: comments.map(({ user, body }) => ({ author: user.login, body })),
      inline: inline
        .flat()
        .sort((a, b) => a.id - b.id)
        .map(({ user, body, path, position, original_position }) => ({
          ...{ author: user.login, body, path },
          side: position ? "new" : "old",
          line: position || original_position,
        })),
      approvals: reviews
        .filter(({ state }) => state === "APPROVED")
        .map(({ user, commit_id }) => ({ author: user.login, sha: commit_id })),
      resolved: inline
        .flat()
        .filter(({ resolver }) => resolver)
        .map(({ path, position, original_position }) => ({ path, line: position || original_position })),
      isQueued: false,
    };
  }

  async function tokenFor(login: string, scopes: string[]): Promise<string> {
    const basic = `Basic ${btoa(`${login}:${PASSWORD}`)}`;
    return (await call("POST", `/users/${login}/tokens`, { name: `test${++lastId}`, scopes }, basic)).sha1;
  }

  async function addUser(login: string): Promise<TestUser> {
    const email = `${login}@example.test`;
    await call("POST", "/admin/users", { username: login, email, password: PASSWORD, must_change_password: false });
    return { login, email, token: await tokenFor(login, ["all"]) };
  }

  return {
    provider: "gitea",
    gateway,
    url: gateway.url,
    apiUrl: `${gateway.url}/api/v1`,

    addUser: (name) => addUser(`${name}${++lastId}`),
    addBot: (name) => addUser(`${name}${++lastId}-bot`),
    readOnly: async (user) => ({
      ...user,
      token: await tokenFor(user.login, ["read:repository", "read:issue", "read:user"]),
    }),

    async addRepository({ owner, collaborators = [], labels = [], milestones = [], team }) {
      const asOwner = (method: string, path: string, body?: object) => call(method, path, body, `token ${owner.token}`);
      const [name, org] = [`repo${++lastId}`, `org${lastId}`];
      if (team) await asOwner("POST", "/orgs", { username: org });
      const { full_name: path } = await asOwner("POST", team ? `/orgs/${org}/repos` : "/user/repos", { name });
      const units = ["repo.code", "repo.pulls"];
      if (team)
        await asOwner("POST", `/orgs/${org}/teams`, {
          name: team,
          permission: "write",
          units,
          includes_all_repositories: true,
        });
      for (const { login } of collaborators)
        await asOwner("PUT", `/repos/${path}/collaborators/${login}`, { permission: "write" });
      for (const label of labels) await asOwner("POST", `/repos/${path}/labels`, { name: label, color: "#336699" });
      for (const title of milestones) await asOwner("POST", `/repos/${path}/milestones`, { title });
      return path;
    },

    fork: async (project, owner) =>
      (await call("POST", `/repos/${project}/forks`, {}, `token ${owner.token}`)).full_name,

    async pulls(project, branch) {
      const pulls: Json[] = await call("GET", `/repos/${project}/pulls?state=all&limit=50`);
      return Promise.all(
        pulls
          .filter(({ head }) => head.label === branch)
          .sort((a, b) => a.number - b.number)
          .map((pull) => inspect(project, pull.number)),
      );
    },

    on: (project, number) => actionsOn(call, server.url, project, number),
    postCheck: (project, sha, { name, state, summary }) =>
      call("POST", `/repos/${project}/statuses/${sha}`, {
        context: name,
        state: STATUSES[state],
        description: summary,
      }),
    async protect(project, branch, { requiredChecks = [], requiredApprovals = 0, queue } = {}) {
      if (queue) throw new Error("Gitea has no merge queue");
      await call("POST", `/repos/${project}/branch_protections`, {
        ...{ rule_name: branch, enable_push: true, required_approvals: requiredApprovals },
        ...{ enable_status_check: requiredChecks.length > 0, status_check_contexts: requiredChecks },
      });
    },
    runQueue: () => Promise.reject(new Error("Gitea has no merge queue")),

    async sawPush(project, number, sha) {
      while ((await call("GET", `/repos/${project}/git/refs/pull/${number}/head`)).at(0).object.sha !== sha)
        await sleep(100);
    },

    async stop() {
      await gateway.close();
      await server.stop();
    },
  };
}

function forward(origin: string, { method, url, headers, body }: Incoming): Promise<Outgoing> {
  const { "transfer-encoding": _, ...kept } = headers;
  return new Promise((resolve, reject) => {
    const options = { method, headers: { ...kept, "content-length": body.length } };
    httpRequest(origin + url.pathname + url.search, options, (response) => {
      const reply = { status: response.statusCode ?? 502, headers: response.headers as Record<string, string> };
      buffer(response).then((content) => resolve({ ...reply, body: content }), reject);
    })
      .on("error", reject)
      .end(body);
  });
}
