import type { FlagDef } from "../../engine/command.ts";

export const TOKEN_FLAG = "pull-request-auth-token";

/** Every command takes these, because skills pass them to all alike. */
export const COMMON_FLAGS = {
  repo: { type: "string", valueHint: "path", isPath: true, description: "A folder inside the repository" },
  config: {
    type: "string",
    valueHint: "file",
    isPath: true,
    description: "The config file; none is read unless named",
  },
  set: { type: "string", valueHint: "path=value", repeats: true, description: "Set a config key" },
  output: {
    type: "enum",
    options: ["json", "text"],
    setting: "output.format",
    onResume: "once",
    description: "The output format",
  },
  session: { type: "string", valueHint: "path", isPath: true, isTransient: true, description: "Resume this session" },
  "session-base": {
    type: "string",
    valueHint: "folder",
    isPath: true,
    isTransient: true,
    description: "Where to create the session",
  },
  answer: {
    type: "string",
    valueHint: "file|-",
    isTransient: true,
    description: "One JSON object of answers, keyed by turn id",
  },
  "agent-command": {
    type: "string",
    valueHint: "command",
    setting: "hostAgent.command",
    onResume: "once",
    isTransient: true,
    description: "Answer pauses with this shell command",
  },
  "allow-secret": {
    type: "string",
    valueHint: "fingerprint",
    repeats: true,
    onResume: "kept",
    description: "Let a known fixture through",
  },
  [TOKEN_FLAG]: {
    type: "string",
    valueHint: "token",
    setting: "pullRequest.authToken",
    isTransient: true,
    description: "The forge token; the environment is safer",
  },
} satisfies Record<string, FlagDef>;

export const REQUIRED_REPO = { repo: { ...COMMON_FLAGS.repo, required: true } } satisfies Record<string, FlagDef>;
export const REPEATED_REPO = { repo: { ...COMMON_FLAGS.repo, repeats: true } } satisfies Record<string, FlagDef>;

export const DRY_RUN = {
  "dry-run": { type: "boolean", onResume: "once", description: "Change nothing" },
} satisfies Record<string, FlagDef>;

export const GIT_FLAGS = {
  "no-commit": {
    type: "boolean",
    setting: "git.autoCommit",
    sets: false,
    onResume: "kept",
    description: "Make no commit",
  },
  "no-push": { type: "boolean", setting: "git.autoPush", sets: false, onResume: "kept", description: "Do not push" },
  push: { type: "boolean", setting: "git.autoPush", sets: true, description: "Push, to a trunk too" },
} satisfies Record<string, FlagDef>;

export function settingFlag(setting: string, valueHint: string): FlagDef & { type: "string" } {
  return { type: "string", valueHint, setting, description: `Sets ${setting}` };
}

export const FORGE_FLAGS = {
  "pull-request-provider": settingFlag("pullRequest.provider", "auto|github|gitlab|gitea"),
  "pull-request-api-base-url": settingFlag("pullRequest.apiBaseUrl", "url"),
  "pull-request-remote-host": settingFlag("pullRequest.remoteHost", "host"),
  "my-pull-request-remote-host": settingFlag("myPullRequest.remoteHost", "host"),
} satisfies Record<string, FlagDef>;

export const TARGET_BRANCH = {
  "target-branch": settingFlag("pullRequestCreation.targetBranch", "branch"),
} satisfies Record<string, FlagDef>;
