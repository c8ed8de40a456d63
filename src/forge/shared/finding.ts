import type { BranchFilter, PullRequest } from "../types.ts";

/** Forges ignore a filter that they do not know, and cannot leave out forks' branches, so lists are filtered again. */
export function matching(pulls: PullRequest[], { sourceBranch, targetBranch }: BranchFilter): PullRequest[] {
  return pulls.filter(
    (pull) =>
      (!sourceBranch || (pull.sourceBranch === sourceBranch && !pull.fromFork)) &&
      (!targetBranch || pull.targetBranch === targetBranch),
  );
}

export function openOrNewest(pulls: PullRequest[]): PullRequest | undefined {
  return pulls.find(({ state }) => state === "open") ?? pulls.toSorted((a, b) => b.number - a.number)[0];
}
