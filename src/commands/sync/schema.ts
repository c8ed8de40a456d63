import * as z from "zod/mini";
import { namedCommits, optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  repositoryPath: optionalText,
  branch: optionalText,
  /** Null on a trunk. */
  target: optionalText,
  remoteBranch: optionalText,
  /** Null while it is not known, and when there was nothing to do. */
  method: z.nullable(z.enum(["rebase", "merge", "fast-forward"])),
  previousHeadSha: optionalText,
  headSha: optionalText,
  /** How many commits came from the remote branch. */
  takenCommitCount: z.int(),
  droppedCommits: namedCommits,
  conflictedFiles: z.array(z.string()),
  dryRun: z.boolean(),
});

export type SyncFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok", "ready"], fields);
