import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({ content: optionalText });

export type ProbeFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
