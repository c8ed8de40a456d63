import * as z from "zod/mini";
import { findingSchema, optionalText, resultSchema } from "../../../engine/envelope.ts";
import { checksState } from "../shared-schemas.ts";

const fields = z.object({
  url: optionalText,
  headSha: optionalText,
  checks: z.nullable(checksState),
  merged: z.boolean(),
  /** It has joined a merge queue or train, which has not merged it yet. */
  queued: z.boolean(),
  /** With NOT_MERGEABLE, every reason. */
  reasons: z.array(z.string()),
  reviewedBy: z.nullable(z.enum(["approval", "receipts", "review"])),
  score: z.nullable(z.number()),
  reviewDetails: z.array(findingSchema),
  branchDeleted: z.boolean(),
  /** The URLs of the pull requests that were stacked on its branch. */
  retargeted: z.array(z.string()),
  dryRun: z.boolean(),
});

export type MergeFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
