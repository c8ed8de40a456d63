import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import {
  newBranchEffect,
  newBranchSlot,
  type SnapshotRecord,
  snapshotSlot,
  type Work,
  workSlot,
} from "../journal/snapshot.ts";

export function workOf(ctx: Context, repo: Repository): Work {
  return ctx.session.recall(workSlot(repo)) as Work;
}

export function recallSnapshot(ctx: Context, repo: Repository, number: number): SnapshotRecord {
  return ctx.session.recall(snapshotSlot(repo, number)) as SnapshotRecord;
}

/** The next resume takes the change afresh, and reviews only the fix. */
export function awaitFix(ctx: Context, { repo, number }: { repo: Repository; number: number }): void {
  ctx.session.record(workSlot(repo), { ...workOf(ctx, repo), blocked: number });
}

/** The branch that HEAD should be on: the one that the session began on, until it has made its own. */
export function expectedBranch(ctx: Context, repo: Repository, first: string | null): string | null {
  const own = ctx.session.recall(newBranchSlot(repo))?.name;
  return own !== undefined && (repo.branch === own || ctx.session.recall(newBranchEffect(repo))) ? own : first;
}

/** How a hint asks for a fix, which counts only if it is staged where the user does their own staging. */
export function fixWording(ctx: Context, repo: Repository, what: string): string {
  return ctx.session.recall(workSlot(repo))?.autoStages === false ? `Fix ${what}, stage the fix` : `Fix ${what}`;
}
