import { defineCommand } from "../../engine/command.ts";
import { COMMIT_MESSAGE, DRY_RUN, REQUIRED_REPO } from "../shared-flags.ts";

export const generateMessage = defineCommand({
  description: "Write or check a commit message for the staged change",
  flags: { ...REQUIRED_REPO, ...COMMIT_MESSAGE, ...DRY_RUN },
});
