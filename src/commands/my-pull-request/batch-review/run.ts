import { describeFinding } from "../../../domain/review/prompt.ts";
import { joinLines, oneLine, plural } from "../../../domain/text.ts";
import type { Command, Completion } from "../../../engine/command.ts";
import { type BatchOutcome, MY_PULL_REQUESTS } from "../../../steps/journal/pull-request.ts";
import { optionalRepository } from "../../../steps/pull-request/forge-access.ts";
import { findListedForges } from "../../../steps/pull-request/listing-scope.ts";
import { listMyPullRequests } from "../../../steps/pull-request/my-pull-requests.ts";
import { loadPullRequestRules } from "../../../steps/pull-request/review.ts";
import { describeActions } from "../../pull-request/verdict.ts";
import type { batchReview } from "../definition.ts";
import { Batch } from "./batch.ts";
import type { BatchFields } from "./schema.ts";

const STATUSES = ["passed", "not_passed", "error", "skipped"] as const;

export const command: Command<typeof batchReview, BatchFields> = {
  blank: () => ({ scope: null, kinds: [], totalListed: 0, outcomes: [], cancelledRemaining: false, dryRun: false }),
  async run(ctx, _flags, report) {
    const { listScope, batchReviewKinds } = ctx.config.myPullRequest;
    report({ scope: listScope, kinds: batchReviewKinds, dryRun: ctx.isDryRun });
    // The repository matters only as the start of a relative skill path.
    const repo = ctx.config.review.skill.path ? await optionalRepository(ctx) : undefined;
    const rules = await loadPullRequestRules(ctx, repo?.root ?? ctx.repoPaths[0] ?? ctx.cwd, false);
    const forges = await findListedForges(ctx, listScope);
    const pulls = await ctx.session.read(MY_PULL_REQUESTS, () => listMyPullRequests(ctx, forges, batchReviewKinds));
    report({ totalListed: pulls.length });

    const batch = new Batch(ctx, pulls, forges, rules);
    await batch.advance().finally(() => report({ outcomes: batch.outcomes }));
    report({ cancelledRemaining: batch.stoppedBy !== undefined });
    const { stoppedBy } = batch;
    if (stoppedBy && stoppedBy.kind !== "rate-limit") throw stoppedBy;
    if (stoppedBy) ctx.warn(`The batch stopped, and a resume goes on with it. ${stoppedBy.message} ${stoppedBy.hint}`);
    ctx.turns.pauseIfWaiting();
    return summarize(batch.outcomes);
  },
  text: ({ error, summary, outcomes, dryRun }) =>
    joinLines(!error && summary, ...outcomes.map((outcome) => describeOutcome(outcome, dryRun))),
  stateFile: {
    name: "batch-review-state.json",
    content: ({ totalListed, outcomes }) => ({
      version: 1,
      totalListed,
      completedUrls: outcomes.filter(({ errorMessage }) => !errorMessage).map(({ url }) => url),
      outcomes,
    }),
  },
};

function summarize(outcomes: BatchOutcome[]): Completion {
  const count = (wanted: BatchOutcome["status"]): number => outcomes.filter(({ status }) => status === wanted).length;
  const counts = STATUSES.filter(count).map((status) => `${count(status)} ${status.replace("_", " ")}`);
  const again = count("error") > 0 ? " A resume tries the failed ones again." : "";
  return {
    status: "ok",
    summary: `${plural(outcomes.length, "pull request")}${counts.length > 0 ? `: ${counts.join(", ")}` : " to review"}.${again}`,
    exitCode: count("error") > 0 ? 4 : count("not_passed") > 0 ? 2 : undefined,
  };
}

function describeOutcome(outcome: BatchOutcome, dryRun: boolean): string {
  const { status, score, title, url, reviewDetails, errorMessage } = outcome;
  const lines = [
    url,
    errorMessage,
    ...reviewDetails.map(describeFinding),
    score !== null && describeActions(outcome, dryRun),
  ];
  return joinLines(
    `\n${status.replace("_", " ")}${score === null ? "" : ` ${score}/10`}: ${oneLine(title)}`,
    ...lines.map((line) => line && `  ${line}`),
  );
}
