import * as z from "zod/mini";
import { resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  files: z.array(z.object({ path: z.string(), action: z.enum(["created", "updated", "removed", "unchanged"]) })),
});

/** Of every command that installs or removes files. */
export type InstallFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
