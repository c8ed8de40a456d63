import type { CatalogEntry } from "../../engine/command.ts";
import { installHooks, uninstallHooks } from "../hook/definition.ts";
import { installMcp, serveMcp } from "../mcp/definition.ts";
import { installSkill } from "../skill/definition.ts";

export const HOST_COMMANDS = {
  "skill install": {
    ...installSkill,
    load: () => import("../skill/run.ts"),
    schema: () => import("../install/schema.ts"),
  },
  mcp: { ...serveMcp, load: () => import("../mcp/serve.ts") },
  "mcp install": {
    ...installMcp,
    load: () => import("../mcp/install.ts"),
    schema: () => import("../install/schema.ts"),
  },
  "hook install": {
    ...installHooks,
    load: () => import("../hook/install.ts"),
    schema: () => import("../install/schema.ts"),
  },
  "hook uninstall": {
    ...uninstallHooks,
    load: () => import("../hook/uninstall.ts"),
    schema: () => import("../install/schema.ts"),
  },
} satisfies Record<string, CatalogEntry>;
