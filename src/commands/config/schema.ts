import * as z from "zod/mini";
import { treeSchema } from "../../config/schema.ts";
import { type Config, SETTINGS } from "../../config/settings.ts";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  config: z.nullable(treeSchema(SETTINGS) as z.ZodMiniType<Config>),
  sources: z.record(z.string(), z.string()),
  runtime: z.nullable(
    z.object({
      engine: z.string(),
      gitPath: optionalText,
      gitVersion: optionalText,
      gitSource: z.nullable(z.enum(["system", "bundled"])),
    }),
  ),
});

export type ConfigFields = z.infer<typeof fields>;
export const schema = resultSchema(["resolved"], fields);
