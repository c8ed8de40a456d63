import { configError } from "../domain/failure.ts";
import type { CatalogEntry } from "../engine/command.ts";
import { bridge } from "./bridge/definition.ts";
import { brief } from "./brief/definition.ts";
import { commit } from "./commit/definition.ts";
import { generateMessage } from "./commit-message/definition.ts";
import { installHooks, uninstallHooks } from "./hook/definition.ts";
import { installMcp, serveMcp } from "./mcp/definition.ts";
import { listMyCommits } from "./my-commit/definition.ts";
import { batchReview, listPullRequests } from "./my-pull-request/definition.ts";
import { addressPullRequest } from "./pull-request/address/definition.ts";
import { createPullRequest } from "./pull-request/create/definition.ts";
import { mergePullRequest } from "./pull-request/merge/definition.ts";
import { reviewPullRequest } from "./pull-request/review/definition.ts";
import { updatePullRequest } from "./pull-request/update/definition.ts";
import { push } from "./push/definition.ts";
import { generateReport } from "./report/definition.ts";
import { review } from "./review/definition.ts";
import { rewrite } from "./rewrite/definition.ts";
import { printSchema } from "./schema/definition.ts";
import { REPEATED_REPO, SELECTION, SESSION } from "./shared-flags.ts";
import { ship } from "./ship/definition.ts";
import { installSkill } from "./skill/definition.ts";
import { status } from "./status/definition.ts";
import { sync } from "./sync/definition.ts";
import { undo } from "./undo/definition.ts";

const pipelineSchema = () => import("./pipeline/schema.ts");
const installSchema = () => import("./install/schema.ts");

const WORK_COMMANDS = {
  review: { ...review, load: () => import("./review/run.ts"), schema: pipelineSchema },
  ship: { ...ship, load: () => import("./ship/run.ts"), schema: pipelineSchema },
  push: { ...push, load: () => import("./push/run.ts"), schema: pipelineSchema },
  bridge: { ...bridge, load: () => import("./bridge/run.ts"), schema: pipelineSchema },
  commit: { ...commit, load: () => import("./commit/run.ts"), schema: () => import("./commit/schema.ts") },
  "commit-message generate": {
    ...generateMessage,
    load: () => import("./commit-message/run.ts"),
    schema: () => import("./commit-message/schema.ts"),
  },
  "report generate": {
    ...generateReport,
    load: () => import("./report/run.ts"),
    schema: () => import("./report/schema.ts"),
  },

  rewrite: { ...rewrite, load: () => import("./rewrite/run.ts"), schema: () => import("./rewrite/schema.ts") },
  sync: { ...sync, load: () => import("./sync/run.ts"), schema: () => import("./sync/schema.ts") },
  undo: { ...undo, load: () => import("./undo/run.ts"), schema: () => import("./undo/schema.ts") },

  status: { ...status, load: () => import("./status/run.ts"), schema: () => import("./status/schema.ts") },
  "pull-request create": {
    ...createPullRequest,
    load: () => import("./pull-request/create/run.ts"),
    schema: () => import("./pull-request/create/schema.ts"),
  },
  "pull-request review": {
    ...reviewPullRequest,
    load: () => import("./pull-request/review/run.ts"),
    schema: () => import("./pull-request/review/schema.ts"),
  },
  "pull-request address": {
    ...addressPullRequest,
    load: () => import("./pull-request/address/run.ts"),
    schema: () => import("./pull-request/address/schema.ts"),
  },
  "pull-request merge": {
    ...mergePullRequest,
    load: () => import("./pull-request/merge/run.ts"),
    schema: () => import("./pull-request/merge/schema.ts"),
  },
  "pull-request update": {
    ...updatePullRequest,
    load: () => import("./pull-request/update/run.ts"),
    schema: () => import("./pull-request/update/schema.ts"),
  },
  "my-pull-request list": {
    ...listPullRequests,
    load: () => import("./my-pull-request/list/run.ts"),
    schema: () => import("./my-pull-request/list/schema.ts"),
  },
  "my-pull-request batch-review": {
    ...batchReview,
    load: () => import("./my-pull-request/batch-review/run.ts"),
    schema: () => import("./my-pull-request/batch-review/schema.ts"),
  },
  "my-commit list": {
    ...listMyCommits,
    load: () => import("./my-commit/run.ts"),
    schema: () => import("./my-commit/schema.ts"),
  },
} satisfies Record<string, CatalogEntry>;
const WORK_FLAGS = Object.values<CatalogEntry>(WORK_COMMANDS)
  .flatMap(({ flags }) => Object.entries(flags))
  .filter(([, { type }]) => type !== "positional");

/** The commands that `resume` and `schema print` are about. */
const OWN_RESULT_COMMANDS = {
  ...WORK_COMMANDS,
  brief: { ...brief, load: () => import("./brief/run.ts"), schema: () => import("./brief/schema.ts") },
  "skill install": {
    ...installSkill,
    load: () => import("./skill/run.ts"),
    schema: installSchema,
  },
  mcp: { ...serveMcp, load: () => import("./mcp/serve.ts") },
  "mcp install": {
    ...installMcp,
    load: () => import("./mcp/install.ts"),
    schema: installSchema,
  },
  "hook install": {
    ...installHooks,
    load: () => import("./hook/install.ts"),
    schema: installSchema,
  },
  "hook uninstall": {
    ...uninstallHooks,
    load: () => import("./hook/uninstall.ts"),
    schema: installSchema,
  },

  "config resolve": {
    description: "Show the merged settings and where each came from",
    flags: Object.fromEntries(WORK_FLAGS.filter(([, { setting }]) => setting)),
    load: () => import("./config/run.ts"),
    schema: () => import("./config/schema.ts"),
  },
  "host-agent probe": {
    description: "Try the pause and resume loop with one small turn",
    flags: {},
    load: () => import("./probe/run.ts"),
    schema: () => import("./probe/schema.ts"),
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
  schema: async () => (await import("./resume/schema.ts")).anyResultOf(Object.values(OWN_RESULT_COMMANDS)),
} satisfies CatalogEntry;

export const COMMANDS = {
  ...OWN_RESULT_COMMANDS,
  resume,
  "schema print": {
    ...printSchema,
    load: async () => ({ command: (await import("./schema/run.ts")).commandFor({ ...OWN_RESULT_COMMANDS, resume }) }),
  },
} satisfies Record<string, CatalogEntry>;

export type CommandName = keyof typeof COMMANDS;

export function findCommand(name: string): CatalogEntry | undefined {
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name as CommandName] : undefined;
}
