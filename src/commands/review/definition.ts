import { defineCommand } from "../../engine/command.ts";
import { DISMISS, DRY_RUN, SELECTION, TARGET_BRANCH } from "../shared-flags.ts";

export const review = defineCommand({
  description: "Review uncommitted work or commits, and change nothing",
  flags: {
    range: { type: "positional", required: false, excludes: ["all"], description: "A..B, A...B or one commit" },
    ...SELECTION,
    ...DISMISS,
    ...TARGET_BRANCH,
    ...DRY_RUN,
  },
  defaultFormat: "text",
});
