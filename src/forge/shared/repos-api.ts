import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import type {
  Account,
  Attributes,
  Comment,
  Commit,
  Project,
  PullRequest,
  PullRequestRef,
  Reviewing,
  Route,
} from "../types.ts";

// Gitea's API is modelled on GitHub's. This file holds the part where the two agree.

export const User = z.nullish(z.object({ login: z.string() }));
export const RepositoryName = z.object({ full_name: z.string() });

const Repository = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  parent: z.nullish(RepositoryName),
});

const Side = z.object({
  ref: z.string(),
  label: z.nullish(z.string()),
  sha: z.string(),
  repo: z.nullish(RepositoryName),
});

export const Pull = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.nullish(z.string()),
  state: z.string(),
  draft: z.optional(z.boolean()),
  merged_at: z.nullish(z.string()),
  mergeable: z.nullish(z.boolean()),
  changed_files: z.nullish(z.number()),
  updated_at: z.string(),
  user: User,
  head: Side,
  base: z.extend(Side, { repo: RepositoryName }),
  assignees: z.nullish(z.array(User)),
  node_id: z.optional(z.string()),
  requested_reviewers: z.nullish(z.array(User)),
  requested_teams: z.nullish(z.array(z.object({ slug: z.string() }))),
  requested_reviewers_teams: z.nullish(z.array(z.object({ name: z.string() }))),
  labels: z.nullish(z.array(z.object({ name: z.string() }))),
  milestone: z.nullish(z.object({ title: z.string() })),
});

export type Pull = z.infer<typeof Pull>;

export const Reviews = z.array(
  z.object({
    id: z.number(),
    user: User,
    state: z.string(),
    commit_id: z.nullish(z.string()),
    body: z.nullish(z.string()),
    submitted_at: z.nullish(z.string()),
    dismissed: z.optional(z.boolean()),
    official: z.optional(z.boolean()),
    comments_count: z.optional(z.number()),
  }),
);

export const Comments = z.array(z.object({ id: z.number(), body: z.nullish(z.string()), user: User }));

const Signature = z.object({ name: z.string(), email: z.string(), date: z.string() });

export const Commits = z.array(
  z.object({
    sha: z.string(),
    html_url: z.string(),
    commit: z.object({ message: z.string(), author: Signature, committer: Signature }),
    author: z.nullish(z.object({ login: z.optional(z.string()) })),
    parents: z.nullish(z.array(z.unknown())),
  }),
);

export function repoPath(project: string): string {
  return `/repos/${encodePath(project)}`;
}

export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

export function pullPath({ project, number }: PullRequestRef): string {
  return `${repoPath(project)}/pulls/${number}`;
}

export function issuePath({ project, number }: PullRequestRef): string {
  return `${repoPath(project)}/issues/${number}`;
}

export function ownerOf(project: string): string {
  return project.slice(0, project.indexOf("/"));
}

export function toPullRequest(pull: Pull): PullRequest {
  const project = pull.base.repo.full_name;
  return {
    project,
    number: pull.number,
    url: pull.html_url,
    title: pull.title,
    description: pull.body ?? "",
    author: pull.user?.login ?? "",
    state: pull.merged_at ? "merged" : pull.state === "open" ? "open" : "closed",
    draft: pull.draft ?? false,
    fromFork: pull.head.repo?.full_name !== project,
    // Once the branch is deleted, Gitea keeps its name only in the label.
    sourceBranch: (pull.head.ref.startsWith("refs/pull/") && pull.head.label) || pull.head.ref,
    targetBranch: pull.base.ref,
    headSha: pull.head.sha,
    baseSha: pull.base.sha,
    startSha: pull.base.sha,
    updatedAt: pull.updated_at,
  };
}

