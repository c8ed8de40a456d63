import type { PullRequest, PullRequestRef } from "./common.ts";

/** `neutral` is skipped, or failed but allowed to: it neither blocks a merge nor counts as passing. */
export type CheckState = "passing" | "failing" | "pending" | "neutral";
export type ChecksState = "passing" | "failing" | "pending" | "none";

/** Where a check's log is. Only the forge that gave it can read it. */
export interface LogRef {
  project: string;
  sha: string;
  job: string;
}

export interface Check {
  name: string;
  state: CheckState;
  /** Set on a pending check that has not reported at all, to say why it is expected. */
  awaited?: "required" | "on-previous-head";
  url?: string;
  /** The check's own short account of its result. */
  summary?: string;
  log?: LogRef;
}

export interface Approval {
  login: string;
  /** The head that was approved, or null if the forge cannot say. */
  sha: string | null;
  /** False for a passer-by, whom a public project lets approve too. */
  counts: boolean;
}

/** Where a pull request stands: all that decides whether it can be merged. Every part is about `pull.headSha`. */
export interface Standing {
  pull: PullRequest;
  /** Null while the forge has not worked it out. */
  hasConflicts: boolean | null;
  checks: Check[];
  approvals: Approval[];
  changesRequestedBy: string[];
  openThreads: number;
  /** Why the forge's own rules forbid a merge now, each as a clause such as "it needs an approving review". */
  blockers: string[];
  /** A merge queue or train on the target branch. */
  queue: "none" | "available" | "joined";
}

/** Is awaited for each chunk, so a slow sink slows the download and nothing piles up. */
export type LogSink = (chunk: Uint8Array) => unknown;
export type LogOutcome = "whole" | "cut" | "unavailable";

export interface ReadingStanding {
  standing(ref: PullRequestRef): Promise<Standing>;
  /** For a listing: one state for each pull request, in order, with fewer requests than `standing`. */
  checksOf(pulls: PullRequestRef[]): Promise<ChecksState[]>;
  streamLog(log: LogRef, sink: LogSink): Promise<LogOutcome>;
}
