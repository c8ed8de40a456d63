import { defineCommand } from "../../engine/command.ts";
import { defineFlags } from "../../engine/flags.ts";
import { DRY_RUN, FORGE_FLAGS, REPEATED_REPO, settingFlag } from "../shared-flags.ts";

const ROLES = "created,assigned,reviewer";

const LISTING_FLAGS = defineFlags({
  ...REPEATED_REPO,
  ...FORGE_FLAGS,
  "my-pull-request-list-scope": settingFlag("myPullRequest.listScope", "account|workspace"),
  "my-pull-request-list-kinds": settingFlag("myPullRequest.listKinds", ROLES),
  "my-pull-request-batch-review-kinds": settingFlag("myPullRequest.batchReviewKinds", ROLES),
});

export const listPullRequests = defineCommand({
  description: "List the open pull requests that I wrote, am assigned or am asked to review",
  flags: LISTING_FLAGS,
});

export const batchReview = defineCommand({
  description: "Review my open pull requests, ten to a pause",
  flags: { ...LISTING_FLAGS, ...DRY_RUN },
});
