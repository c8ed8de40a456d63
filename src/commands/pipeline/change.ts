import { readRawDiff } from "../../git/diff.ts";
import { makeCommits } from "../../steps/commit/make-commits.ts";
import { type CommitPlan, type OfferedPlan, offerCommitPlan, type SplitMode } from "../../steps/commit/plan.ts";
import { commitsMade } from "../../steps/commit/series.ts";
import { workSlot } from "../../steps/journal/snapshot.ts";
import { loadMessageWriter, type MessageWriter } from "../../steps/message/writer.ts";
import { saveReceipts } from "../../steps/receipts/unreviewed.ts";
import type { RoundVerdict } from "../../steps/review/round.ts";
import { NothingToTake } from "../../steps/snapshot/left-out.ts";
import type { Snapshot } from "../../steps/snapshot/snapshot.ts";
import { withoutExcluded } from "../../steps/snapshot/staging.ts";
import { type SnapshotOptions, takeSnapshot } from "../../steps/snapshot/take.ts";
import type { Job } from "./job.ts";

// The stages from uncommitted work to commits.

export async function takeChange({ ctx, repo, report }: Job, options: SnapshotOptions): Promise<Snapshot> {
  const snapshot = await takeSnapshot(ctx, repo, options);
  report({ summarizedFiles: snapshot.summarizedFiles });
  return snapshot;
}

/** For a command that can do without uncommitted work. Once the session has a snapshot, it needs one. */
export async function takeChangeIfAny(job: Job, options: SnapshotOptions): Promise<Snapshot | undefined> {
  const { ctx, repo } = job;
  try {
    return await takeChange(job, options);
  } catch (error) {
    if (!(error instanceof NothingToTake) || ctx.session.recall(workSlot(repo))) throw error;
    if (error.leftOut) ctx.warn(error.leftOut);
    return undefined;
  }
}

export type OfferedCommits = OfferedPlan & { writer: MessageWriter };

export async function offerCommits(
  { ctx, report }: Job,
  snapshot: Snapshot,
  split: SplitMode,
  request?: string,
): Promise<OfferedCommits> {
  report({ phase: "commit-message" });
  const writer = await loadMessageWriter(ctx, snapshot, { request });
  const { plan, labels } = await offerCommitPlan(ctx, snapshot, writer, split);
  if (plan) report({ phase: "review", commitMessage: plan.commits[0]?.message, commitMessageSource: plan.source });
  return { plan, labels, writer };
}

/** Returns the last commit. */
export async function commitChange(
  job: Job,
  snapshot: Snapshot,
  offered: OfferedCommits,
  { review }: RoundVerdict,
): Promise<string> {
  const { ctx, repo } = job;
  const plan = offered.plan as CommitPlan;
  await job.checkpoint();
  job.report({ phase: "commit" });
  await makeCommits(ctx, snapshot, plan, offered.writer);
  await job.checkpoint();

  const made = commitsMade(ctx, repo);
  const tip = made.at(-1)?.sha as string;
  if (review && (plan.skipped?.length || made.some(({ hasDrift }) => hasDrift))) {
    // The review holds for a part that the plan chose, and through a formatter's white space.
    const edited = new Set(made.flatMap(({ hookChange }) => hookChange?.files ?? []));
    const raw = await readRawDiff(repo, { from: snapshot.base, to: tip });
    await saveReceipts(
      ctx,
      repo,
      tip,
      withoutExcluded(raw, (path) => edited.has(path)),
      review.score,
    );
  }
  return tip;
}
