import { defineCommand } from "../../engine/command.ts";
import { DRY_RUN } from "../shared-flags.ts";

export const undo = defineCommand({
  description: "Take back the last commit run, rewrite, amend or sync, if unpushed",
  flags: DRY_RUN,
});
