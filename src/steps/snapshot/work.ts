import type { Operation, Position, Repository } from "../../git/repository.ts";
import type { LeftOut } from "../../git/stage.ts";
import type { Context } from "../context.ts";

export interface SnapshotRecord extends Position {
  number: number;
  raw: string;
  operation: Operation | null;
}

/** What a session knows of a repository from its first run on. */
export interface Work extends Position {
  mergeHeads: string;
  /** What was staged before the first run, for `undo`. Absent where that is the first snapshot itself. */
  rawBefore?: string;
  autoStages: boolean;
  /** The auto-staged content is in the user's index. */
  isKept: boolean;
  leftOut: LeftOut[];
  /** Of an index that held exactly the latest snapshot. */
  checksum?: string;
  /** The number of the snapshot that the last run saw, and of the last one that was blocked. */
  latest: number;
  blocked?: number;
  count: number;
}

export const workKey = ({ root }: Repository): string => `work:${root}`;
export const snapshotKey = ({ root }: Repository, number: number): string => `${root}#${number}`;

export function workOf(ctx: Context, repo: Repository): Work {
  return ctx.session.recall(workKey(repo)) as Work;
}

export function recallSnapshot(ctx: Context, repo: Repository, number: number): SnapshotRecord {
  return ctx.session.recall(snapshotKey(repo, number)) as SnapshotRecord;
}

/** The next resume stages again if this session auto-staged, and reviews only the fix. */
export function awaitFix(ctx: Context, { repo, number }: { repo: Repository; number: number }): void {
  ctx.session.record(workKey(repo), { ...workOf(ctx, repo), blocked: number });
}
