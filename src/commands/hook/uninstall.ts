import type { Command } from "../../engine/command.ts";
import { applyEdits, describeFiles } from "../install/files.ts";
import type { InstallFields } from "../install/schema.ts";
import type { uninstallHooks } from "./definition.ts";
import { hookEdits } from "./edits.ts";

export const command: Command<typeof uninstallHooks, InstallFields> = {
  blank: () => ({ files: [] }),
  text: describeFiles,
  async run(ctx, flags, report) {
    const files = applyEdits(await hookEdits(ctx, flags, false), report);
    const wasInstalled = files.some(({ action }) => action !== "unchanged");
    return { status: "ok", summary: wasInstalled ? "The hooks are removed." : "The hooks were not installed." };
  },
};
