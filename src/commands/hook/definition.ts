import { defineCommand, type FlagsOf } from "../../engine/command.ts";
import { defineFlags } from "../../engine/flags.ts";
import { USER } from "../shared-flags.ts";

const HOOK_FLAGS = defineFlags({
  host: { type: "positional", required: true, description: "One of claude, codex, cursor, git" },
  ...USER,
});

export const installHooks = defineCommand({
  description: "Add the automatic-commit hooks of claude, codex or cursor, or git's review and message hooks",
  flags: HOOK_FLAGS,
  defaultFormat: "text",
});

export const uninstallHooks = defineCommand({
  description: "Remove the hooks of claude, codex, cursor or git, and keep everyone else's",
  flags: HOOK_FLAGS,
  defaultFormat: "text",
});

export type HookFlags = FlagsOf<typeof installHooks>;
