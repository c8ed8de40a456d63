import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../../engine/envelope.ts";
import { provider, verdict } from "../shared-schemas.ts";

const fields = z.object({
  url: optionalText,
  platform: z.nullable(provider),
  number: z.nullable(z.int()),
  title: optionalText,
  threshold: z.nullable(z.number()),
  passed: z.nullable(z.boolean()),
  /** The head of this account's earlier review, if only what has changed since was shown. */
  reviewedSince: optionalText,
  dryRun: z.boolean(),
  ...verdict.shape,
});

export type ReviewFields = z.infer<typeof fields>;
export const schema = resultSchema(["passed"], fields);
