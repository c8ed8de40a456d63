import { configError, Failure } from "../../domain/failure.ts";
import type { Command } from "../../engine/command.ts";
import { runJob } from "../pipeline/job.ts";
import {
  describePush,
  nameUncommitted,
  type Pushed,
  planPublishing,
  pushReviewed,
  startingPoint,
} from "../pipeline/publish.ts";
import { PIPELINE_OUTPUT } from "../pipeline/result.ts";
import type { PipelineFields } from "../pipeline/schema.ts";
import type { push } from "./definition.ts";

export const command: Command<typeof push, PipelineFields> = {
  ...PIPELINE_OUTPUT,
  run: (ctx, flags, report) =>
    runJob(ctx, flags, report, async (job) => {
      const { branch, head } = startingPoint(job);
      if (!branch)
        throw configError(
          "HEAD is detached, so there is no branch to push.",
          `Put the work on a branch and publish it with ${ctx.spell("ship")}.`,
        );
      if (!head)
        throw new Failure("NO_CHANGES", `${branch} has no commit yet.`, "Commit the work, then run this again.");
      const force = flags["force-with-lease"] ? "requested" : "own-rewrites";
      const publishing = await planPublishing(
        { ...job, repo: { ...job.repo, branch } },
        { toTrunk: flags["to-trunk"], force, opensPullRequest: false },
      );
      const { destination, skipReason } = await publishing.route.finalPlan();
      if (!destination)
        throw configError(`Cannot push: ${skipReason}.`, "Add the remote with git remote add, then run this again.");
      if (skipReason)
        throw configError(
          `${skipReason}.`,
          `Do that only if the user wants it. To open a pull request instead, run: ${ctx.spell("ship")}`,
        );

      nameUncommitted(job);
      const pushed = (await pushReviewed(job, publishing, { branch, sha: head, head })) as Pushed;
      if (!ctx.isDryRun) return { status: "passed", summary: describePush(pushed, false) };
      const review = ctx.turns.isWaiting ? "review and push" : "push";
      return {
        status: "ready",
        summary: pushed.addsCommits
          ? `Would ${review} to ${destination.remote}/${destination.branch}.`
          : describePush(pushed, false),
      };
    }),
};
