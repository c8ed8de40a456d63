import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import type { SnapshotRecord, Work } from "../journal/snapshot.ts";
import { snapshotSlot, workSlot } from "../journal/snapshot.ts";

export function workOf(ctx: Context, repo: Repository): Work {
  return ctx.session.recall(workSlot(repo)) as Work;
}

export function recallSnapshot(ctx: Context, repo: Repository, number: number): SnapshotRecord {
  return ctx.session.recall(snapshotSlot(repo, number)) as SnapshotRecord;
}

/** The next resume stages again if this session auto-staged, and reviews only the fix. */
export function awaitFix(ctx: Context, { repo, number }: { repo: Repository; number: number }): void {
  ctx.session.record(workSlot(repo), { ...workOf(ctx, repo), blocked: number });
}
