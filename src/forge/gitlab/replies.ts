import * as z from "zod/mini";
import { ForgeError, onStatus } from "../error.ts";
import type { DraftMark } from "../shared/drafts.ts";
import type { Attributes, PullRequest, PullRequestRef } from "../types.ts";

export const User = z.object({ id: z.number(), username: z.string() });

export const Me = z.extend(User, {
  email: z.nullish(z.string()),
  commit_email: z.nullish(z.string()),
  public_email: z.nullish(z.string()),
});
export type Me = z.infer<typeof Me>;

export const Project = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  default_branch: z.nullish(z.string()),
  forked_from_project: z.nullish(z.object({ path_with_namespace: z.string() })),
  only_allow_merge_if_pipeline_succeeds: z.nullish(z.boolean()),
  merge_trains_enabled: z.nullish(z.boolean()),
  merge_method: z.nullish(z.string()),
  squash_option: z.nullish(z.string()),
});
export type Project = z.infer<typeof Project>;

export const Pipeline = z.object({
  id: z.number(),
  project_id: z.number(),
  sha: z.string(),
  ref: z.nullish(z.string()),
  status: z.string(),
  web_url: z.string(),
});
export type Pipeline = z.infer<typeof Pipeline>;

export const Approvals = z.object({
  approved_by: z.nullish(z.array(z.object({ user: User, approved_at: z.nullish(z.string()) }))),
});

const Position = z.object({
  base_sha: z.nullish(z.string()),
  head_sha: z.nullish(z.string()),
  new_path: z.nullish(z.string()),
  old_line: z.nullish(z.number()),
  new_line: z.nullish(z.number()),
});
const Note = z.object({
  id: z.number(),
  body: z.string(),
  author: User,
  created_at: z.string(),
  system: z.boolean(),
  resolvable: z.boolean(),
  resolved: z.nullish(z.boolean()),
  position: z.nullish(Position),
});
export type Note = z.infer<typeof Note>;

export const Discussions = z.array(z.object({ id: z.string(), notes: z.array(Note) }));

export function isUnresolved(notes: Note[]): boolean {
  return notes.some(({ resolvable, resolved }) => resolvable && !resolved);
}

export const DRAFT: DraftMark = { prefix: "Draft: ", pattern: /^(?:\s*(?:draft:|\[draft\]|\(draft\)))+\s*/i };

export const MergeRequest = z.object({
  iid: z.number(),
  web_url: z.string(),
  references: z.object({ full: z.string() }),
  title: z.string(),
  description: z.nullish(z.string()),
  state: z.string(),
  draft: z.optional(z.boolean()),
  author: z.nullish(User),
  source_project_id: z.nullable(z.number()),
  target_project_id: z.number(),
  source_branch: z.string(),
  target_branch: z.string(),
  updated_at: z.string(),
  sha: z.nullish(z.string()),
  diff_refs: z.nullish(
    z.object({ base_sha: z.nullable(z.string()), start_sha: z.nullable(z.string()), head_sha: z.nullable(z.string()) }),
  ),
  changes_count: z.nullish(z.string()),
  detailed_merge_status: z.optional(z.string()),
  has_conflicts: z.nullish(z.boolean()),
  head_pipeline: z.nullish(Pipeline),
  force_remove_source_branch: z.nullish(z.boolean()),
  squash_on_merge: z.nullish(z.boolean()),
  assignees: z.nullish(z.array(User)),
  reviewers: z.nullish(z.array(User)),
  labels: z.optional(z.array(z.string())),
  milestone: z.nullish(z.object({ title: z.string() })),
});
export type MergeRequest = z.infer<typeof MergeRequest>;

export function projectPath(project: string | number): string {
  return `/projects/${encodeURIComponent(project)}`;
}

export function requestPath({ project, number }: PullRequestRef): string {
  return `${projectPath(project)}/merge_requests/${number}`;
}

export function toPullRequest(request: MergeRequest): PullRequest {
  const { state, diff_refs: refs } = request;
  return {
    project: request.references.full.replace(/!\d+$/, ""),
    number: request.iid,
    url: request.web_url,
    title: request.title,
    description: request.description ?? "",
    author: request.author?.username ?? "",
    state: state === "merged" ? "merged" : state === "closed" ? "closed" : "open",
    draft: request.draft ?? false,
    fromFork: request.source_project_id !== request.target_project_id,
    sourceBranch: request.source_branch,
    targetBranch: request.target_branch,
    headSha: request.sha ?? "",
    baseSha: refs?.base_sha ?? "",
    startSha: refs?.start_sha ?? "",
    updatedAt: request.updated_at,
  };
}

export function toAttributes(request: MergeRequest): Attributes {
  return {
    assignees: (request.assignees ?? []).map((user) => user.username),
    reviewers: (request.reviewers ?? []).map((user) => user.username),
    labels: request.labels ?? [],
    milestone: request.milestone?.title ?? "",
  };
}

/** Here GitLab's 401 is about permission, not about the token. */
export function notAllowedTo(verb: string, { url }: PullRequest): (error: unknown) => never {
  return onStatus([401], () => {
    const message = `GitLab does not allow this account to ${verb} ${url} (HTTP 401).`;
    throw new ForgeError("status", message, "Check the account's role and the project's rules.", 403);
  });
}
