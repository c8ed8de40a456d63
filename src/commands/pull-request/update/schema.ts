import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../../engine/envelope.ts";

const fields = z.object({
  url: optionalText,
  title: optionalText,
  description: optionalText,
  targetBranch: optionalText,
  draft: z.nullable(z.boolean()),
  /** In a dry run, what would change. */
  changed: z.array(z.enum(["title", "description", "targetBranch", "draft"])),
  dryRun: z.boolean(),
});

export type UpdateFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
