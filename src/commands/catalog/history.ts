import type { CatalogEntry } from "../../engine/command.ts";
import { undo } from "../undo/definition.ts";

export const HISTORY_COMMANDS = {
  undo: { ...undo, load: () => import("../undo/run.ts"), schema: () => import("../undo/schema.ts") },
} satisfies Record<string, CatalogEntry>;
