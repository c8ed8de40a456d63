import { defineCommand } from "../../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS } from "../../shared-flags.ts";

export const reviewPullRequest = defineCommand({
  description: "Review a pull request, then comment, approve or merge as configured",
  flags: {
    url: { type: "positional", required: true, description: "The pull request's web address" },
    "fixture-pr": {
      type: "string",
      valueHint: "file",
      isPath: true,
      description: "Read it from this file, and post nothing",
    },
    ...DRY_RUN,
    ...FORGE_FLAGS,
  },
});
