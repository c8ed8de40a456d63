import { defineCommand } from "../../../engine/command.ts";
import { DISMISS, DRY_RUN, FORGE_FLAGS } from "../../shared-flags.ts";
import { OPTIONAL_URL } from "../flags.ts";

export const addressPullRequest = defineCommand({
  description: "Fix what reviewers and checks found, push, then post the replies",
  defaultFormat: "text",
  flags: { ...OPTIONAL_URL, ...DISMISS, ...DRY_RUN, ...FORGE_FLAGS },
});
