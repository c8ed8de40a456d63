import type { CommandSpec, FlagDef } from "../../engine/command.ts";

const USER = {
  user: { type: "boolean", description: "In the home folder, for every repository" },
} satisfies Record<string, FlagDef>;

const HOOK_FLAGS = {
  host: { type: "positional", required: true, description: "One of claude, codex, cursor, git" },
  ...USER,
} satisfies Record<string, FlagDef>;

export const HOST_COMMANDS = {
  "skill install": {
    description: "Teach coding agents this tool with one skill file",
    flags: { ...USER, force: { type: "boolean", description: "Replace a skill file that was edited" } },
    defaultFormat: "text",
    load: () => import("../skill/run.ts"),
    schema: () => import("../install/schema.ts"),
  },
  "hook install": {
    description: "Add the automatic-commit hooks of claude, codex or cursor, or git's review and message hooks",
    flags: HOOK_FLAGS,
    defaultFormat: "text",
    load: () => import("../hook/install.ts"),
    schema: () => import("../install/schema.ts"),
  },
  "hook uninstall": {
    description: "Remove the hooks of claude, codex, cursor or git, and keep everyone else's",
    flags: HOOK_FLAGS,
    defaultFormat: "text",
    load: () => import("../hook/uninstall.ts"),
    schema: () => import("../install/schema.ts"),
  },
} satisfies Record<string, CommandSpec>;
