import { Failure } from "../../domain/failure.ts";
import type { Review } from "../../domain/review/answer.ts";
import { passes } from "../../domain/review/findings.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { once, plural } from "../../domain/text.ts";
import type { Command, Completion } from "../../engine/command.ts";
import type { Repository } from "../../git/repository.ts";
import { commitPlan } from "../../steps/commit/make-commits.ts";
import { type CommitPlan, offerCommitPlan, type SplitMode } from "../../steps/commit/plan.ts";
import { commitsMade } from "../../steps/commit/series.ts";
import type { Context } from "../../steps/context.ts";
import { loadWording, MESSAGE_LABEL, subjectReader, type Wording } from "../../steps/message/writer.ts";
import { prepareAfterPush, skippedReport } from "../../steps/pull-request/after-push.ts";
import { gateCommits } from "../../steps/push/outgoing-secrets.ts";
import { gateOutgoing, type PushPlan, planPush, pushCommit } from "../../steps/push/push.ts";
import { loadReviewRules, reviewBlocked } from "../../steps/review/review.ts";
import { offerSnapshotReview } from "../../steps/review/snapshot-review.ts";
import { type Snapshot, takeSnapshot } from "../../steps/snapshot/snapshot.ts";
import { awaitFix, workOf } from "../../steps/snapshot/work.ts";
import { madeFields } from "../commit/made.ts";
import { noteBranchSummary, noteHistory } from "./records.ts";
import { blankResult, resultText, stateOf } from "./result.ts";
import type { BridgeFields } from "./schema.ts";

export const command: Command<BridgeFields> = {
  blank: blankResult,
  text: resultText,
  stateFile: { name: "bridge-state.json", content: stateOf },
  async run(ctx, result) {
    result.threshold = ctx.config.review.threshold;
    result.passHistory.enabled = ctx.config.passHistory.enabled;
    result.pullRequestSummary.enabled = ctx.config.pullRequestSummary.enabled;
    if (ctx.turns.hasAnswers) whileWaiting(() => import("../../domain/review/answer.ts"));
    const repo = await ctx.repository();
    result.repositoryPath = repo.root;
    try {
      const completion = await bridge(ctx, repo, result);
      await noteBranchSummary(ctx, repo, result);
      return completion;
    } catch (error) {
      if (error instanceof Failure && error.code === "COMMIT_MESSAGE_REQUIRED") result.commitMessageSource = "missing";
      throw error;
    } finally {
      noteCommits(ctx, repo, result);
      await noteHistory(ctx, repo, result);
    }
  },
};

