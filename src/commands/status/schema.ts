import * as z from "zod/mini";
import { optionalText, resultSchema } from "../../engine/envelope.ts";
import { checksState } from "../pull-request/shared-schemas.ts";

const names = z.array(z.string());

const pullRequest = z.object({
  url: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  draft: z.boolean(),
  targetBranch: z.string(),
  checks: checksState,
  failedChecks: names,
  pendingChecks: names,
  /** Those who approved this very head. */
  approvedBy: names,
  changesRequestedBy: names,
  openThreads: z.int(),
  /** Null while the forge has not worked it out. */
  hasConflicts: z.nullable(z.boolean()),
  /** Why the forge's own rules forbid a merge now. */
  blockers: names,
  queued: z.boolean(),
});

const fields = z.object({
  branch: optionalText,
  target: optionalText,
  /** The commits that a push would send. */
  ahead: z.int(),
  /** The commits that a sync would take in, as last fetched: the remote branch's and the target's. */
  behind: z.int(),
  uncommittedFiles: names,
  unreviewedFiles: names,
  pullRequest: z.nullable(pullRequest),
  next: optionalText,
});

export type PullStatus = z.infer<typeof pullRequest>;
export type StatusFields = z.infer<typeof fields>;
export const schema = resultSchema(["ok"], fields);
