import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { MergeMethod } from "../../../src/forge/types.ts";
import { type Changes, changesBetween, git, isAncestor, mergedTree, tipOf } from "./bare-repository.ts";
import type { Protection, RepositoryOptions, SeenPull, TestCheck, TestReview, TestUser } from "./types.ts";

// The state behind both doubles. Each double adds its forge's routes, shapes and refusals.

export interface User extends TestUser {
  id: number;
  isBot?: boolean;
  isReadOnly?: boolean;
}

export interface Repository {
  id: number;
  path: string;
  directory: string;
  parent?: Repository;
  /** The owner, who is an admin, comes first. */
  writers: string[];
  labels: string[];
  milestones: { id: number; title: string }[];
  teams: string[];
  mustSquash: boolean;
  protections: Map<string, Protection>;
  checks: (TestCheck & { id: number; sha: string })[];
  pulls: Pull[];
}

export interface Note {
  id: number;
  author: string;
  body: string;
  at: string;
}

export interface InlineNote extends Note {
  path: string;
  side: "old" | "new";
  line: number;
  /** The id of the thread's first note. */
  thread: number;
  /** The merge base and the head when the thread began. */
  base: string;
  sha: string;
  isPending: boolean;
}

export interface Review extends Note {
  verdict: NonNullable<TestReview["verdict"]>;
  sha: string;
}

export interface Pull extends Omit<SeenPull, "approvals" | "resolved"> {
  id: number;
  repository: Repository;
  source: Repository;
  author: string;
  updatedAt: string;
  removeSourceBranch: boolean;
  squash: boolean;
  comments: Note[];
  inline: InlineNote[];
  reviews: Review[];
  resolvedThreads: number[];
  /** Every head that it has had, oldest first. */
  heads: { sha: string; at: string; wasForced: boolean }[];
  /** The two tips, kept once the branches may have moved or gone. */
  frozen?: { base: string; head: string };
}

export type Hub = ReturnType<typeof createHub>;

