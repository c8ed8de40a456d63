import { defineCommand } from "../../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS } from "../../shared-flags.ts";
import { OPTIONAL_URL, TEXT_FLAGS } from "../flags.ts";

export const updatePullRequest = defineCommand({
  description: "Edit a pull request; with no flag, rewrite its title and description",
  defaultFormat: "text",
  flags: {
    ...OPTIONAL_URL,
    ...TEXT_FLAGS,
    "target-branch": { type: "string", valueHint: "branch", description: "Merge into this branch" },
    ready: { type: "boolean", excludes: ["draft"], description: "Mark it ready for review" },
    draft: { type: "boolean", description: "Mark it as a draft" },
    ...DRY_RUN,
    ...FORGE_FLAGS,
  },
});
