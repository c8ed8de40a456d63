import type { Command } from "../../engine/command.ts";
import { snapshotOptions } from "../../steps/snapshot/take.ts";
import { runJob } from "../pipeline/job.ts";
import { PIPELINE_OUTPUT } from "../pipeline/result.ts";
import type { PipelineFields } from "../pipeline/schema.ts";
import { shipChange } from "../pipeline/ship.ts";
import type { ship } from "./definition.ts";

export const command: Command<typeof ship, PipelineFields> = {
  ...PIPELINE_OUTPUT,
  run: (ctx, flags, report) =>
    runJob(ctx, flags, report, (job) =>
      shipChange(job, {
        take: snapshotOptions(ctx, flags),
        branch: flags.branch,
        split: flags.split ?? "auto",
        request: flags.message,
        pushes: !flags["no-push"],
        toTrunk: flags["to-trunk"],
        force: flags["force-with-lease"] ? "requested" : "own-rewrites",
        opensPullRequest: !flags["no-pull-request"],
        isDraft: flags.draft,
      }),
    ),
};