export function createHub(tokenPrefix: string, groupOf: (id: number) => string) {
  const root = mkdtempSync(join(tmpdir(), "forge-double-"));
  const users: User[] = [];
  const repositories: Repository[] = [];
  const pushes: { login: string; repository: Repository; branch: string; at: string }[] = [];
  const changes = new Map<string, Changes>();
  const trees = new Map<string, string | undefined>();
  let lastId = 1000;
  let lastTime = 0;
  const nextId = (): number => ++lastId;
  /** No two events share a time, so their order can be read from it. */
  const now = (): string => {
    lastTime = Math.max(Date.now(), lastTime + 1);
    return new Date(lastTime).toISOString();
  };

  function addRepository(options: RepositoryOptions) {
    const { owner, collaborators = [], labels = [], milestones = [], team, mustSquash = false } = options;
    const id = nextId();
    const path = `${team ? groupOf(id) : owner.login}/repo${id}`;
    const directory = join(root, `${path}.git`);
    mkdirSync(directory, { recursive: true });
    git(directory, "init", "--bare", "--template=", "--initial-branch=main");
    const repository: Repository = {
      id,
      path,
      directory,
      writers: [owner, ...collaborators].map(({ login }) => login),
      labels: [...labels],
      milestones: milestones.map((title) => ({ id: nextId(), title })),
      teams: team ? [team] : [],
      mustSquash,
      protections: new Map(),
      checks: [],
      pulls: [],
    };
    repositories.push(repository);
    return repository;
  }

  function tipsOf({ frozen, repository, source, targetBranch, sourceBranch }: Pull): { base: string; head: string } {
    const [base = "", head = ""] = [tipOf(repository.directory, targetBranch), tipOf(source.directory, sourceBranch)];
    return frozen ?? { base, head };
  }

  function changesAt({ directory }: Repository, base: string, head: string, source = directory): Changes {
    const key = `${directory} ${base} ${head}`;
    if (!changes.has(key) && source !== directory) git(directory, "fetch", source, head);
    if (!changes.has(key)) changes.set(key, changesBetween(directory, base, head));
    return changes.get(key) as Changes;
  }

  function changesOf(pull: Pull): Changes {
    const { base, head } = tipsOf(pull);
    return changesAt(pull.repository, base, head, pull.source.directory);
  }

  /** The merged tree, or nothing if there are conflicts. */
  function treeOf(pull: Pull): string | undefined {
    changesOf(pull);
    const { base, head } = tipsOf(pull);
    if (!trees.has(base + head)) trees.set(base + head, mergedTree(pull.repository.directory, base, head));
    return trees.get(base + head);
  }

  function noteHead(pull: Pull): void {
    const [{ head: sha }, last] = [tipsOf(pull), pull.heads.at(-1)];
    if (!sha || sha === last?.sha) return;
    pull.heads.push({ sha, at: now(), wasForced: Boolean(last && !isAncestor(pull.source.directory, last.sha, sha)) });
  }

  function close(pull: Pull): void {
    Object.assign(pull, { frozen: tipsOf(pull), state: "closed" });
  }

  return {
    root,
    now,
    treeOf,
    noteHead,
    close,
    note: (author: string, body: string): Note => ({ id: nextId(), author, body, at: now() }),
    users,
    repositories,
    pushes,
    nextId,
    addRepository,
    tipsOf,
    changesAt,
    changesOf,
    user: (login: string) => users.find((user) => user.login.toLowerCase() === login.toLowerCase()),
    repository: (key: string) => repositories.find(({ id, path }) => path === key.toLowerCase() || `${id}` === key),
    openPulls: () => repositories.flatMap(({ pulls }) => pulls).filter(({ state }) => state === "open"),

    addUser(name: string): User {
      const id = nextId();
      const token = tokenPrefix + randomBytes(18).toString("hex");
      users.push({ id, login: `${name}${id}`, email: `${name}${id}@example.test`, token });
      return users[users.length - 1];
    },

    addPull(
      fields: Pick<Pull, "repository" | "source" | "sourceBranch" | "targetBranch" | "title" | "author"> &
        Partial<Pull>,
    ): Pull {
      const pull: Pull = {
        ...{ id: nextId(), number: fields.repository.pulls.length + 1, state: "open", draft: false, description: "" },
        ...{ assignees: [], reviewers: [], teams: [], labels: [], milestone: "", removeSourceBranch: false },
        ...{
          comments: [],
          inline: [],
          reviews: [],
          resolvedThreads: [],
          heads: [],
          isQueued: false,
          squash: false,
          updatedAt: new Date().toISOString(),
        },
        sourceProject: fields.source.path,
        ...fields,
      };
      fields.repository.pulls.push(pull);
      noteHead(pull);
      return pull;
    },

    duplicateOf(repository: Repository, source: Repository, sourceBranch: string, targetBranch: string) {
      return repository.pulls.find(
        (pull) =>
          pull.state === "open" &&
          pull.source === source &&
          pull.sourceBranch === sourceBranch &&
          pull.targetBranch === targetBranch,
      );
    },

    /** As on GitHub, this closes the pull requests from the branch and into it. */
    deleteBranch(repository: Repository, branch: string): void {
      for (const pull of repository.pulls.filter(({ state }) => state === "open")) {
        if (pull.targetBranch === branch || (pull.source === repository && pull.sourceBranch === branch)) close(pull);
      }
      git(repository.directory, "update-ref", "-d", `refs/heads/${branch}`);
    },

    /** Returns the target's new tip, or nothing if there are conflicts. A rebase that is no fast-forward squashes. */
    merge(pull: Pull, method: MergeMethod = "merge"): string | undefined {
      const tree = treeOf(pull);
      if (!tree) return undefined;
      const { base, head } = tipsOf(pull);
      const { directory } = pull.repository;
      const parents = method === "merge" ? ["-p", base, "-p", head] : ["-p", base];
      const sha =
        method === "rebase" && isAncestor(directory, base, head)
          ? head
          : git(directory, "commit-tree", tree, ...parents, "-m", `Merge ${pull.number}`).trim();
      git(directory, "update-ref", `refs/heads/${pull.targetBranch}`, sha);
      Object.assign(pull, { state: "merged", isQueued: false, frozen: { base, head } });
      return sha;
    },
  };
}
