import type { Command } from "../../engine/command.ts";
import { applyEdits, describeFiles } from "../install/files.ts";
import type { InstallFields } from "../install/schema.ts";
import { hookEdits } from "./edits.ts";

export const command: Command<InstallFields> = {
  blank: () => ({ files: [] }),
  text: describeFiles,
  async run(ctx, result) {
    applyEdits(await hookEdits(ctx, false), result);
    const wasInstalled = result.files.some(({ action }) => action !== "unchanged");
    return { status: "ok", summary: wasInstalled ? "The hooks are removed." : "The hooks were not installed." };
  },
};
