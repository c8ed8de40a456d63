import { defineCommand } from "../../engine/command.ts";
import { SESSION } from "../shared-flags.ts";

export const brief = defineCommand({
  description: "Print a page of a session's brief",
  flags: {
    ...SESSION,
    page: { type: "string", valueHint: "n", description: "The page to print; 1 by default" },
  },
  defaultFormat: "text",
  onlyReadsSession: true,
});
