import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { configError } from "../../domain/failure.ts";
import type { Repository } from "../../git/repository.ts";
import { writeAtomically } from "../../system/files.ts";
import type { Context } from "../context.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { recallSnapshot, workOf } from "../snapshot/work.ts";

const UNDO_FORMAT = 1;

/** What `undo` needs to know about the last run that committed in a work tree. */
export interface UndoPoint {
  version: number;
  branch: string | null;
  parent: string | null;
  tip: string;
  isMerge: boolean;
  isPushed?: boolean;
  /** git's raw diff of what was staged before the run. Absent if that is exactly what `tip` changed. */
  rawBefore?: string;
  /** What the run set out to commit, if that was something else. */
  rawCommitted?: string;
}

export const undoPointPath = ({ gitDir }: Repository): string => join(gitDir, "smart-commit-undo.json");

/** `isWhole` says that `tip` holds the snapshot and nothing else. */
export function saveUndoPoint(ctx: Context, snapshot: Snapshot, tip: string, isWhole: boolean): void {
  const { repo, raw } = snapshot;
  const { branch, head, mergeHeads, rawBefore = recallSnapshot(ctx, repo, 1).raw } = workOf(ctx, repo);
  const point: UndoPoint = { version: UNDO_FORMAT, branch, parent: head, tip, isMerge: mergeHeads !== "" };
  if (raw !== rawBefore) point.rawCommitted = raw;
  if (raw !== rawBefore || !isWhole || snapshot.head !== head) point.rawBefore = rawBefore;
  writeAtomically(undoPointPath(repo), JSON.stringify(point));
}

export function loadUndoPoint(repo: Repository): UndoPoint | undefined {
  const path = undoPointPath(repo);
  const point = existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as UndoPoint) : undefined;
  if (point && point.version !== UNDO_FORMAT) {
    throw configError(
      `${path} has format ${point.version}, not ${UNDO_FORMAT}.`,
      "Undo with the version that made the commits.",
    );
  }
  return point;
}

/** A clone that tracks only some branches keeps no other sign of the push. */
export function markPushed(repo: Repository, sha: string): void {
  const point = loadUndoPoint(repo);
  if (point?.tip === sha) writeAtomically(undoPointPath(repo), JSON.stringify({ ...point, isPushed: true }));
}
