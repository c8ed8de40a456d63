import type { CatalogEntry } from "../../engine/command.ts";
import { bridge } from "../bridge/definition.ts";
import { commit } from "../commit/definition.ts";
import { generateMessage } from "../commit-message/definition.ts";
import { generateReport } from "../report/definition.ts";

export const LOCAL_COMMANDS = {
  bridge: { ...bridge, load: () => import("../bridge/run.ts"), schema: () => import("../bridge/schema.ts") },
  commit: { ...commit, load: () => import("../commit/run.ts"), schema: () => import("../commit/schema.ts") },
  "commit-message generate": {
    ...generateMessage,
    load: () => import("../commit-message/run.ts"),
    schema: () => import("../commit-message/schema.ts"),
  },
  "report generate": {
    ...generateReport,
    load: () => import("../report/run.ts"),
    schema: () => import("../report/schema.ts"),
  },
} satisfies Record<string, CatalogEntry>;
