import * as z from "zod/mini";
import { factsSchema } from "../../domain/report/facts-schema.ts";
import { PERIOD_TYPES } from "../../domain/report/names.ts";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  /** The first repository, as is `passHistoryFilePath`. `facts` lists them all. */
  repositoryPath: optionalText,
  periodType: z.nullable(z.enum(PERIOD_TYPES)),
  passHistoryFilePath: optionalText,
  outputFilePath: optionalText,
  renderMode: z.nullable(z.enum(["local", "ai", "ai-fallback-local"])),
  reportProvider: z.nullable(z.enum(["local", "host-agent"])),
  facts: z.nullable(factsSchema),
  markdown: optionalText,
});

export type ReportFields = z.infer<typeof fields>;
export const schema = resultSchema(["generated"], fields);
