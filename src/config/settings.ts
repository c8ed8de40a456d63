import { MESSAGE_PROTOCOLS, MESSAGE_STRUCTURES, MESSAGE_STYLES } from "../domain/message/names.ts";
import { PASS_STAGES } from "../domain/report/pass-stages.ts";
import { REVIEW_SKILLS, SEVERITIES } from "../domain/review/names.ts";

/** Plain data, so that a run with default settings never loads the validator. `schema.ts` derives zod from it. */
export interface Setting<T = unknown> {
  kind: "boolean" | "number" | "integer" | "text" | "pattern" | "choice" | "list";
  default: T;
  range?: [number, number];
  choices?: readonly string[];
  /** The choice that an empty string stands for. */
  whenEmpty?: string;
}

const flag = (value: boolean): Setting<boolean> => ({ kind: "boolean", default: value });
const text = (value = ""): Setting<string> => ({ kind: "text", default: value });
const pattern = (): Setting<string> => ({ kind: "pattern", default: "" });
const score = (): Setting<number> => ({ kind: "number", default: 6, range: [0, 10] });
const integer = (value: number, min: number, max = 2 ** 31 - 1): Setting<number> => ({
  kind: "integer",
  default: value,
  range: [min, max],
});
/** The first choice is the default. */
const choice = <const T extends string>(choices: readonly [T, ...T[]]): Setting<T> => ({
  kind: "choice",
  default: choices[0],
  choices,
});
const list = (value: string[] = []): Setting<string[]> => ({ kind: "list", default: value });
const listOf = <const T extends string>(choices: readonly T[], value: NoInfer<T>[]): Setting<T[]> => ({
  kind: "list",
  default: value,
  choices,
});

const ROLES = ["created", "assigned", "reviewer"] as const;
const SCOPES = ["account", "workspace"] as const;

export const SETTINGS = {
  review: {
    threshold: score(),
    language: text("auto"),
    maxDiffChars: integer(200_000, 100),
    maxParts: integer(20, 1),
    exclude: list(),
    unpushed: flag(true),
    skill: { id: choice(REVIEW_SKILLS), path: text(), promptTuning: text() },
  },
  commitMessage: {
    language: text("auto"),
    input: text(),
    maxDiffChars: integer(150_000, 100),
    structure: choice(MESSAGE_STRUCTURES),
    scope: choice(["auto", "required", "forbidden"]),
    autoGenerate: flag(true),
    hybridGenerate: flag(false),
    matchRepoStyle: flag(false),
    deterministicFallback: flag(false),
    signOff: flag(false),
    skill: { id: choice(MESSAGE_STYLES), path: text(), promptTuning: text() },
    validation: {
      protocol: { ...choice(MESSAGE_PROTOCOLS), whenEmpty: "none" },
      pattern: pattern(),
      extractTicketIdFromBranch: flag(true),
      requireTicketIdInMessage: flag(false),
      customTypes: list(),
      allowedScopes: list(),
    },
  },
  git: {
    autoStageWhenNothingStaged: flag(true),
    autoCommit: flag(true),
    autoPush: flag(true),
    pushTimeoutMs: integer(180_000, 1),
  },
  secrets: { allow: list() },
  team: { skipIfBroken: flag(false) },
  pullRequest: {
    provider: choice(["auto", "github", "gitlab", "gitea"]),
    apiBaseUrl: text(),
    authToken: text(),
    remoteHost: text(),
  },
  pullRequestCreation: {
    autoCreateAfterPush: flag(true),
    configFilePath: text(),
    targetBranch: text(),
    titlePrompt: text(),
    descriptionPrompt: text(),
    maxDiffChars: integer(200_000, 100),
    assignees: list(),
    reviewers: list(),
    labels: list(),
    milestone: text(),
    draft: flag(false),
    removeSourceBranch: flag(true),
    skipBranches: list(["main", "master", "develop"]),
  },
  pullRequestReview: {
    threshold: score(),
    autoApprove: flag(false),
    autoMerge: flag(false),
    summarySeverities: listOf(SEVERITIES, ["P0", "P1", "P2"]),
    commentSeverities: listOf(SEVERITIES, ["P0", "P1"]),
    skillPromptTuning: text(),
    skipSummaryOnPass: flag(true),
    skipCommentOnPass: flag(true),
    configFilePath: text(),
  },
  pullRequestSummary: { enabled: flag(false) },
  myPullRequest: {
    listScope: choice(SCOPES),
    listKinds: listOf(ROLES, [...ROLES]),
    batchReviewKinds: listOf(ROLES, ["reviewer", "assigned"]),
    remoteHost: text(),
  },
  myCommit: {
    scope: choice(SCOPES),
    range: choice(["today", "yesterday", "thisWeek", "lastWeek", "thisMonth", "lastMonth", "custom"]),
    authorAliases: list(),
    includeMergeCommits: flag(false),
    outputFormat: choice(["full", "compact"]),
    concurrency: integer(1, 1, 10),
    requestDelayMs: integer(0, 0, 5000),
  },
  passHistory: {
    enabled: flag(false),
    writeStage: choice(PASS_STAGES),
    outputDirPath: text(),
    maxEntries: integer(3000, 1),
  },
  reporting: {
    language: text("auto"),
    weekStartsOn: choice(["monday", "sunday", "saturday", "tuesday", "wednesday", "thursday", "friday"]),
    outputDirPath: text(),
    maxInputChars: integer(200_000, 100),
    prompt: text(),
    ai: { enabled: flag(false) },
  },
  hostAgent: { command: text(), timeoutMs: integer(600_000, 1) },
  output: {
    format: choice(["json", "text"]),
    logLevel: choice(["info", "silent", "error", "warn", "debug"]),
    pageBytes: integer(18_000, 1000),
  },
};

type Values<Tree> = { [Key in keyof Tree]: Tree[Key] extends Setting<infer T> ? T : Values<Tree[Key]> };
export type Config = Values<typeof SETTINGS>;

export interface SettingTree {
  [name: string]: Setting | SettingTree;
}

export function isSetting(node: Setting | SettingTree): node is Setting {
  return typeof node.kind === "string";
}

function flatten(tree: SettingTree, prefix: string): [string, Setting][] {
  return Object.entries(tree).flatMap(([name, node]): [string, Setting][] =>
    isSetting(node) ? [[prefix + name, node]] : flatten(node, `${prefix}${name}.`),
  );
}

export const SETTING_BY_KEY: ReadonlyMap<string, Setting> = new Map(flatten(SETTINGS, ""));
export const ROOT_KEY = "smartCommitHostAgent";
export const TEAM_FILE = ".scha.json";
export const TOKEN_KEY = "pullRequest.authToken";

export function environmentName(key: string): string {
  return `SMART_COMMIT_${key.replace(/\.|(?=[A-Z])/g, "_").toUpperCase()}`;
}

/** Builds the nested config from the values that were set, with defaults for the rest. */
export function buildConfig(values: Record<string, unknown>): Config {
  const build = (tree: SettingTree, prefix: string): object =>
    Object.fromEntries(
      Object.entries(tree).map(([name, node]) => [
        name,
        isSetting(node) ? (values[prefix + name] ?? node.default) : build(node, `${prefix}${name}.`),
      ]),
    );
  return build(SETTINGS, "") as Config;
}
