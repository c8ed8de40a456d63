import * as z from "zod/mini";
import { resultSchema } from "../../../engine/envelope.ts";
import { checksState, roles, scope } from "../../pull-request/shared-schemas.ts";

const item = z.object({
  title: z.string(),
  url: z.string(),
  number: z.int(),
  repoName: z.string(),
  projectPath: z.string(),
  roles,
  sourceBranch: z.string(),
  targetBranch: z.string(),
  draft: z.boolean(),
  /** Null if the forge would not tell. */
  checks: z.nullable(checksState),
  author: z.string(),
  updatedAt: z.string(),
});

const fields = z.object({ scope: z.nullable(scope), kinds: roles, items: z.array(item) });

export type ListFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
