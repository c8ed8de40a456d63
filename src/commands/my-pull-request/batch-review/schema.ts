import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../../engine/envelope.ts";
import { roles, scope, verdict } from "../../pull-request/shared-schemas.ts";

const outcome = z.object({
  status: z.enum(["passed", "not_passed", "error", "skipped"]),
  title: z.string(),
  url: z.string(),
  threshold: z.number(),
  errorMessage: optionalText,
  ...verdict.shape,
});

const fields = z.object({
  scope: z.nullable(scope),
  kinds: roles,
  totalListed: z.int(),
  outcomes: z.array(outcome),
  cancelledRemaining: z.boolean(),
  dryRun: z.boolean(),
});

export type BatchFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
