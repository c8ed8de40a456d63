import * as z from "zod/mini";
import { MESSAGE_SOURCES } from "../../domain/message/names.ts";
import { PASS_STAGES } from "../../domain/report/pass-stages.ts";
import { findingSchema, namedCommits, optionalText, resultSchema } from "../../engine/envelope.ts";
import { commitSchema } from "../commit/schema.ts";

const pullRequestCreation = z.object({
  enabled: z.boolean(),
  status: z.enum(["skipped", "created", "existing", "error"]),
  platform: z.nullable(z.enum(["github", "gitlab", "gitea"])),
  sourceBranch: optionalText,
  targetBranch: optionalText,
  title: optionalText,
  url: optionalText,
  warnings: z.array(z.string()),
  error: optionalText,
});

const passHistory = z.object({
  enabled: z.boolean(),
  eventType: z.nullable(z.enum(PASS_STAGES)),
  filePath: optionalText,
});

const pullRequestSummary = z.object({
  enabled: z.boolean(),
  generated: z.boolean(),
  outputFilePath: optionalText,
  error: optionalText,
});

export const pipelineFields = z.object({
  phase: z.enum(["preflight", "commit-message", "review", "commit", "push", "pull-request"]),
  repositoryPath: optionalText,
  commitMessage: optionalText,
  commitMessageSource: z.nullable(z.enum(MESSAGE_SOURCES)),
  score: z.nullable(z.number()),
  threshold: z.nullable(z.number()),
  reviewDecision: z.nullable(z.enum(["pass", "block"])),
  reviewSummary: optionalText,
  reviewDetails: z.array(findingSchema),
  dismissedFindings: z.array(z.object({ ...findingSchema.shape, reason: z.string() })),
  /** Pushed without a review, since `review.unpushed` is off. */
  unreviewedCommits: namedCommits,
  summarizedFiles: z.array(z.string()),
  didCommit: z.boolean(),
  didPush: z.boolean(),
  commitSha: optionalText,
  commits: z.array(commitSchema),
  hookChangedFiles: z.array(z.string()),
  pullRequestCreation: z.nullable(pullRequestCreation),
  passHistory,
  pullRequestSummary,
});

/** Of `bridge`, `review`, `ship` and `push`. */
export type PipelineFields = z.infer<typeof pipelineFields>;
export const schema = resultSchema(["passed", "ready"], pipelineFields);
