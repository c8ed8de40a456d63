import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../../engine/envelope.ts";
import { pipelineFields } from "../../pipeline/schema.ts";

const thread = z.object({
  id: z.string(),
  filePath: optionalText,
  lineNumber: z.nullable(z.int()),
  reply: z.enum(["posted", "held", "gone", "none"]),
  resolved: z.boolean(),
});

const fields = z.object({
  ...pipelineFields.shape,
  url: optionalText,
  threads: z.array(thread),
  failedChecks: z.array(z.string()),
  descriptionUpdated: z.boolean(),
});

export type AddressFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
