import { COMMON_FLAGS, defineFlags } from "../engine/flags.ts";

export const REPEATED_REPO = defineFlags({ repo: { ...COMMON_FLAGS.repo, repeats: true } });

export const DRY_RUN = defineFlags({
  "dry-run": { type: "boolean", onResume: "once", description: "Change nothing" },
});

export const GIT_FLAGS = defineFlags({
  "no-commit": {
    type: "boolean",
    setting: "git.autoCommit",
    sets: false,
    onResume: "kept",
    description: "Make no commit",
  },
  "no-push": { type: "boolean", setting: "git.autoPush", sets: false, onResume: "kept", description: "Do not push" },
  push: {
    type: "boolean",
    setting: "git.autoPush",
    sets: true,
    excludes: ["no-push", "no-commit"],
    description: "Push, to a trunk too",
  },
});

export function settingFlag(
  setting: string,
  valueHint: string,
): { type: "string"; valueHint: string; setting: string; description: string } {
  return { type: "string", valueHint, setting, description: `Sets ${setting}` };
}

export const FORGE_FLAGS = defineFlags({
  "pull-request-provider": settingFlag("pullRequest.provider", "auto|github|gitlab|gitea"),
  "pull-request-api-base-url": settingFlag("pullRequest.apiBaseUrl", "url"),
  "pull-request-remote-host": settingFlag("pullRequest.remoteHost", "host"),
  "my-pull-request-remote-host": settingFlag("myPullRequest.remoteHost", "host"),
});

export const TARGET_BRANCH = defineFlags({
  "target-branch": settingFlag("pullRequestCreation.targetBranch", "branch"),
});

export const COMMIT_MESSAGE = defineFlags({
  "commit-message": { ...settingFlag("commitMessage.input", "text"), description: "Use this message" },
});

export const MESSAGE_REQUEST = defineFlags({
  message: { type: "string", valueHint: "text", description: "What the messages must cover" },
});

export const SPLIT = defineFlags({
  split: {
    type: "enum",
    options: ["auto", "off", "files", "hunks"],
    description: "Split into commits at this grain; hunks can also leave lines out",
  },
});

export const DATES = defineFlags({
  "start-date": { type: "string", valueHint: "YYYY-MM-DD", description: "The first day of a custom period" },
  "end-date": { type: "string", valueHint: "YYYY-MM-DD", description: "The last day of a custom period" },
});

export const SESSION = defineFlags({
  session: { type: "positional", required: true, isPath: true, isTransient: true, description: "The session's folder" },
});

export const USER = defineFlags({ user: { type: "boolean", description: "In the home folder, for every repository" } });

/** Which uncommitted changes a command takes, in place of what is staged. */
export const SELECTION = defineFlags({
  all: { type: "boolean", excludes: ["paths"], description: "Take every change, not only what is staged" },
  paths: {
    type: "positional",
    repeats: true,
    required: false,
    valueHint: "path",
    description: "After --: take only these files, folders or globs",
  },
});

export const SIGN_OFF = defineFlags({
  signoff: { type: "boolean", setting: "commitMessage.signOff", description: "Add a Signed-off-by line" },
});

export const NEW_BRANCH = defineFlags({
  branch: { type: "string", valueHint: "name", description: "Commit on a new branch of this name" },
});

export const DISMISS = defineFlags({
  dismiss: {
    type: "string",
    valueHint: "n",
    repeats: true,
    onResume: "once",
    description: "On a resume: the user says that this finding is wrong",
  },
  reason: { type: "string", valueHint: "text", onResume: "once", description: "The user's reason for --dismiss" },
});

export const PUBLISHING = defineFlags({
  "to-trunk": { type: "boolean", description: "Publish a trunk such as main" },
  "force-with-lease": { type: "boolean", description: "Replace remote commits that plain git rewrote" },
});
