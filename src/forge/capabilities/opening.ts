import type { InertText } from "../inert.ts";
import type { PullRequest, PullRequestRef } from "./common.ts";

export interface Attributes {
  assignees: string[];
  /** Logins, and teams as `org/team`. */
  reviewers: string[];
  labels: string[];
  /** A title, or else the forge's number for it. */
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
  title: InertText;
  description: InertText;
  draft: boolean;
  removeSourceBranch: boolean;
  attributes: Attributes;
}

/** `sourceBranch` is a branch of the project itself, never of a fork. */
export interface BranchFilter {
  sourceBranch?: string;
  targetBranch?: string;
}

export interface Opening {
  /** An empty `targetBranch` matches any. */
  findOpen(route: Route): Promise<PullRequest | undefined>;
  /** As `findOpen`, but with none open it gives the newest that was merged or closed. */
  findLatest(route: Route): Promise<PullRequest | undefined>;
  listOpen(project: string, filter?: BranchFilter): Promise<PullRequest[]>;
  create(request: NewPullRequest): Promise<PullRequest>;
  /** Sets what `create` could not, and is safe to repeat. Returns what the forge then holds, and its refusals. */
  applyAttributes(pull: PullRequestRef, attributes: Attributes): Promise<{ held: Attributes; refusals: string[] }>;
}