export async function heldAttributes(api: Api, ref: PullRequestRef): Promise<Attributes> {
  const pull = await api.get(pullPath(ref), Pull);
  const logins = (users: typeof pull.assignees): string[] => (users ?? []).flatMap((user) => user?.login ?? []);
  const teams = [
    ...(pull.requested_teams ?? []).map((team) => team.slug),
    ...(pull.requested_reviewers_teams ?? []).map((team) => team.name),
  ];
  return {
    assignees: logins(pull.assignees),
    reviewers: [...logins(pull.requested_reviewers), ...teams.map((team) => `${ownerOf(ref.project)}/${team}`)],
    labels: (pull.labels ?? []).map((label) => label.name),
    milestone: pull.milestone?.title ?? "",
  };
}

export function toCommit({ sha, html_url, commit, author, parents }: z.infer<typeof Commits>[number]): Commit {
  return {
    sha,
    url: html_url,
    message: commit.message.trimEnd(),
    authoredAt: commit.author.date,
    author: { name: commit.author.name, email: commit.author.email, login: author?.login },
    isMerge: (parents?.length ?? 0) > 1,
  };
}

export function toComment({ id, body }: z.infer<typeof Comments>[number]): Comment {
  return { id, body: body ?? "" };
}

export async function onlyMine<T extends { user?: z.infer<typeof User> }>(
  items: Promise<T[]>,
  account: Promise<Account>,
): Promise<T[]> {
  const [all, { login }] = await Promise.all([items, account]);
  return all.filter(({ user }) => user?.login === login);
}

export async function readProject(api: Api, path: string): Promise<Project> {
  const repository = await api.get(repoPath(path), Repository);
  return {
    path: repository.full_name,
    defaultBranch: repository.default_branch,
    parent: repository.parent?.full_name ?? null,
  };
}

export function isFrom(pull: Pull, { sourceProject, sourceBranch, targetBranch }: Route): boolean {
  return (
    toPullRequest(pull).sourceBranch === sourceBranch &&
    pull.head.repo?.full_name.toLowerCase() === sourceProject.toLowerCase() &&
    [pull.base.ref, ""].includes(targetBranch)
  );
}

export async function readPull(api: Api, ref: PullRequestRef): Promise<PullRequest> {
  return toPullRequest(await api.get(pullPath(ref), Pull));
}

export function postReview(api: Api, pull: PullRequest, comments: object[], body?: string): Promise<number[]> {
  const review = { commit_id: pull.headSha, event: "COMMENT", body, comments };
  const allRefused = onStatus([422], () => [...comments.keys()]);
  return api.write("POST", `${pullPath(pull)}/reviews`, review).then(() => [], allRefused);
}

export function commonReviewing(
  api: Api,
  account: () => Promise<Account>,
): Pick<Reviewing, "myComments" | "addComment" | "editComment" | "hasApproved"> {
  return {
    myComments: async (ref) =>
      (await onlyMine(api.list(`${issuePath(ref)}/comments`, Comments), account())).map(toComment),
    addComment: (ref, body) => api.write("POST", `${issuePath(ref)}/comments`, { body }),
    editComment: ({ project }, { id, body }) =>
      api.write("PATCH", `${repoPath(project)}/issues/comments/${id}`, { body }),
    async hasApproved(pull) {
      const reviews = await onlyMine(api.list(`${pullPath(pull)}/reviews`, Reviews), account());
      const verdict = reviews.findLast(({ state }) => /APPROVED|CHANGES|DISMISSED/.test(state));
      return verdict?.state === "APPROVED" && !verdict.dismissed && verdict.commit_id === pull.headSha;
    },
  };
}

export function listOrNull<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  return z.pipe(
    z.nullish(z.array(item)),
    z.transform((items) => items ?? []),
  );
}

/** A page that holds its items under `key`. */
export function listUnder<T>(key: string, list: z.ZodMiniType<T[]>): z.ZodMiniType<T[]> {
  return z.pipe(
    z.object({ [key]: list }),
    z.transform((page) => page[key] as T[]),
  );
}
