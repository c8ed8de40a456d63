import { defineCommand } from "../../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS, GIT_FLAGS, TARGET_BRANCH } from "../../shared-flags.ts";

export const createPullRequest = defineCommand({
  description: "Push the current branch and open its pull request",
  flags: {
    title: { type: "string", valueHint: "text", description: "Use this title" },
    description: { type: "string", valueHint: "text", description: "Use this description" },
    ...TARGET_BRANCH,
    ...DRY_RUN,
    ...GIT_FLAGS,
    ...FORGE_FLAGS,
  },
});
