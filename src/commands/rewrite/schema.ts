import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  repositoryPath: optionalText,
  previousHeadSha: optionalText,
  /** Where the branch is afterwards. */
  headSha: optionalText,
  /** The commits after the base, oldest first. In a dry run, a new one has no `sha`. */
  commits: z.array(
    z.object({ sha: optionalText, message: z.string(), files: z.array(z.string()), isNew: z.boolean() }),
  ),
  /** The files with a change that the plan skipped or did not name. */
  uncommittedFiles: z.array(z.string()),
  dryRun: z.boolean(),
});

export type RewriteFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok", "ready"], fields);
