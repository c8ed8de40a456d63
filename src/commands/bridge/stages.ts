import type { Review } from "../../domain/review/answer.ts";
import { passes } from "../../domain/review/findings.ts";
import { once, plural } from "../../domain/text.ts";
import type { Completion } from "../../engine/command.ts";
import type { Destination } from "../../git/push.ts";
import { makeCommits } from "../../steps/commit/make-commits.ts";
import type { CommitPlan, OfferedPlan, SplitMode } from "../../steps/commit/plan.ts";
import { offerCommitPlan } from "../../steps/commit/plan.ts";
import { commitsMade } from "../../steps/commit/series.ts";
import { OUTGOING_CHECKED } from "../../steps/journal/push.ts";
import type { MessageWriter } from "../../steps/message/writer.ts";
import { loadMessageWriter } from "../../steps/message/writer.ts";
import { type PullRequestStage, preparePullRequest, skippedReport } from "../../steps/pull-request/prepare.ts";
import type { PushPlan } from "../../steps/push/destination.ts";
import { planPush } from "../../steps/push/destination.ts";
import { gateCommits } from "../../steps/push/outgoing-secrets.ts";
import { gateOutgoing, pushCommit } from "../../steps/push/push.ts";
import { reviewBlocked } from "../../steps/review/review.ts";
import type { Snapshot } from "../../steps/snapshot/snapshot.ts";
import { takeSnapshot } from "../../steps/snapshot/snapshot.ts";
import { awaitFix, workOf } from "../../steps/snapshot/work.ts";
import type { Job } from "./job.ts";

interface Publishing {
  pushPlan(): Promise<PushPlan>;
  pullRequest?: PullRequestStage;
}

/** Undefined when nothing is to be pushed. */
export async function planPublishing(
  { ctx, repo, report }: Job,
  { isReviewOnly, pushes }: { isReviewOnly: boolean; pushes: boolean },
): Promise<Publishing | undefined> {
  const creation = skippedReport(ctx);
  report({ pullRequestCreation: isReviewOnly ? null : creation });
  if (!pushes) return undefined;
  const pushPlan = once(() => planPush(ctx, repo, repo.branch));
  if (!creation.enabled || ctx.isDryRun) return { pushPlan };
  const pullRequest = await preparePullRequest(ctx, repo, pushPlan, (pullRequestCreation) =>
    report({ pullRequestCreation, ...(pullRequestCreation.status !== "skipped" && { phase: "pull-request" }) }),
  );
  return { pushPlan, pullRequest };
}

export async function takeChange({ ctx, repo, report }: Job, publishing: Publishing | undefined): Promise<Snapshot> {
  const { isDryRun } = ctx;
  const stage = !ctx.config.git.autoStageWhenNothingStaged ? "never" : isDryRun ? "refuse" : "if-empty";
  const snapshot = await takeSnapshot(ctx, repo, { stage, isDryRun });
  report({ summarizedFiles: snapshot.summarizedFiles });
  if (publishing && !ctx.session.recall(OUTGOING_CHECKED)) {
    await gateOutgoing(ctx, repo, await publishing.pushPlan(), snapshot.head);
    ctx.session.record(OUTGOING_CHECKED, true);
  }
  return snapshot;
}

type OfferedCommits = OfferedPlan & { writer: MessageWriter };

/** With no `split`, there is only a review. */
export async function offerCommits(
  { ctx, report }: Job,
  snapshot: Snapshot,
  split: SplitMode | undefined,
): Promise<OfferedCommits | undefined> {
  report(split ? { phase: "commit-message" } : { phase: "review", commitMessageSource: "review-only" });
  if (!split) return undefined;
  const writer = await loadMessageWriter(ctx, snapshot);
  const { plan, labels } = await offerCommitPlan(ctx, snapshot, writer, split);
  if (plan) report({ phase: "review", commitMessage: plan.commits[0]?.message, commitMessageSource: plan.source });
  return { plan, labels, writer };
}

export function readyToReview({ report }: Job, { fileCount }: Snapshot): Completion {
  report({ phase: "preflight" });
  return { status: "ready", summary: `Ready to review ${plural(fileCount, "staged file")}. Nothing was changed.` };
}

export function stopIfBlocked(job: Job, snapshot: Snapshot, review: Review | undefined): void {
  const { ctx, repo, rules } = job;
  if (!review || reportReview(job, review)) return;
  awaitFix(ctx, snapshot);
  const fix = workOf(ctx, repo).autoStages ? "Fix the findings" : "Fix the findings, stage the fix";
  throw reviewBlocked(
    review,
    rules.threshold,
    `${fix}, and have only the fix reviewed: ${ctx.spell("resume", ctx.session.folder())}`,
  );
}

/** Returns whether the review passed. */
function reportReview({ rules, report }: Job, review: Review): boolean {
  const passed = passes(review, rules.threshold);
  const { score, summary: reviewSummary, details: reviewDetails } = review;
  report({ phase: "review", score, reviewSummary, reviewDetails, reviewDecision: passed ? "pass" : "block" });
  return passed;
}

export function reviewedOnly({ ctx, repo }: Job): Completion {
  const { autoStages, isKept } = workOf(ctx, repo);
  const staging = autoStages && isKept ? " Every change was staged for the review, and stays so." : "";
  return { status: "passed", summary: `The review passed. Nothing was committed.${staging}` };
}

/** Returns the last commit. */
export async function commitChange(job: Job, snapshot: Snapshot, { plan, writer }: OfferedCommits): Promise<string> {
  await job.checkpoint();
  job.report({ phase: "commit" });
  await makeCommits(job.ctx, snapshot, plan as CommitPlan, writer);
  await job.checkpoint();
  return commitsMade(job.ctx, job.repo).at(-1)?.sha as string;
}

export async function publishCommits(
  job: Job,
  snapshot: Snapshot,
  sha: string,
  { pullRequest }: Publishing,
): Promise<Destination | null> {
  const { ctx, repo, report } = job;
  report({ phase: "push" });
  const destination = await pushCommit(ctx, repo, {
    branch: snapshot.branch,
    sha,
    gate: (plan) => gatePush(job, plan, sha),
  });
  report(destination ? { didPush: true } : { phase: "commit" });
  if (!destination) return null;
  await pullRequest?.open({ destination, sha, head: snapshot.head, snapshot });
  return destination;
}

/** Hooks can change a commit's content and message after the review, so what they added is checked before it leaves. */
async function gatePush(job: Job, plan: PushPlan, tip: string): Promise<void> {
  const { ctx, repo, rules } = job;
  const made = commitsMade(ctx, repo);
  const { head, mergeHeads } = workOf(ctx, repo);
  const isUntouched = made.every(({ hookChange }) => !hookChange);
  await gateOutgoing(ctx, repo, plan, mergeHeads ? tip : head);
  if (!mergeHeads) await gateCommits(ctx, repo, head ? [tip, "--not", head] : [tip], isUntouched);
  if (isUntouched) return;

  const review = await (await import("../../steps/review/hook-changes.ts")).reviewHookChanges(ctx, repo, made, rules);
  if (!review || passes(review, rules.threshold)) return;
  reportReview(job, review);
  throw reviewBlocked(
    review,
    rules.threshold,
    "What a hook changed is committed but not pushed. Fix it, and start a new run.",
  );
}
