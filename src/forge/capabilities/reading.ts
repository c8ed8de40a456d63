import type { PullRequest, PullRequestRef } from "./common.ts";

export interface PullRequestDiff {
  /** A git-style unified diff of every file that the forge showed. */
  text: string;
  /** Changed files whose content the forge did not show. */
  withheld: string[];
  /** The forge did not even name every changed file. */
  truncated: boolean;
}

export interface Reading {
  read(ref: PullRequestRef): Promise<PullRequest>;
  diff(pull: PullRequest): Promise<PullRequestDiff>;
  /** From an earlier head to `pull.headSha`, or nothing if `sha` is not an ancestor of that. */
  diffSince(pull: PullRequest, sha: string): Promise<PullRequestDiff | undefined>;
}
