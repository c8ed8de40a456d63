import * as z from "zod/mini";
import { resultSchema } from "../../engine/envelope.ts";
import { provider, scope } from "../pull-request/shared-schemas.ts";

const record = z.object({
  projectPath: z.string(),
  sha: z.string(),
  message: z.string(),
  authoredAt: z.string(),
  branches: z.array(z.string()),
  url: z.string(),
  isMergeCommit: z.boolean(),
});

const settings = z.object({
  scope,
  range: z.string(),
  authorAliases: z.array(z.string()),
  includeMergeCommits: z.boolean(),
  outputFormat: z.enum(["full", "compact"]),
  concurrency: z.int(),
  requestDelayMs: z.int(),
});

const fields = z.object({
  scope: z.nullable(scope),
  dateRange: z.nullable(
    z.object({ preset: z.string(), label: z.string(), since: z.string(), until: z.string(), dayCount: z.int() }),
  ),
  provider: z.nullable(z.object({ kind: provider, host: z.string() })),
  account: z.nullable(z.object({ login: z.string() })),
  records: z.array(record),
  repositoryCount: z.int(),
  scannedRepositoryCount: z.int(),
  complete: z.boolean(),
  config: z.nullable(z.object({ myCommit: settings })),
});

export type CommitListFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
