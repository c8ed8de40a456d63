import { configError } from "../../domain/failure.ts";
import type { CatalogEntry } from "../../engine/command.ts";
import { brief } from "../brief/definition.ts";
import { printSchema } from "../schema/definition.ts";
import { REPEATED_REPO, SELECTION, SESSION } from "../shared-flags.ts";
import { FORGE_COMMANDS } from "./forge.ts";
import { HISTORY_COMMANDS } from "./history.ts";
import { HOST_COMMANDS } from "./hosts.ts";
import { LOCAL_COMMANDS } from "./local.ts";

const WORK_COMMANDS = { ...LOCAL_COMMANDS, ...HISTORY_COMMANDS, ...FORGE_COMMANDS };
const WORK_FLAGS = Object.values<CatalogEntry>(WORK_COMMANDS)
  .flatMap(({ flags }) => Object.entries(flags))
  .filter(([, { type }]) => type !== "positional");

/** The commands that `resume` and `schema print` are about. */
const OWN_RESULT_COMMANDS = {
  ...WORK_COMMANDS,
  brief: { ...brief, load: () => import("../brief/run.ts"), schema: () => import("../brief/schema.ts") },
  ...HOST_COMMANDS,
  "config resolve": {
    description: "Show the merged settings and where each came from",
    flags: Object.fromEntries(WORK_FLAGS.filter(([, { setting }]) => setting)),
    load: () => import("../config/run.ts"),
    schema: () => import("../config/schema.ts"),
  },
  "host-agent probe": {
    description: "Try the pause and resume loop with one small turn",
    flags: {},
    load: () => import("../probe/run.ts"),
    schema: () => import("../probe/schema.ts"),
  },
} satisfies Record<string, CatalogEntry>;

const resume = {
  description: "Go on with a paused, blocked or failed session",
  // A resume may repeat the flags of whichever command it continues.
  flags: { ...Object.fromEntries(WORK_FLAGS.toReversed()), ...REPEATED_REPO, paths: SELECTION.paths, ...SESSION },
  // The session's own command takes over, so this one runs only if the session names none.
  load: async () => ({
    command: {
      blank: () => ({}),
      run: () => Promise.reject(configError("The session names no command.", "Run the command again without it.")),
    },
  }),
  schema: async () => (await import("../resume/schema.ts")).anyResultOf(Object.values(OWN_RESULT_COMMANDS)),
} satisfies CatalogEntry;

export const COMMANDS = {
  ...OWN_RESULT_COMMANDS,
  resume,
  "schema print": {
    ...printSchema,
    load: async () => ({ command: (await import("../schema/run.ts")).commandFor({ ...OWN_RESULT_COMMANDS, resume }) }),
  },
} satisfies Record<string, CatalogEntry>;

export type CommandName = keyof typeof COMMANDS;

export function findCommand(name: string): CatalogEntry | undefined {
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name as CommandName] : undefined;
}
