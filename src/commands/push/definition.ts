import { defineCommand } from "../../engine/command.ts";
import { DISMISS, DRY_RUN, PUBLISHING } from "../shared-flags.ts";

export const push = defineCommand({
  description: "Push the branch, after a review of whatever has had none",
  flags: { ...PUBLISHING, ...DISMISS, ...DRY_RUN },
  defaultFormat: "text",
});
