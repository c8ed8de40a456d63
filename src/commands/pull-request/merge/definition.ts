import { defineCommand } from "../../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS } from "../../shared-flags.ts";
import { OPTIONAL_URL, WAIT_FLAGS } from "../flags.ts";

export const mergePullRequest = defineCommand({
  description: "Merge a pull request, if its checks, reviews and the forge allow",
  defaultFormat: "text",
  flags: {
    ...OPTIONAL_URL,
    method: { type: "enum", options: ["merge", "squash", "rebase"], description: "By default the project's" },
    ...WAIT_FLAGS,
    ...DRY_RUN,
    ...FORGE_FLAGS,
  },
});
