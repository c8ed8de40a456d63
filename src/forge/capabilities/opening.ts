import type { PullRequest, PullRequestRef } from "./common.ts";

export interface Attributes {
  assignees: string[];
  /** Logins, and teams as `org/team`. */
  reviewers: string[];
  labels: string[];
  milestone: string;
}

/** Where a pull request comes from and where it goes. */
export interface Route {
  sourceProject: string;
  sourceBranch: string;
  project: string;
  targetBranch: string;
}

export interface NewPullRequest extends Route {
  title: string;
  description: string;
  /** Text that the user typed may notify the people it names. A model's text notifies nobody. */
  typedByUser: boolean;
  draft: boolean;
  removeSourceBranch: boolean;
  attributes: Attributes;
}

export interface Opening {
  /** An empty `targetBranch` matches any. */
  findOpen(route: Route): Promise<PullRequest | undefined>;
  create(request: NewPullRequest): Promise<PullRequest>;
  /** Sets what `create` could not, and is safe to repeat. Returns what the forge then holds, and its refusals. */
  applyAttributes(pull: PullRequestRef, attributes: Attributes): Promise<{ held: Attributes; refusals: string[] }>;
}
