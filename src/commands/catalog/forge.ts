import type { CommandSpec, FlagDef } from "../../engine/command.ts";
import { DRY_RUN, FORGE_FLAGS, GIT_FLAGS, REPEATED_REPO, settingFlag, TARGET_BRANCH } from "./flags.ts";

const ROLES = "created,assigned,reviewer";
const SCOPES = "account|workspace";

const LISTING_FLAGS = {
  ...REPEATED_REPO,
  ...FORGE_FLAGS,
  "my-pull-request-list-scope": settingFlag("myPullRequest.listScope", SCOPES),
  "my-pull-request-list-kinds": settingFlag("myPullRequest.listKinds", ROLES),
  "my-pull-request-batch-review-kinds": settingFlag("myPullRequest.batchReviewKinds", ROLES),
} satisfies Record<string, FlagDef>;

export const FORGE_COMMANDS = {
  "pull-request create": {
    description: "Push the current branch and open its pull request",
    flags: {
      title: { type: "string", valueHint: "text", description: "Use this title" },
      description: { type: "string", valueHint: "text", description: "Use this description" },
      ...TARGET_BRANCH,
      ...DRY_RUN,
      ...GIT_FLAGS,
      ...FORGE_FLAGS,
    },
    load: () => import("../pull-request/create/run.ts"),
    schema: () => import("../pull-request/create/schema.ts"),
  },
  "pull-request review": {
    description: "Review a pull request, then comment, approve or merge as configured",
    flags: {
      url: { type: "positional", required: true, description: "The pull request's web address" },
      "fixture-pr": {
        type: "string",
        valueHint: "file",
        isPath: true,
        description: "Read it from this file, and post nothing",
      },
      ...DRY_RUN,
      ...FORGE_FLAGS,
    },
    load: () => import("../pull-request/review/run.ts"),
    schema: () => import("../pull-request/review/schema.ts"),
  },
  "my-pull-request list": {
    description: "List the open pull requests that I wrote, am assigned or am asked to review",
    flags: LISTING_FLAGS,
    load: () => import("../my-pull-request/list/run.ts"),
    schema: () => import("../my-pull-request/list/schema.ts"),
  },
  "my-pull-request batch-review": {
    description: "Review my open pull requests, ten to a pause",
    flags: { ...LISTING_FLAGS, ...DRY_RUN },
    load: () => import("../my-pull-request/batch-review/run.ts"),
    schema: () => import("../my-pull-request/batch-review/schema.ts"),
  },
  "my-commit list": {
    description: "List my commits on the forge",
    flags: {
      ...REPEATED_REPO,
      ...FORGE_FLAGS,
      "my-commit-scope": settingFlag("myCommit.scope", SCOPES),
      "my-commit-range": settingFlag("myCommit.range", "range"),
      "start-date": { type: "string", valueHint: "YYYY-MM-DD", description: "The first day of a custom range" },
      "end-date": { type: "string", valueHint: "YYYY-MM-DD", description: "The last day of a custom range" },
      "my-commit-author-aliases": settingFlag("myCommit.authorAliases", "names"),
      "my-commit-include-merge-commits": settingFlag("myCommit.includeMergeCommits", "true|false"),
      "my-commit-output-format": settingFlag("myCommit.outputFormat", "full|compact"),
      "my-commit-concurrency": settingFlag("myCommit.concurrency", "1-10"),
      "my-commit-request-delay-ms": settingFlag("myCommit.requestDelayMs", "0-5000"),
    },
    load: () => import("../my-commit/run.ts"),
    schema: () => import("../my-commit/schema.ts"),
  },
} satisfies Record<string, CommandSpec>;
