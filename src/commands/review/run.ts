import { plural } from "../../domain/text.ts";
import type { Command } from "../../engine/command.ts";
import { rangeSlot } from "../../steps/journal/review.ts";
import { rangeRound } from "../../steps/review/range.ts";
import { takeChangeIfAny } from "../pipeline/change.ts";
import { runJob } from "../pipeline/job.ts";
import { PIPELINE_OUTPUT } from "../pipeline/result.ts";
import { decide, reviewChange } from "../pipeline/review.ts";
import type { PipelineFields } from "../pipeline/schema.ts";
import type { review } from "./definition.ts";

export const command: Command<typeof review, PipelineFields> = {
  ...PIPELINE_OUTPUT,
  run: (ctx, flags, report) =>
    runJob(ctx, flags, report, async (job) => {
      const { repo } = job;
      report({ commitMessageSource: "review-only" });
      const isOfCommits = flags.range !== undefined || ctx.session.recall(rangeSlot(repo));
      // Nothing is committed here, so a setting that keeps unstaged work out of commits does not apply.
      const stage = flags.all || flags.paths.length > 0 ? "always" : "if-empty";
      const snapshot = isOfCommits
        ? undefined
        : await takeChangeIfAny(job, { stage, paths: flags.paths, mayBeCommitted: true });
      report({ phase: "review" });
      if (snapshot) await reviewChange(job, { snapshot, isGiven: true });
      else {
        const round = await rangeRound(ctx, repo, flags.range, flags.paths);
        await (await decide(job, round, "Fix the findings, and have only the fix reviewed"))?.keep();
      }
      if (ctx.isDryRun) {
        report({ phase: "preflight" });
        return {
          status: "ready",
          summary: `Ready to review ${snapshot ? plural(snapshot.fileCount, "uncommitted file") : "the commits"}.`,
        };
      }
      ctx.turns.pauseIfWaiting();
      return { status: "passed", summary: "The review passed. Nothing was changed." };
    }),
};
