import * as z from "zod/mini";
import { BLOCKING_CODES } from "../domain/failure.ts";
import { SEVERITIES } from "../domain/review/names.ts";

// Flows import only the types of this file and of the schema files, so that zod stays off their path.

export const optionalText = z.nullable(z.string());

export const namedCommits = z.array(z.object({ sha: z.string(), subject: z.string() }));

export const errorSchema = z.object({
  code: z.enum([...BLOCKING_CODES, "CONFIG_ERROR", "RUNTIME_ERROR"]),
  message: z.string(),
  hint: z.string(),
});

export const findingSchema = z.object({
  number: z.optional(z.int()),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  filePath: z.optional(z.string()),
  lineNumber: z.optional(z.int()),
  quote: z.optional(z.string()),
});

const envelope = z.object({
  schemaVersion: z.literal("1"),
  status: z.string(),
  command: z.string(),
  summary: z.string(),
  sessionPath: optionalText,
  requestPath: optionalText,
  turnId: optionalText,
  purpose: optionalText,
  pendingTurns: z.array(z.object({ turnId: z.string(), purpose: z.string(), requestPath: z.string() })),
  briefPaths: z.array(z.string()),
  secrets: z.optional(
    z.array(z.object({ filePath: z.string(), lineNumber: z.int(), rule: z.string(), fingerprint: z.string() })),
  ),
  warnings: z.array(z.string()),
  error: z.nullable(errorSchema),
});

/** The fields of every result. */
export type Envelope = z.infer<typeof envelope>;

/** The schema of a command's whole result, from its statuses on success and its own fields. */
export function resultSchema(successes: string[], fields: z.ZodMiniObject): z.ZodMiniType {
  const status = z.enum([...successes, "needs_host_agent", "blocked", "error"]);
  return z.object({ ...envelope.shape, status, ...fields.shape });
}
