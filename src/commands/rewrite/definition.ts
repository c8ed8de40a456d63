import { defineCommand } from "../../engine/command.ts";
import { DRY_RUN, SPLIT } from "../shared-flags.ts";

export const rewrite = defineCommand({
  description: "Amend, split, squash, reorder and reword a branch's commits by one plan",
  defaultFormat: "text",
  flags: {
    base: { type: "positional", required: false, description: "Last commit to keep; by default the fork point" },
    root: { type: "boolean", excludes: ["base"], description: "Include the repository's first commit" },
    message: { type: "string", valueHint: "text", description: "What the user asked for" },
    split: { ...SPLIT.split, description: "Grain of the changes; off hides commits' diffs" },
    ...DRY_RUN,
  },
});
