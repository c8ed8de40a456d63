import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  repositoryPath: optionalText,
  undoneCommits: z.array(z.object({ sha: z.string(), message: z.string() })),
  /** Where the branch is afterwards. Null if it has no commit left. */
  headSha: optionalText,
});

export type UndoFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok", "ready"], fields);