async function bridge(ctx: Context, repo: Repository, result: BridgeFields): Promise<Completion> {
  const { config, flags, turns } = ctx;
  const [isReviewOnly, isDryRun] = [flags.has("review-only"), flags.has("dry-run")];
  const commits = config.git.autoCommit && !isReviewOnly;
  const pushes = commits && config.git.autoPush;

  await assertCleanText(config.commitMessage.input, MESSAGE_LABEL, ctx.secrets);
  const rules = await loadReviewRules(ctx, repo.root);
  const pushPlan = once(() => planPush(ctx, repo, repo.branch));
  const creation = skippedReport(ctx);
  result.pullRequestCreation = isReviewOnly ? null : creation;
  const opens = pushes && creation.enabled && !isDryRun;
  const pullRequest = opens ? await prepareAfterPush(ctx, repo, pushPlan, creation) : undefined;
  const stage = !config.git.autoStageWhenNothingStaged ? "never" : isDryRun ? "refuse" : "if-empty";
  const subjects = subjectReader(repo, repo.head, config.commitMessage);
  if (!ctx.session.path && !isReviewOnly && !isDryRun && !config.commitMessage.input) whileWaiting(subjects);
  const snapshot = await takeSnapshot(ctx, repo, { stage, isDryRun });
  result.summarizedFiles = snapshot.summarizedFiles;
  if (pushes) {
    await ctx.session.read("outgoing-checked", async () => {
      await gateOutgoing(ctx, repo, await pushPlan(), snapshot.head);
      return true;
    });
  }

  result.phase = isReviewOnly ? "review" : "commit-message";
  const wording = isReviewOnly ? undefined : await loadWording(ctx, snapshot, config.commitMessage, { subjects });
  const split = (flags.text("split") as SplitMode | undefined) ?? "off";
  const { plan, labels } = wording ? await offerCommitPlan(ctx, snapshot, wording, split) : { plan: undefined };
  result.commitMessage = plan?.commits[0]?.message ?? null;
  result.commitMessageSource = isReviewOnly ? "review-only" : (plan?.source ?? null);
  if (plan) result.phase = "review";

  const review = await offerSnapshotReview(ctx, snapshot, rules, labels);
  if (isDryRun) {
    result.phase = "preflight";
    return {
      status: "ready",
      summary: `Ready to review ${plural(snapshot.fileCount, "staged file")}. Nothing was changed.`,
    };
  }
  await snapshot.keepStaged();
  if (review && !noteReview(review, rules, result)) {
    awaitFix(ctx, snapshot);
    const fix = workOf(ctx, repo).autoStages ? "Fix the findings" : "Fix the findings, stage the fix";
    throw reviewBlocked(
      review,
      rules.threshold,
      `${fix}, and have only the fix reviewed: ${ctx.spell("resume", ctx.session.folder())}`,
    );
  }
  await pullRequest?.offer(snapshot);
  turns.pauseIfWaiting();
  if (!commits) {
    const { autoStages, isKept } = workOf(ctx, repo);
    const staging = autoStages && isKept ? " Every change was staged for the review, and stays so." : "";
    return { status: "passed", summary: `The review passed. Nothing was committed.${staging}` };
  }

  await noteHistory(ctx, repo, result);
  result.phase = "commit";
  await commitPlan(ctx, snapshot, plan as CommitPlan, wording as Wording);
  noteCommits(ctx, repo, result);
  if (!pushes) return { status: "passed", summary: "Reviewed and committed." };

  await noteHistory(ctx, repo, result);
  result.phase = "push";
  const gate = (final: PushPlan): Promise<void> => gatePush(ctx, snapshot, final, rules, result);
  const destination = await pushCommit(ctx, repo, { branch: snapshot.branch, sha: result.commitSha as string, gate });
  if (!destination) {
    result.phase = "commit";
    return { status: "passed", summary: "Reviewed and committed." };
  }
  result.didPush = true;
  await pullRequest?.open(snapshot, destination, result.commitSha as string).finally(() => {
    if (creation.status !== "skipped") result.phase = "pull-request";
  });
  return {
    status: "passed",
    summary: `Reviewed, committed and pushed to ${destination.remote}/${destination.branch}.`,
  };
}

/** Begins work that will be needed later at the next wait for git. A failure is met again where it is needed. */
function whileWaiting(work: () => Promise<unknown>): void {
  setImmediate(() => work().catch(() => {}));
}

/** Returns whether the review passed. */
function noteReview(review: Review, { threshold }: ReviewRules, result: BridgeFields): boolean {
  const passed = passes(review, threshold);
  const { score, summary: reviewSummary, details: reviewDetails } = review;
  Object.assign(result, {
    phase: "review",
    score,
    reviewSummary,
    reviewDetails,
    reviewDecision: passed ? "pass" : "block",
  });
  return passed;
}

function noteCommits(ctx: Context, repo: Repository, result: BridgeFields): void {
  Object.assign(result, madeFields(ctx, [repo]));
  result.commitSha = result.commits.at(-1)?.sha ?? null;
  result.commitMessage = result.commits[0]?.message ?? result.commitMessage;
}

/** Hooks can change a commit's content and message after the review, so what they added is checked before it leaves. */
async function gatePush(
  ctx: Context,
  { repo }: Snapshot,
  plan: PushPlan,
  rules: ReviewRules,
  result: BridgeFields,
): Promise<void> {
  const made = commitsMade(ctx, repo);
  const { head, mergeHeads } = workOf(ctx, repo);
  const isUntouched = made.every(({ hookChange }) => !hookChange);
  const tip = result.commitSha as string;
  if (mergeHeads) await gateOutgoing(ctx, repo, plan, tip);
  else {
    await gateOutgoing(ctx, repo, plan, head);
    await gateCommits(ctx, repo, head ? [tip, "--not", head] : [tip], isUntouched);
  }
  if (isUntouched) return;

  const review = await (await import("../../steps/review/hook-changes.ts")).reviewHookChanges(ctx, repo, made, rules);
  if (review && !passes(review, rules.threshold)) {
    noteReview(review, rules, result);
    throw reviewBlocked(
      review,
      rules.threshold,
      "What a hook changed is committed but not pushed. Fix it, and start a new run.",
    );
  }
}
