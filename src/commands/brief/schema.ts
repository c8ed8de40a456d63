import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({ page: z.nullable(z.int()), pageCount: z.nullable(z.int()), text: optionalText });

export type BriefFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
