import type { PathStates } from "../../domain/diff/entries.ts";
import type { RewritePlan } from "../../domain/rewrite/plan.ts";
import type { Hooks } from "../../git/hooks.ts";
import type { Repository } from "../../git/repository.ts";
import type { SplitMode } from "../commit/plan.ts";
import type { Context } from "../context.ts";
import type { HistoryRecord, UncommittedWork } from "../journal/rewrite.ts";
import type { Range } from "./range.ts";

/** What stays the same through one run of `rewrite`. */
export interface Job {
  ctx: Context;
  repo: Repository;
  range: Range;
  split: SplitMode;
  /** What the user asked for. */
  request: string | undefined;
  hooks(): Promise<Hooks>;
}

export interface AcceptedPlan {
  /** Starts the key of every step and turn about this state of the uncommitted work. */
  key: string;
  work: UncommittedWork;
  history: HistoryRecord;
  plan: RewritePlan;
  /** The paths that each planned commit sets. */
  steps: PathStates[];
}
