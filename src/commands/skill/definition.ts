import { defineCommand } from "../../engine/command.ts";
import { USER } from "../shared-flags.ts";

export const installSkill = defineCommand({
  description: "Teach coding agents this tool with one skill file",
  flags: { ...USER, force: { type: "boolean", description: "Replace a skill file that was edited" } },
  defaultFormat: "text",
});
