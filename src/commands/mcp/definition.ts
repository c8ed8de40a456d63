import { defineCommand } from "../../engine/command.ts";
import { USER } from "../shared-flags.ts";

export const serveMcp = defineCommand({
  description: "Serve the everyday commands as MCP tools on standard input and output",
  flags: {},
  defaultFormat: "text",
});

export const installMcp = defineCommand({
  description: "Register the MCP server with claude, codex or cursor",
  flags: {
    host: { type: "positional", required: true, description: "One of claude, codex, cursor" },
    ...USER,
  },
  defaultFormat: "text",
});
