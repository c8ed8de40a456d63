import { PERIOD_TYPES } from "../../domain/report/names.ts";
import type { CommandSpec } from "../../engine/command.ts";
import { REPEATED_REPO } from "./flags.ts";

export const REPORT_COMMANDS = {
  "report generate": {
    description: "Write a Markdown work report from my commits and the pass history",
    flags: {
      repo: { ...REPEATED_REPO.repo, required: true },
      period: { type: "enum", options: [...PERIOD_TYPES], description: "The days to cover; weekly by default" },
      "start-date": { type: "string", valueHint: "YYYY-MM-DD", description: "The first day of a custom period" },
      "end-date": { type: "string", valueHint: "YYYY-MM-DD", description: "The last day of a custom period" },
      "report-ai": {
        type: "boolean",
        setting: "reporting.ai.enabled",
        sets: true,
        description: "Have the agent write the report, in any language",
      },
    },
    load: () => import("../report/run.ts"),
    schema: () => import("../report/schema.ts"),
  },
} satisfies Record<string, CommandSpec>;
