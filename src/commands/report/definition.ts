import { PERIOD_TYPES } from "../../domain/report/names.ts";
import { defineCommand } from "../../engine/command.ts";
import { DATES, REPEATED_REPO } from "../shared-flags.ts";

export const generateReport = defineCommand({
  description: "Write a Markdown work report from my commits and the pass history",
  flags: {
    ...REPEATED_REPO,
    period: { type: "enum", options: [...PERIOD_TYPES], description: "The days to cover; weekly by default" },
    ...DATES,
    "report-ai": {
      type: "boolean",
      setting: "reporting.ai.enabled",
      sets: true,
      description: "Have the agent write the report, in any language",
    },
  },
});
