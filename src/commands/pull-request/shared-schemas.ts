import * as z from "zod/mini";
import { findingSchema, optionalText } from "../../engine/envelope.ts";

export const provider = z.enum(["github", "gitlab", "gitea"]);
export const scope = z.enum(["account", "workspace"]);
export const checksState = z.enum(["passing", "failing", "pending", "none"]);
export const roles = z.array(z.enum(["created", "assigned", "reviewer"]));

const commentAction = z.enum(["created", "updated", "skipped", "failed"]);

/** What the review of one pull request came to, alone or in a batch. */
export const verdict = z.object({
  headSha: optionalText,
  score: z.nullable(z.number()),
  reviewSummary: optionalText,
  reviewDetails: z.array(findingSchema),
  summarizedFiles: z.array(z.string()),
  unreadFiles: z.array(z.string()),
  summaryCommentAction: commentAction,
  inlineCommentAction: commentAction,
  approved: z.boolean(),
  merged: z.boolean(),
});

export type Verdict = z.infer<typeof verdict>;
