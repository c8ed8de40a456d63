import * as z from "zod/mini";
import { namedCommits, optionalText, resultSchema } from "../../../engine/envelope.ts";
import { provider } from "../shared-schemas.ts";

const fields = z.object({
  repositoryPath: optionalText,
  platform: z.nullable(provider),
  sourceBranch: optionalText,
  targetBranch: optionalText,
  title: optionalText,
  description: optionalText,
  url: optionalText,
  number: z.nullable(z.int()),
  /** The branch's commits whose changes have no receipt. This command reviews nothing. */
  unreviewedCommits: namedCommits,
  didPush: z.boolean(),
  dryRun: z.boolean(),
});

export type CreateFields = z.infer<typeof fields>;
export const schema = resultSchema(["created", "existing", "ready"], fields);
