import { defineCommand, type FlagsOf } from "../../engine/command.ts";
import {
  COMMIT_MESSAGE,
  DRY_RUN,
  MESSAGE_REQUEST,
  NEW_BRANCH,
  REPEATED_REPO,
  SELECTION,
  SIGN_OFF,
  SPLIT,
} from "../shared-flags.ts";

export const commit = defineCommand({
  description: "Make one or several clean commits, with no review and no push",
  flags: {
    ...REPEATED_REPO,
    ...SPLIT,
    amend: {
      type: "boolean",
      excludes: ["split", "branch"],
      description: "Fold the change into the last commit; --commit-message rewords it",
    },
    ...COMMIT_MESSAGE,
    ...SIGN_OFF,
    ...SELECTION,
    ...NEW_BRANCH,
    ...MESSAGE_REQUEST,
    verbatim: {
      type: "string",
      valueHint: "text",
      excludes: ["message", "commit-message"],
      description: "Make one commit with exactly this conventional message",
    },
    exclude: { type: "string", valueHint: "glob", repeats: true, description: "Neither show nor commit these files" },
    "keep-snapshot": { type: "boolean", description: "Leave out whatever is staged after the first call" },
    ...DRY_RUN,
  },
});

export type CommitFlags = FlagsOf<typeof commit>;
