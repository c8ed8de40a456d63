import type { PullRequest } from "./common.ts";

export type MergeMethod = "merge" | "squash" | "rebase";

export interface BranchTip {
  sha: string;
  isProtected: boolean;
}

export interface Retirement {
  /** The pull requests that targeted the branch, and now target what it was merged into. */
  retargeted: PullRequest[];
  /** Why the branch was not deleted. */
  keptBecause?: string;
}

export interface Merging {
  /**
   * Merges `pull.headSha` and no other head, or joins the target's queue or train with it. It never bypasses a
   * protection. With no `method`, the project's own choice holds. `removeSourceBranch` ends with `retireBranch`.
   */
  merge(pull: PullRequest, removeSourceBranch: boolean, method?: MergeMethod): Promise<"merged" | "queued">;
  /** Retargets what is stacked on a merged pull request, then deletes its branch. Safe to repeat. */
  retireBranch(pull: PullRequest): Promise<Retirement>;
  branch(project: string, name: string): Promise<BranchTip | undefined>;
}
