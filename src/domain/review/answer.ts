import * as z from "zod/mini";
import { assertFilledIn } from "../placeholder.ts";
import { maskSecrets } from "../secrets/gate.ts";
import { parseShape } from "../shape.ts";
import { SEVERITIES, type Severity } from "./names.ts";

export interface Finding {
  severity: Severity;
  message: string;
  filePath?: string;
  lineNumber?: number;
  quote?: string;
  /** The whole fix for the line, in a review of a pull request. */
  suggestion?: string;
  /** From 1, in a result. `--dismiss` takes it. */
  number?: number;
}

export interface Review {
  score: number;
  summary: string;
  details: Finding[];
}

/** Models often quote their numbers and vary the case of a severity. */
const tidied = <T extends z.ZodMiniType>(tidy: (text: string) => unknown, schema: T) =>
  z.pipe(
    z.transform((value) => (typeof value === "string" ? tidy(value.trim()) : value)),
    schema,
  );
const toNumber = (text: string): unknown => (/^\d+(\.\d+)?$/.test(text) ? Number(text) : text || undefined);

const SCORE = "must be a number from 0 to 10";
const TEXT = "must be a string";
const finding = z.object(
  {
    severity: tidied((text) => text.toUpperCase(), z.enum(SEVERITIES, "must be P0, P1, P2 or P3")),
    message: z.string(TEXT).check(z.minLength(1, "must not be empty")),
    filePath: z.nullish(z.string(TEXT)),
    lineNumber: z.optional(tidied(toNumber, z.nullish(z.int("must be a whole number")))),
    quote: z.nullish(z.string(TEXT)),
    suggestion: z.nullish(z.string(TEXT)),
  },
  "must be an object",
);
const review = z.object({
  score: tidied(toNumber, z.number(SCORE).check(z.gte(0, SCORE), z.lte(10, SCORE))),
  decision: z.optional(z.unknown()),
  summary: z.string(TEXT),
  details: z.nullish(z.array(finding, "must be a list")),
});

/** `isRefused` says that the answer's own decision is to block. */
export async function parseReview(content: unknown): Promise<{ review: Review; isRefused: boolean }> {
  const { score, decision, summary, details } = parseShape(review, content);
  assertFilledIn(summary, "The summary");
  const findings: Finding[] = [];
  for (const { severity, message, filePath, lineNumber, quote, suggestion } of details ?? []) {
    assertFilledIn(message, "A finding's message");
    findings.push({
      severity,
      message: await maskSecrets(message),
      ...(filePath && { filePath }),
      ...(lineNumber && lineNumber > 0 && { lineNumber }),
      ...(quote && { quote: await maskSecrets(quote) }),
      // A masked suggestion would put the mask into the code.
      ...(suggestion && suggestion === (await maskSecrets(suggestion)) && { suggestion }),
    });
  }
  const isRefused = /^\s*(?:block|fail|reject|request|changes|not.?pass)/i.test(String(decision));
  return { review: { score, summary: await maskSecrets(summary), details: findings }, isRefused };
}
