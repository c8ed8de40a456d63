import type { CatalogEntry } from "../../engine/command.ts";
import { rewrite } from "../rewrite/definition.ts";
import { sync } from "../sync/definition.ts";
import { undo } from "../undo/definition.ts";

export const HISTORY_COMMANDS = {
  rewrite: { ...rewrite, load: () => import("../rewrite/run.ts"), schema: () => import("../rewrite/schema.ts") },
  sync: { ...sync, load: () => import("../sync/run.ts"), schema: () => import("../sync/schema.ts") },
  undo: { ...undo, load: () => import("../undo/run.ts"), schema: () => import("../undo/schema.ts") },
} satisfies Record<string, CatalogEntry>;
