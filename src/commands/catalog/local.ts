import type { CatalogEntry } from "../../engine/command.ts";
import { bridge } from "../bridge/definition.ts";
import { commit } from "../commit/definition.ts";
import { generateMessage } from "../commit-message/definition.ts";
import { push } from "../push/definition.ts";
import { generateReport } from "../report/definition.ts";
import { review } from "../review/definition.ts";
import { ship } from "../ship/definition.ts";

export const LOCAL_COMMANDS = {
  review: { ...review, load: () => import("../review/run.ts"), schema: () => import("../pipeline/schema.ts") },
  ship: { ...ship, load: () => import("../ship/run.ts"), schema: () => import("../pipeline/schema.ts") },
  push: { ...push, load: () => import("../push/run.ts"), schema: () => import("../pipeline/schema.ts") },
  bridge: { ...bridge, load: () => import("../bridge/run.ts"), schema: () => import("../pipeline/schema.ts") },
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
