import type { Command } from "../../engine/command.ts";
import { applyEdits, describeFiles, warnIfPathIsLocal } from "../install/files.ts";
import type { InstallFields } from "../install/schema.ts";
import type { installHooks } from "./definition.ts";
import { chosenHost, hookEdits } from "./edits.ts";

const HOW_TO_ENABLE = `The hooks are installed. They do nothing until .pi-committer.toml says:
[committer]
enabled = true
trigger_mode = "agent_sensible"  # after each turn; "after_tool" is after each tool call`;

export const command: Command<typeof installHooks, InstallFields> = {
  blank: () => ({ files: [] }),
  text: describeFiles,
  async run(ctx, flags, report) {
    applyEdits(await hookEdits(ctx, flags, true), report);
    if (chosenHost(flags) !== "git") {
      warnIfPathIsLocal(ctx, flags.user);
      if (chosenHost(flags) === "codex") ctx.warn("Codex skips new hooks until you trust them: run /hooks there.");
      return { status: "ok", summary: HOW_TO_ENABLE };
    }
    if (!ctx.config.hostAgent.command) {
      ctx.warn(
        "No agent command is set, so the hooks only scan for secrets. Install again with --agent-command, or export SMART_COMMIT_HOST_AGENT_COMMAND.",
      );
    }
    return { status: "ok", summary: "git commit now has the change reviewed, and a message drafted if it has none." };
  },
};
