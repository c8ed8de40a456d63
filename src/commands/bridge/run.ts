import type { Command } from "../../engine/command.ts";
import { offerSnapshotReview } from "../../steps/review/snapshot-review.ts";
import type { bridge } from "./definition.ts";
import { runJob } from "./job.ts";
import { BRIDGE_OUTPUT } from "./result.ts";
import type { BridgeFields } from "./schema.ts";
import {
  commitChange,
  offerCommits,
  planPublishing,
  publishCommits,
  readyToReview,
  reviewedOnly,
  stopIfBlocked,
  takeChange,
} from "./stages.ts";

export const command: Command<typeof bridge, BridgeFields> = {
  ...BRIDGE_OUTPUT,
  run: (ctx, flags, report) =>
    runJob(ctx, report, async (job) => {
      const { autoCommit, autoPush } = ctx.config.git;
      const isReviewOnly = flags["review-only"];
      const commits = autoCommit && !isReviewOnly;

      const publishing = await planPublishing(job, { isReviewOnly, pushes: commits && autoPush });
      const snapshot = await takeChange(job, publishing);
      const draft = await offerCommits(job, snapshot, isReviewOnly ? undefined : (flags.split ?? "off"));
      const review = await offerSnapshotReview(ctx, snapshot, job.rules, draft?.labels);
      if (ctx.isDryRun) return readyToReview(job, snapshot);
      await snapshot.keepStaged();
      stopIfBlocked(job, snapshot, review);
      await publishing?.pullRequest?.offer({ head: snapshot.head, snapshot });
      ctx.turns.pauseIfWaiting();
      if (!draft || !commits) return reviewedOnly(job);

      const sha = await commitChange(job, snapshot, draft);
      const destination = publishing && (await publishCommits(job, snapshot, sha, publishing));
      const pushed = destination
        ? `, committed and pushed to ${destination.remote}/${destination.branch}`
        : " and committed";
      return { status: "passed", summary: `Reviewed${pushed}.` };
    }),
};
