import { defineCommand } from "../../engine/command.ts";
import { COMMIT_MESSAGE, DRY_RUN, SELECTION, SIGN_OFF } from "../shared-flags.ts";

export const generateMessage = defineCommand({
  description: "Write or check a commit message for the staged change",
  flags: { all: SELECTION.all, ...SIGN_OFF, ...COMMIT_MESSAGE, ...DRY_RUN },
});
