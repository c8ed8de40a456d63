import { defineCommand } from "../../engine/command.ts";
import { DRY_RUN } from "../shared-flags.ts";

export const sync = defineCommand({
  description: "Catch up with the remote and the target branch, keeping uncommitted work",
  flags: {
    onto: { type: "string", valueHint: "ref", description: "Use this as the target" },
    merge: { type: "boolean", description: "Merge instead of rebasing" },
    ...DRY_RUN,
  },
  defaultFormat: "text",
});
