import type { Finding } from "../../domain/review/answer.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import type { Position } from "../../git/repository.ts";
import { type EffectSlot, effectSlot, slot } from "../../session/slot.ts";
import { keyedSlot, repositorySlot } from "./scopes.ts";

/** What a decided round of review covered. */
export interface Coverage {
  /** The change, as a raw diff from `base`. Both are absent where that is just the snapshot of this number. */
  base?: string;
  raw?: string;
  snapshotNumber?: number;
  unreadPaths: string[];
  findings: Finding[];
}

/** What a round of review has to show, given the receipts that there were when it began. All are raw diffs. */
export interface RoundPlan {
  /** The snapshot's files with no receipt. Absent if all of it is shown. */
  snapshotRaw?: string;
  /** The commits' files with no receipt. */
  commitsRaw: string;
  /** The net change of the commits and the snapshot together, where there are commits. */
  net?: { base: string; raw: string };
  commits: string[];
  score?: number;
  partialScore?: number;
}

interface Dismissal extends Finding {
  reason: string;
  /** The key of the round that found it. */
  round: string;
}

/** The commits that `review` was given, or found on the branch. */
export interface ReviewedRange {
  base: string;
  raw: string;
  /** Where HEAD was, and what was uncommitted. Absent if the commits are another branch's, where no fix made here counts. */
  checkout?: Position & { raw: string };
  round: number;
}

export const reviewRulesSlot = repositorySlot<ReviewRules>("review-rules");
/** The paths in each part of a review. */
export const partsSlot = keyedSlot<string[][]>(":parts");
export const coverageSlot = keyedSlot<Coverage>(":covered");
/** The blocked review that this one follows, and whether it can show just the fix. */
export const earlierReviewSlot = keyedSlot<Coverage | null>(":earlier");
export const isFixSlot = keyedSlot<boolean>(":is-fix");
export const roundPlanSlot = keyedSlot<RoundPlan>(":round");
/** The files of the latest round's commits, which a pull request's task in the same pause need not show again. */
export const COMMITS_UNDER_REVIEW = slot<{ subject: string; gitPaths: string[] }>("commits-under-review");
/** The round whose findings wait for a fix or a dismissal. */
export const blockedRoundSlot = repositorySlot<{ key: string; findings: Finding[] } | null>("blocked-round");
export const dismissalsSlot = repositorySlot<Dismissal[]>("dismissals");
export const dismissalEffect = ({ round, number }: Dismissal): EffectSlot<true> =>
  effectSlot(`${round}:dismissed-${number}`);
export const rangeSlot = repositorySlot<ReviewedRange>("range");
export const receiptsEffect = (name: string): EffectSlot<true> => effectSlot(`receipts:${name}`);
/** Receipts that no store would take. They count for this session only. */
export const unstoredReceiptsSlot = repositorySlot<string>("receipts");
/** Tells a round that is decided anew, as after a dismissal, from one that is only replayed. */
export const roundOutcomeSlot = keyedSlot<string>(":outcome");
export const summarizedSlot = keyedSlot<string[]>(":summarized");
