import type { CatalogEntry } from "../../engine/command.ts";
import { listCommits } from "../my-commit/definition.ts";
import { batchReview, listPullRequests } from "../my-pull-request/definition.ts";
import { createPullRequest } from "../pull-request/create/definition.ts";
import { reviewPullRequest } from "../pull-request/review/definition.ts";

export const FORGE_COMMANDS = {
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
    ...listCommits,
    load: () => import("../my-commit/run.ts"),
    schema: () => import("../my-commit/schema.ts"),
  },
} satisfies Record<string, CatalogEntry>;
