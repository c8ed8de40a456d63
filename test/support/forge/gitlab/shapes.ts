import type { FileChange } from "../bare-repository.ts";
import type { Hub, Pull, Repository } from "../hub.ts";
import { checksAt, lacksApprovals } from "../reviews.ts";

const MAX_PATCH_BYTES = 200 * 1024;
export const MAX_DIFF_FILES = 1000;

export function userShape(hub: Hub, login: string): object {
  return { id: hub.user(login)?.id, username: login };
}

/** A merge request as lists give it. */
export function requestShape(hub: Hub, origin: string, pull: Pull): object {
  const { repository, number } = pull;
  return {
    id: pull.id,
    iid: number,
    web_url: `${origin}/${repository.path}/-/merge_requests/${number}`,
    references: { short: `!${number}`, full: `${repository.path}!${number}` },
    title: pull.title,
    description: pull.description || null,
    state: pull.state === "open" ? "opened" : pull.state,
    draft: pull.draft,
    author: userShape(hub, pull.author),
    source_project_id: pull.source.id,
    target_project_id: repository.id,
    source_branch: pull.sourceBranch,
    target_branch: pull.targetBranch,
    updated_at: pull.updatedAt,
    sha: hub.tipsOf(pull).head,
    detailed_merge_status: pull.state !== "open" ? "not_open" : pull.draft ? "draft_status" : "mergeable",
    assignees: pull.assignees.map((login) => userShape(hub, login)),
    reviewers: pull.reviewers.map((login) => userShape(hub, login)),
    labels: pull.labels,
    milestone: pull.milestone ? { title: pull.milestone } : null,
    squash_on_merge: repository.mustSquash || pull.squash,
    force_remove_source_branch: pull.removeSourceBranch,
  };
}

export function diffRefs(hub: Hub, pull: Pull): Record<string, string> {
  const { base, head } = hub.tipsOf(pull);
  return { base_sha: hub.changesOf(pull).mergeBase, start_sha: base, head_sha: head };
}

export function wholeRequestShape(hub: Hub, origin: string, pull: Pull): object {
  const count = hub.changesOf(pull).files.length;
  const changes_count = count > MAX_DIFF_FILES ? `${MAX_DIFF_FILES}+` : String(count);
  return {
    ...requestShape(hub, origin, pull),
    diff_refs: diffRefs(hub, pull),
    changes_count,
    detailed_merge_status: mergeStatusOf(hub, pull),
    has_conflicts: pull.state === "open" && !hub.treeOf(pull),
    // After a push, this stays the old head's pipeline until the new head has one.
    head_pipeline: pipelinesOf(origin, pull)[0] ?? null,
  };
}

export function fileShape(file: FileChange): object {
  const tooLarge = file.hunks.length > MAX_PATCH_BYTES;
  const text = file.isBinary ? `Binary files a/${file.oldPath} and b/${file.newPath} differ\n` : file.hunks;
  return {
    old_path: file.oldPath,
    new_path: file.newPath,
    a_mode: file.status === "A" ? "0" : file.oldMode,
    b_mode: file.status === "D" ? "0" : file.newMode,
    new_file: file.status === "A",
    renamed_file: file.status === "R",
    deleted_file: file.status === "D",
    diff: tooLarge ? "" : text,
    too_large: tooLarge,
    collapsed: false,
  };
}

export function pipelineId(sha: string): number {
  return Number.parseInt(sha.slice(0, 10), 16);
}

function pipelineStatus(repository: Repository, sha: string): string {
  const has = (wanted: string): boolean => checksAt(repository, sha).some(({ state }) => state === wanted);
  return has("pending") ? "running" : has("failing") ? "failed" : has("passing") ? "success" : "skipped";
}

/** One for each head that has checks, newest first. */
export function pipelinesOf(origin: string, { heads, repository, sourceBranch }: Pull): object[] {
  return heads
    .filter(({ sha }) => checksAt(repository, sha).length > 0)
    .map(({ sha }) => ({
      ...{ id: pipelineId(sha), project_id: repository.id, sha, ref: sourceBranch },
      status: pipelineStatus(repository, sha),
      web_url: `${origin}/${repository.path}/-/pipelines/${pipelineId(sha)}`,
    }))
    .reverse();
}

export function needsPipeline({ protections }: Repository): boolean {
  return [...protections.values()].some(({ requiredChecks }) => requiredChecks?.length);
}

export function mergeStatusOf(hub: Hub, pull: Pull): string {
  if (pull.state !== "open") return "not_open";
  if (pull.draft) return "draft_status";
  if (!hub.treeOf(pull)) return "conflict";
  if (lacksApprovals(pull)) return "not_approved";
  const status = needsPipeline(pull.repository) ? pipelineStatus(pull.repository, hub.tipsOf(pull).head) : "success";
  return { success: "mergeable", running: "ci_still_running" }[status] ?? "ci_must_pass";
}
