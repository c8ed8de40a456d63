import { defineCommand } from "../../engine/command.ts";
import {
  COMMIT_MESSAGE,
  DISMISS,
  DRY_RUN,
  FORGE_FLAGS,
  MESSAGE_REQUEST,
  NEW_BRANCH,
  PUBLISHING,
  SELECTION,
  SIGN_OFF,
  SPLIT,
  TARGET_BRANCH,
} from "../shared-flags.ts";

export const ship = defineCommand({
  description: "Branch, review, commit, push and open a pull request, as needed",
  flags: {
    ...SELECTION,
    ...NEW_BRANCH,
    ...SPLIT,
    ...MESSAGE_REQUEST,
    ...COMMIT_MESSAGE,
    ...SIGN_OFF,
    "no-push": { type: "boolean", onResume: "kept", description: "Stop after the commits" },
    "no-pull-request": { type: "boolean", onResume: "kept", description: "Stop after the push" },
    draft: { type: "boolean", description: "Open the pull request as a draft" },
    ...TARGET_BRANCH,
    ...PUBLISHING,
    ...DISMISS,
    ...DRY_RUN,
    ...FORGE_FLAGS,
  },
  defaultFormat: "text",
});
