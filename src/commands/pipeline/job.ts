import { Failure } from "../../domain/failure.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import type { Completion } from "../../engine/command.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context, Report } from "../../steps/context.ts";
import { dismissalsSlot } from "../../steps/journal/review.ts";
import { MESSAGE_LABEL } from "../../steps/message/writer.ts";
import { finishInterruptedMove } from "../../steps/move/finish-move.ts";
import type { PassedRun } from "../../steps/report/pass-history.ts";
import { dismissFindings } from "../../steps/review/dismiss.ts";
import { loadReviewRules } from "../../steps/review/review.ts";
import { madeFields } from "../commit/made.ts";
import { PIPELINE_OUTPUT } from "./result.ts";
import type { PipelineFields } from "./schema.ts";

/** One run from a change towards a pull request. */
export interface Job {
  ctx: Context;
  repo: Repository;
  rules: ReviewRules;
  report: Report<PipelineFields>;
  /** Brings the result's commits and the pass history up to date, so that a kill loses no stage. */
  checkpoint(): Promise<void>;
}

/** Runs the stages, and keeps the pass history and the branch summary. Both are off by default, and then load nothing. */
export async function runJob(
  ctx: Context,
  { dismiss, reason }: { dismiss: string[]; reason?: string },
  reportOut: Report<PipelineFields>,
  stages: (job: Job) => Promise<Completion>,
): Promise<Completion> {
  const { review, passHistory, pullRequestSummary, commitMessage } = ctx.config;
  let result = PIPELINE_OUTPUT.blank();
  const report: Report<PipelineFields> = (fields) => {
    result = { ...result, ...fields };
    reportOut(fields);
  };
  report({
    threshold: review.threshold,
    passHistory: { ...result.passHistory, enabled: passHistory.enabled },
    pullRequestSummary: { ...result.pullRequestSummary, enabled: pullRequestSummary.enabled },
  });
  const repo = await ctx.repository();
  report({ repositoryPath: repo.root });
  await finishInterruptedMove(ctx, repo);

  const checkpoint = async (): Promise<void> => {
    const made = madeFields(ctx, [repo]);
    report({
      ...made,
      commitSha: made.commits.at(-1)?.sha ?? null,
      commitMessage: made.commits[0]?.message ?? result.commitMessage,
    });
    if (!passHistory.enabled) return;
    const { recordPass } = await import("../../steps/report/pass-history.ts");
    report({ passHistory: { enabled: true, ...(await recordPass(ctx, repo, passedRun(result))) } });
  };
  try {
    await assertCleanText(commitMessage.input, MESSAGE_LABEL, ctx.secrets);
    await dismissFindings(ctx, repo, dismiss, reason);
    const dismissals = ctx.session.recall(dismissalsSlot(repo)) ?? [];
    report({ dismissedFindings: dismissals.map(({ round: _, ...finding }) => finding) });
    const completion = await stages({ ctx, repo, rules: await loadReviewRules(ctx, repo.root), report, checkpoint });
    const run = passedRun(result);
    if (pullRequestSummary.enabled && run) {
      const { writeBranchSummary } = await import("../../steps/report/branch-summary.ts");
      report({ pullRequestSummary: { enabled: true, ...(await writeBranchSummary(ctx, repo, run)) } });
    }
    return completion;
  } catch (error) {
    if (error instanceof Failure && error.code === "COMMIT_MESSAGE_REQUIRED")
      report({ commitMessageSource: "missing" });
    throw error;
  } finally {
    await checkpoint();
  }
}

function passedRun(result: PipelineFields): PassedRun | undefined {
  const { reviewDecision, score, reviewSummary, reviewDetails, commits, didPush, pullRequestCreation } = result;
  if (reviewDecision !== "pass") return undefined;
  const review = { score: score as number, summary: reviewSummary ?? "", details: reviewDetails };
  return { review, commits, didPush, pullRequestUrl: pullRequestCreation?.url ?? null };
}
