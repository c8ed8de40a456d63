import { defineCommand } from "../../engine/command.ts";
import {
  COMMIT_MESSAGE,
  DISMISS,
  DRY_RUN,
  FORGE_FLAGS,
  GIT_FLAGS,
  SELECTION,
  SIGN_OFF,
  SPLIT,
  TARGET_BRANCH,
} from "../shared-flags.ts";

export const bridge = defineCommand({
  description: "Review the staged change, commit it, push it and open a pull request",
  flags: {
    ...SELECTION,
    ...SIGN_OFF,
    ...DISMISS,
    "review-only": { type: "boolean", onResume: "kept", description: "Review, and do nothing else" },
    ...DRY_RUN,
    ...GIT_FLAGS,
    ...COMMIT_MESSAGE,
    ...SPLIT,
    ...TARGET_BRANCH,
    ...FORGE_FLAGS,
  },
});
