import type { FileChange, logOf } from "../bare-repository.ts";
import type { Hub, Pull, Repository } from "../hub.ts";
import { checksAt, lacksApprovals, protectionOf } from "../reviews.ts";

const MAX_PATCH_BYTES = 200_000;
const STATUSES: Record<string, string> = { A: "added", D: "removed", R: "renamed", M: "modified" };

export function repositoryShape({ id, path }: Repository): object {
  return { id, full_name: path, default_branch: "main" };
}

export function pullUrl(origin: string, pull: Pull): string {
  return `${origin}/${pull.repository.path}/pull/${pull.number}`;
}

export function pullShape(hub: Hub, origin: string, pull: Pull): object {
  const { base, head } = hub.tipsOf(pull);
  return {
    id: pull.id,
    node_id: `pull:${pull.id}`,
    number: pull.number,
    html_url: pullUrl(origin, pull),
    title: pull.title,
    body: pull.description || null,
    state: pull.state === "open" ? "open" : "closed",
    merged_at: pull.state === "merged" ? pull.updatedAt : null,
    draft: pull.draft,
    updated_at: pull.updatedAt,
    user: { login: pull.author },
    head: { ref: pull.sourceBranch, sha: head, repo: repositoryShape(pull.source) },
    base: { ref: pull.targetBranch, sha: base, repo: repositoryShape(pull.repository) },
    assignees: pull.assignees.map((login) => ({ login })),
    requested_reviewers: pull.reviewers.map((login) => ({ login })),
    requested_teams: pull.teams.map((slug) => ({ slug })),
    labels: pull.labels.map((name) => ({ name })),
    milestone: pull.milestone ? { title: pull.milestone } : null,
  };
}

export function fileShape(file: FileChange): object {
  const hasPatch = file.hunks !== "" && file.hunks.length <= MAX_PATCH_BYTES;
  return {
    sha: file.status === "D" ? file.oldSha : file.newSha,
    filename: file.newPath,
    status: STATUSES[file.status] ?? "changed",
    ...(file.status === "R" && { previous_filename: file.oldPath }),
    ...(hasPatch && { patch: file.hunks.replace(/\n$/, "") }),
  };
}

export function commentShape({ id, author, body }: Pull["comments"][number]): object {
  return { id, body, user: { login: author } };
}

export function commitShape(hub: Hub, webUrl: string, commit: ReturnType<typeof logOf>[number]) {
  const { sha, name, email, message } = commit;
  const login = hub.users.find((user) => user.email === email)?.login;
  return {
    sha,
    html_url: `${webUrl}/commit/${sha}`,
    commit: {
      message,
      author: { name, email, date: commit.authoredAt },
      committer: { name, email, date: commit.committedAt },
    },
    author: login ? { login } : null,
    parents: commit.parents.map((parent) => ({ sha: parent })),
  };
}

export const CONCLUSIONS = { passing: "SUCCESS", failing: "FAILURE", neutral: "SKIPPED", pending: null };

export const REVIEW_STATES = {
  commented: "COMMENTED",
  approved: "APPROVED",
  "changes-requested": "CHANGES_REQUESTED",
  pending: "PENDING",
};

export function mergeStateOf(hub: Hub, pull: Pull): string {
  const { requiredChecks = [], queue } = protectionOf(pull);
  const checks = checksAt(pull.repository, hub.tipsOf(pull).head);
  const isMet = (name: string) => checks.some((check) => check.name === name && /passing|neutral/.test(check.state));
  if (pull.state !== "open") return "UNKNOWN";
  if (!hub.treeOf(pull)) return "DIRTY";
  if (pull.draft) return "DRAFT";
  if (lacksApprovals(pull) || !requiredChecks.every(isMet)) return "BLOCKED";
  return queue || checks.every(({ name }) => isMet(name)) ? "CLEAN" : "UNSTABLE";
}
