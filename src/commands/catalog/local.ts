import type { CommandSpec, FlagDef } from "../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS, GIT_FLAGS, REPEATED_REPO, REQUIRED_REPO, TARGET_BRANCH } from "./flags.ts";

const COMMIT_MESSAGE = {
  "commit-message": {
    type: "string",
    valueHint: "text",
    setting: "commitMessage.input",
    description: "Use this message",
  },
} satisfies Record<string, FlagDef>;

const SPLIT = {
  split: { type: "enum", options: ["auto", "off", "files", "hunks"], description: "Split into commits at this grain" },
} satisfies Record<string, FlagDef>;

export const LOCAL_COMMANDS = {
  bridge: {
    description: "Review the staged change, commit it, push it and open a pull request",
    flags: {
      ...REQUIRED_REPO,
      "review-only": { type: "boolean", onResume: "kept", description: "Review, and do nothing else" },
      ...DRY_RUN,
      ...GIT_FLAGS,
      ...COMMIT_MESSAGE,
      ...SPLIT,
      ...TARGET_BRANCH,
      ...FORGE_FLAGS,
    },
    load: () => import("../bridge/run.ts"),
    schema: () => import("../bridge/schema.ts"),
  },
  commit: {
    description: "Commit a change as one or several clean commits, with no review and no push",
    flags: {
      ...REPEATED_REPO,
      ...SPLIT,
      all: { type: "boolean", description: "Take every change, not only what is staged" },
      message: { type: "string", valueHint: "text", description: "What the messages must cover" },
      verbatim: {
        type: "string",
        valueHint: "text",
        description: "Make one commit with exactly this conventional message",
      },
      exclude: { type: "string", valueHint: "glob", repeats: true, description: "Neither show nor commit these files" },
      "keep-snapshot": { type: "boolean", description: "Leave out whatever is staged after the first call" },
      ...DRY_RUN,
    },
    load: () => import("../commit/run.ts"),
    schema: () => import("../commit/schema.ts"),
  },
  undo: {
    description: "Take back the last run's unpushed commits and restore the index",
    flags: DRY_RUN,
    load: () => import("../undo/run.ts"),
    schema: () => import("../undo/schema.ts"),
  },
  "commit-message generate": {
    description: "Write or check a commit message for the staged change",
    flags: { ...REQUIRED_REPO, ...COMMIT_MESSAGE, ...DRY_RUN },
    load: () => import("../commit-message/run.ts"),
    schema: () => import("../commit-message/schema.ts"),
  },
} satisfies Record<string, CommandSpec>;
