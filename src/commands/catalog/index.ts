import type { CommandSpec, FlagDef } from "../../engine/command.ts";
import { COMMON_FLAGS } from "./flags.ts";
import { FORGE_COMMANDS } from "./forge.ts";
import { HOST_COMMANDS } from "./hosts.ts";
import { LOCAL_COMMANDS } from "./local.ts";
import { REPORT_COMMANDS } from "./report.ts";

const WORK_COMMANDS = { ...LOCAL_COMMANDS, ...FORGE_COMMANDS, ...REPORT_COMMANDS };
const WORK_FLAGS = Object.values<CommandSpec>(WORK_COMMANDS)
  .flatMap(({ flags }) => Object.entries(flags))
  .filter(([, { type }]) => type !== "positional");

const SESSION_ARGUMENT = {
  session: { type: "positional", required: true, isPath: true, isTransient: true, description: "The session's folder" },
} satisfies Record<string, FlagDef>;

export const COMMANDS = {
  ...WORK_COMMANDS,
  resume: {
    description: "Go on with a paused, blocked or failed session",
    // A resume may repeat the flags of whichever command it continues.
    flags: { ...Object.fromEntries(WORK_FLAGS), repo: { ...COMMON_FLAGS.repo, repeats: true }, ...SESSION_ARGUMENT },
    // The session's own command takes over; this one only shapes the error when there is no such session.
    load: () => import("../resume/run.ts"),
    schema: async () => (await import("../resume/schema.ts")).loadSchema(),
  },
  brief: {
    description: "Print a page of a session's brief",
    flags: {
      ...SESSION_ARGUMENT,
      page: { type: "string", valueHint: "n", description: "The page to print; 1 by default" },
    },
    defaultFormat: "text",
    onlyReadsSession: true,
    load: () => import("../brief/run.ts"),
    schema: () => import("../brief/schema.ts"),
  },
  ...HOST_COMMANDS,
  "config resolve": {
    description: "Show the merged settings and where each came from",
    flags: Object.fromEntries(WORK_FLAGS.filter(([, { setting }]) => setting)),
    load: () => import("../config/run.ts"),
    schema: () => import("../config/schema.ts"),
  },
  "schema print": {
    description: "Print the JSON Schema of the config file or of a command's result",
    flags: {
      target: {
        type: "string",
        valueHint: "name",
        required: true,
        description: "config-file, or a command with dashes for spaces",
      },
    },
    load: () => import("../schema/run.ts"),
  },
  "host-agent probe": {
    description: "Try the pause and resume loop with one small turn",
    flags: {},
    load: () => import("../probe/run.ts"),
    schema: () => import("../probe/schema.ts"),
  },
} satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof COMMANDS;

export function specOf(name: string): CommandSpec | undefined {
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name as CommandName] : undefined;
}

export function flagsOf(name: string): Record<string, FlagDef> {
  return { ...COMMON_FLAGS, ...specOf(name)?.flags };
}
