import type { Repository } from "../../git/repository.ts";
import type { Context } from "../../steps/context.ts";
import type { PassedRun } from "../../steps/report/pass-history.ts";
import type { BridgeFields } from "./schema.ts";

// Both features are off by default, and then load nothing.

/** Records the stage that the result has reached. Call it after each stage, so that a kill loses none. */
export async function noteHistory(ctx: Context, repo: Repository, result: BridgeFields): Promise<void> {
  if (!ctx.config.passHistory.enabled) return;
  const { recordPass } = await import("../../steps/report/pass-history.ts");
  Object.assign(result.passHistory, await recordPass(ctx, repo, passedRun(result)));
}

export async function noteBranchSummary(ctx: Context, repo: Repository, result: BridgeFields): Promise<void> {
  const run = passedRun(result);
  if (!ctx.config.pullRequestSummary.enabled || !run) return;
  const { writeBranchSummary } = await import("../../steps/report/branch-summary.ts");
  Object.assign(result.pullRequestSummary, await writeBranchSummary(ctx, repo, run));
}

function passedRun(result: BridgeFields): PassedRun | undefined {
  const { reviewDecision, score, reviewSummary, reviewDetails, commits, didPush, pullRequestCreation } = result;
  if (reviewDecision !== "pass") return undefined;
  const review = { score: score as number, summary: reviewSummary ?? "", details: reviewDetails };
  return { review, commits, didPush, pullRequestUrl: pullRequestCreation?.url ?? null };
}
