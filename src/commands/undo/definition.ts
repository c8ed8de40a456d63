import { defineCommand } from "../../engine/command.ts";
import { DRY_RUN } from "../shared-flags.ts";

export const undo = defineCommand({
  description: "Take back the last run's unpushed commits and restore the index",
  flags: DRY_RUN,
});
