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

/** The tools whose result can be a brief. Clients cut long results unless told that these tools give them. */
export const BRIEFING_TOOLS = [
  ...["review", "commit", "ship", "push", "rewrite", "sync", "report", "answer"],
  ...["review", "address", "update", "merge"].map((verb) => `pull_request_${verb}`),
];
