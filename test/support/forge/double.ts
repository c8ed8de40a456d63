import { rmSync } from "node:fs";
import { branchesOf, git, serveGit } from "./bare-repository.ts";
import { type Gateway, type Incoming, isGitTraffic, type Outgoing, startGateway } from "./gateway.ts";
import type { Hub, Pull, Repository, User } from "./hub.ts";
import { actionsOn, threadsOf } from "./reviews.ts";
import type { SeenPull, TestForge } from "./types.ts";

export interface Double extends TestForge {
  hub: Hub;
}

/** Thrown by a route to answer with an error. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: object;

  constructor(status: number, body: object) {
    super(`HTTP ${status}`);
    this.status = status;
    this.body = body;
  }
}

interface DoubleOptions {
  provider: TestForge["provider"];
  apiPath: string;
  hub: Hub;
  /** Collects traffic that breaks the API's description. */
  violations: string[];
  serveApi(request: Incoming, user: User | undefined, storageUrl: string): Outgoing;
}

export async function startDouble({ provider, apiPath, hub, violations, serveApi }: DoubleOptions): Promise<Double> {
  const gateway: Gateway = await startGateway((request) => {
    const [scheme, credential = ""] = (request.headers.authorization ?? "").split(" ");
    const token = scheme === "Basic" ? atob(credential).split(":")[1] : credential;
    const user = hub.users.find((candidate) => candidate.token === token);
    return isGitTraffic(request) ? serveRepository(hub, request, user) : serveApi(request, user, gateway.storageUrl);
  });
  const named = (project: string): Repository => hub.repository(project) as Repository;

  return {
    provider,
    hub,
    gateway,
    url: gateway.url,
    apiUrl: gateway.url + apiPath,
    addUser: async (name) => hub.addUser(name),
    async addBot(name) {
      const bot = hub.addUser(name);
      return Object.assign(bot, {
        isBot: true,
        login: provider === "github" ? `${bot.login}[bot]` : `project_1_bot_${bot.login}`,
      });
    },
    async readOnly({ login, token }) {
      hub.users.push({ ...(hub.user(login) as User), token: `${token}0`, isReadOnly: true });
      return hub.users[hub.users.length - 1];
    },
    addRepository: async (options) => hub.addRepository(options).path,
    async fork(project, owner) {
      const fork = Object.assign(hub.addRepository({ owner }), { parent: named(project) });
      git(fork.directory, "fetch", named(project).directory, "refs/heads/*:refs/heads/*");
      return fork.path;
    },
    pulls: async (project, branch) =>
      named(project)
        .pulls.filter(({ sourceBranch }) => sourceBranch === branch)
        .map(inspect),
    on: (project, number) => actionsOn(hub, named(project).pulls[number - 1]),
    async postCheck(project, sha, check) {
      const others = named(project).checks.filter((other) => other.sha !== sha || other.name !== check.name);
      named(project).checks = [...others, { ...check, sha, id: hub.nextId() }];
    },
    protect: async (project, branch, protection = {}) => void named(project).protections.set(branch, protection),
    async runQueue(project) {
      for (const pull of named(project).pulls.filter(({ isQueued }) => isQueued)) hub.merge(pull);
    },
    sawPush: async () => undefined,
    async stop() {
      await gateway.close();
      rmSync(hub.root, { recursive: true, force: true });
      if (violations.length > 0) throw new Error(`Traffic broke the API's description:\n${violations.join("\n")}`);
    },
  };
}

function inspect(whole: Pull): SeenPull {
  const { repository, source, ...pull } = whole;
  const resolved = threadsOf(whole).filter(([first]) => pull.resolvedThreads.includes(first.thread));
  return structuredClone({
    ...pull,
    inline: pull.inline.filter(({ isPending }) => !isPending),
    approvals: pull.reviews.filter(({ verdict }) => verdict === "approved").map(({ author, sha }) => ({ author, sha })),
    resolved: resolved.map(([{ path, line }]) => ({ path, line })),
  });
}

function serveRepository(hub: Hub, request: Incoming, user: User | undefined): Outgoing {
  const repository = hub.repository(request.url.pathname.slice(1).replace(/\.git\/.*/, ""));
  if (!repository) return { status: 404 };
  if (!request.url.href.includes("git-receive-pack")) return serveGit(hub.root, request, "");
  if (!user) return { status: 401, headers: { "www-authenticate": "Basic" } };
  if (!repository.writers.includes(user.login) || user.isReadOnly) return { status: 403 };
  if (request.method === "GET") return serveGit(hub.root, request, user.login);
  const before = branchesOf(repository.directory);
  const reply = serveGit(hub.root, request, user.login);
  for (const { name, sha } of branchesOf(repository.directory)) {
    if (before.some((branch) => branch.name === name && branch.sha === sha)) continue;
    hub.pushes.unshift({ login: user.login, repository, branch: name, at: new Date().toISOString() });
  }
  for (const pull of hub.openPulls()) if (pull.source === repository) hub.noteHead(pull);
  return reply;
}

/** Cuts a list as `page` and `per_page` ask. */
export function pageOf<T>(items: T[], url: URL, usualSize: number, maxSize: number) {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? usualSize), maxSize);
  const page = Number(url.searchParams.get("page") ?? 1);
  const last = Math.max(1, Math.ceil(items.length / size));
  const link = (number: number, relation: string): string => {
    const target = new URL(url);
    target.searchParams.set("page", String(number));
    return `<${target}>; rel="${relation}"`;
  };
  return { items: items.slice((page - 1) * size, page * size), page, last, link };
}
