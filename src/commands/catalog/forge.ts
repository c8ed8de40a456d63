import type { CatalogEntry } from "../../engine/command.ts";
import { listMyCommits } from "../my-commit/definition.ts";
import { batchReview, listPullRequests } from "../my-pull-request/definition.ts";
import { addressPullRequest } from "../pull-request/address/definition.ts";
import { createPullRequest } from "../pull-request/create/definition.ts";
import { mergePullRequest } from "../pull-request/merge/definition.ts";
import { reviewPullRequest } from "../pull-request/review/definition.ts";
import { updatePullRequest } from "../pull-request/update/definition.ts";
import { status } from "../status/definition.ts";

export const FORGE_COMMANDS = {
  status: { ...status, load: () => import("../status/run.ts"), schema: () => import("../status/schema.ts") },
  "pull-request create": {
    ...createPullRequest,
    load: () => import("../pull-request/create/run.ts"),
    schema: () => import("../pull-request/create/schema.ts"),
  },
  "pull-request review": {
    ...reviewPullRequest,
    load: () => import("../pull-request/review/run.ts"),
    schema: () => import("../pull-request/review/schema.ts"),
  },
  "pull-request address": {
    ...addressPullRequest,
    load: () => import("../pull-request/address/run.ts"),
    schema: () => import("../pull-request/address/schema.ts"),
  },
  "pull-request merge": {
    ...mergePullRequest,
    load: () => import("../pull-request/merge/run.ts"),
    schema: () => import("../pull-request/merge/schema.ts"),
  },
  "pull-request update": {
    ...updatePullRequest,
    load: () => import("../pull-request/update/run.ts"),
    schema: () => import("../pull-request/update/schema.ts"),
  },
  "my-pull-request list": {
    ...listPullRequests,
    load: () => import("../my-pull-request/list/run.ts"),
    schema: () => import("../my-pull-request/list/schema.ts"),
  },
  "my-pull-request batch-review": {
    ...batchReview,
    load: () => import("../my-pull-request/batch-review/run.ts"),
    schema: () => import("../my-pull-request/batch-review/schema.ts"),
  },
  "my-commit list": {
    ...listMyCommits,
    load: () => import("../my-commit/run.ts"),
    schema: () => import("../my-commit/schema.ts"),
  },
} satisfies Record<string, CatalogEntry>;
