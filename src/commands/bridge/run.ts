import { plural } from "../../domain/text.ts";
import type { Command, Completion, FlagsOf } from "../../engine/command.ts";
import { assertNoPatchUnderway } from "../../steps/commit/series.ts";
import { readSubjectsEarly } from "../../steps/message/writer.ts";
import { skippedReport } from "../../steps/pull-request/prepare.ts";
import type { RoundVerdict } from "../../steps/review/round.ts";
import type { Snapshot } from "../../steps/snapshot/snapshot.ts";
import { snapshotOptions } from "../../steps/snapshot/take.ts";
import { leaveStaged } from "../../steps/snapshot/user-index.ts";
import { commitChange, offerCommits, takeChange } from "../pipeline/change.ts";
import { type Job, runJob } from "../pipeline/job.ts";
import { describePush, findEarlierCommits, planPublishing, pushReviewed } from "../pipeline/publish.ts";
import { PIPELINE_OUTPUT } from "../pipeline/result.ts";
import { reviewChange } from "../pipeline/review.ts";
import type { PipelineFields } from "../pipeline/schema.ts";
import type { bridge } from "./definition.ts";

export const command: Command<typeof bridge, PipelineFields> = {
  ...PIPELINE_OUTPUT,
  run: (ctx, flags, report) =>
    runJob(ctx, flags, report, (job) => (flags["review-only"] ? reviewOnly : reviewAndCommit)(job, flags)),
};

type Flags = FlagsOf<typeof bridge>;

async function reviewOnly(job: Job, flags: Flags): Promise<Completion> {
  const snapshot = await takeStaged(job, flags);
  job.report({ phase: "review", commitMessageSource: "review-only" });
  await reviewChange(job, { snapshot, isGiven: true });
  if (job.ctx.isDryRun) return ready(job, snapshot);
  job.ctx.turns.pauseIfWaiting();
  return { status: "passed", summary: "The review passed. Nothing was committed." };
}

async function reviewAndCommit(job: Job, flags: Flags): Promise<Completion> {
  const { ctx, repo } = job;
  const { autoCommit, autoPush } = ctx.config.git;
  const { split = "off" } = flags;
  if (autoCommit) assertNoPatchUnderway(repo);
  job.report({ pullRequestCreation: skippedReport(ctx) });
  const opensPullRequest = ctx.config.pullRequestCreation.autoCreateAfterPush;
  if (!ctx.config.commitMessage.input) readSubjectsEarly(ctx, repo);
  const publishing = autoCommit && autoPush ? await planPublishing(job, { opensPullRequest }) : undefined;
  const snapshot = await takeStaged(job, flags);
  const { branch, head } = snapshot;
  const change = { head, snapshot, maySplit: split !== "off" };
  const earlier = await findEarlierCommits(job, publishing, head, snapshot);
  const offered = await offerCommits(job, snapshot, split);
  const verdict = await reviewChange(job, { snapshot, offered, commits: earlier, isGiven: true });
  if (ctx.isDryRun) return ready(job, snapshot);
  await publishing?.pullRequest?.offer(change);
  ctx.turns.pauseIfWaiting();
  if (!autoCommit) {
    const staging = (await leaveStaged(ctx, snapshot)) ? " Every change is now staged, for a commit by hand." : "";
    return { status: "passed", summary: `The review passed. Nothing was committed.${staging}` };
  }

  const sha = await commitChange(job, snapshot, offered, verdict as RoundVerdict);
  const reviewed = { commits: verdict?.commits ?? [], skipsNothing: !offered.plan?.skipped?.length };
  const pushed = publishing && (await pushReviewed(job, publishing, { branch, sha, head, reviewed }));
  if (!pushed) return { status: "passed", summary: "Reviewed and committed." };
  await publishing.pullRequest?.open({ ...change, destination: pushed.destination, sha });
  return { status: "passed", summary: describePush(pushed, true) };
}

function takeStaged(job: Job, flags: Flags): Promise<Snapshot> {
  const options = snapshotOptions(job.ctx, flags);
  return takeChange(job, job.ctx.isDryRun && options.stage === "if-empty" ? { ...options, stage: "refuse" } : options);
}

function ready({ report }: Job, { fileCount }: Snapshot): Completion {
  report({ phase: "preflight" });
  return { status: "ready", summary: `Ready to review ${plural(fileCount, "staged file")}. Nothing was changed.` };
}
