import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../../domain/failure.ts";
import type { Repository } from "../../git/repository.ts";
import { writeNote } from "../../system/files.ts";
import type { Context } from "../context.ts";
import { newBranchSlot } from "../journal/snapshot.ts";
import type { Move } from "../move/move.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { recallSnapshot, workOf } from "../snapshot/work.ts";

/** Format 1 is the same, but knows neither `startedOn` nor a move. */
export const UNDO_FORMAT = 2;

interface Tip {
  /** Where the run left the branch. */
  tip: string;
  isPushed?: boolean;
}

/** A run that added commits. */
export interface CommitUndoPoint extends Tip {
  branch: string | null;
  parent: string | null;
  /** It concluded a merge, a cherry-pick, a revert or a step of a rebase. */
  isMerge: boolean;
  /** git's raw diff of what was staged before the run. Absent if that is exactly what `tip` changed. */
  rawBefore?: string;
  /** What the run set out to commit, if that was something else. */
  rawCommitted?: string;
  /** The paths that were only intended to be added before the run. */
  intended?: string[];
  /** If the run created `branch`, the one that it left. Null is a detached HEAD. */
  startedOn?: string | null;
}

/** A rewrite, an amend or a sync. */
export interface MoveUndoPoint extends Tip {
  move: Move;
}

/** What `undo` needs to know about the last run that changed a work tree's branch. */
export type UndoPoint = CommitUndoPoint | MoveUndoPoint;

export const undoPointPath = ({ gitDir }: Repository): string => join(gitDir, "smart-commit-undo.json");

/** `isWhole` says that `tip` holds the snapshot and nothing else. */
export function saveUndoPoint(ctx: Context, snapshot: Snapshot, tip: string, isWhole: boolean): void {
  const startedOn = ctx.session.recall(newBranchSlot(snapshot.repo))?.from;
  const { repo, raw } = snapshot;
  const { branch, head, intended, rawBefore = recallSnapshot(ctx, repo, 1).raw } = workOf(ctx, repo);
  const point: CommitUndoPoint = { branch, parent: head, tip, isMerge: snapshot.operation !== null, startedOn };
  if (intended?.length) point.intended = intended;
  if (raw !== rawBefore) point.rawCommitted = raw;
  if (raw !== rawBefore || !isWhole || snapshot.head !== head) point.rawBefore = rawBefore;
  storeUndoPoint(repo, point);
}

// The run's real work has landed, so a missing or damaged file must not fail it. `undo` reports the damage.
export function storeUndoPoint(repo: Repository, point: UndoPoint): void {
  ifPossible(() => writeNote(undoPointPath(repo), UNDO_FORMAT, point));
}

export function forgetUndoPoint(repo: Repository): void {
  ifPossible(() => rmSync(undoPointPath(repo)));
}

/** A clone that tracks only some branches keeps no other sign of the push. */
export function markPushed(repo: Repository, sha: string): void {
  ifPossible(() => {
    const point: UndoPoint = JSON.parse(readFileSync(undoPointPath(repo), "utf8"));
    if (point.tip === sha) storeUndoPoint(repo, { ...point, isPushed: true });
  });
}
