import { defineCommand } from "../../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS, GIT_FLAGS, TARGET_BRANCH } from "../../shared-flags.ts";
import { TEXT_FLAGS } from "../flags.ts";

export const createPullRequest = defineCommand({
  description: "Push the current branch and open its pull request",
  flags: {
    ...TEXT_FLAGS,
    ...TARGET_BRANCH,
    ...DRY_RUN,
    ...GIT_FLAGS,
    ...FORGE_FLAGS,
  },
});
