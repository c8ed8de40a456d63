import * as z from "zod/mini";
import { errorSchema, resultSchema } from "../../engine/envelope.ts";

const planned = { repositoryPath: z.string(), message: z.string(), files: z.array(z.string()) };
export const commitSchema = z.object({ ...planned, sha: z.string() });

const fields = z.object({
  commits: z.array(commitSchema),
  /** What a dry run would commit. */
  plan: z.array(z.object(planned)),
  dryRun: z.boolean(),
  didCommit: z.boolean(),
  hookChangedFiles: z.array(z.string()),
  summarizedFiles: z.array(z.string()),
  failures: z.array(z.object({ repositoryPath: z.string(), error: errorSchema })),
});

export type CommitFields = z.infer<typeof fields>;
export const schema = resultSchema(["committed", "ready"], fields);
