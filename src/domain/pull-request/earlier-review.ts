import type { Finding } from "../review/answer.ts";
import type { Severity } from "../review/names.ts";
import { FINDING_MARKER } from "./comments.ts";

// Reads back what comments.ts has posted.

interface PostedSummary {
  headSha: string;
  /** Absent in a summary by 0.2.0. */
  targetBranch?: string;
  findings: Finding[];
}

const HEADING = /^.*\n\*\*Review .* at ([0-9a-f]{40,64})(?: into `(.+)`)?\r?$/m;
const LIST_ITEM = /^- \*\*(P[0-3])\*\*(?: `([^`\n]+?)(?::(\d+))?`)? (.*(?:\n {2}.*)*)/gm;

/** Undefined unless the review covered the whole of the head that it names. */
export function parseSummary(body: string): PostedSummary | undefined {
  const text = body.replace(/[\r\u200b]/g, "");
  const [, headSha, targetBranch] = HEADING.exec(text.split("\n", 2).join("\n")) ?? [];
  if (!headSha) return undefined;
  const findings = [...text.matchAll(LIST_ITEM)].map(([, severity, filePath, line, message = ""]) => ({
    severity: severity as Severity,
    message: message.replaceAll("\n  ", "\n"),
    ...(filePath && { filePath }),
    ...(line && { lineNumber: Number(line) }),
  }));
  return { headSha, targetBranch, findings };
}

export function parseInlineFinding(body: string): Pick<Finding, "severity" | "message"> | undefined {
  const text = body.replace(/[\r\u200b]/g, "");
  const [, severity, message = ""] = /^.*\n\*\*(P[0-3])\*\* ([\s\S]*)/.exec(text) ?? [];
  return severity && text.startsWith(FINDING_MARKER) ? { severity: severity as Severity, message } : undefined;
}
