import { createHash } from "node:crypto";
import { type FileDiff, linesOf } from "../diff/parse.ts";
import type { Finding, Review } from "../review/answer.ts";
import { locateFinding, type Place, passes } from "../review/findings.ts";
import { joinLines, listPaths, showPlace } from "../text.ts";

// A marker counts only at the very start of a comment, where no quoted text can be.
export const SUMMARY_MARKER = "<!-- smart-commit:summary -->";
export const REPLY_MARKER = "<!-- smart-commit:reply -->";
export const FINDING_MARKER = "<!-- smart-commit:finding ";

export interface PlacedFinding {
  finding: Finding;
  /** Starts the body, and is the same when a later review finds the same thing. */
  marker: string;
  comment: {
    path: string;
    oldPath: string;
    oldLine: number | null;
    newLine: number | null;
    body: string;
    suggestion?: string;
  };
}

/** Sorts findings into those that sit on a line of the diff and those that do not. */
export function placeComments(findings: Finding[], files: FileDiff[]): { placed: PlacedFinding[]; misfits: Finding[] } {
  const [placed, misfits]: [PlacedFinding[], Finding[]] = [[], []];
  const counts = new Map<string, number>();
  for (const finding of findings) {
    const place = locateFinding(finding, files);
    if (!place) {
      misfits.push(finding);
      continue;
    }
    const { file, line } = place;
    const identity = findingIdentity(finding, place);
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    const hash = createHash("sha256")
      .update(`${identity}${counts.get(identity)}`)
      .digest("hex")
      .slice(0, 16);
    const marker = `${FINDING_MARKER}${hash} -->`;
    const comment = {
      path: file.path,
      oldPath: file.oldPath,
      oldLine: line.kind === "added" ? null : line.oldLine,
      newLine: line.kind === "removed" ? null : line.newLine,
      body: `${marker}\n**${finding.severity}** ${finding.message}`,
      // A removed line is not there to replace.
      suggestion: line.kind === "removed" ? undefined : finding.suggestion,
    };
    placed.push({ finding, marker, comment });
  }
  return { placed, misfits };
}

/** Neither the wording, which a model changes each time, nor the line's number, which a later push shifts. */
function findingIdentity({ severity }: Finding, { file, line }: Place): string {
  const twinsAbove = [...linesOf(file.body)].filter(
    ({ raw, oldLine, newLine }) => raw === line.raw && oldLine + newLine < line.oldLine + line.newLine,
  );
  return JSON.stringify([file.path, line.raw, twinsAbove.length, severity]);
}

export interface Summary {
  review: Review;
  threshold: number;
  headSha: string;
  targetBranch: string;
  /** One part blocked, so the others were not answered. A later review cannot build on such a one. */
  isPartial: boolean;
  findings: Finding[];
  unread: string[];
}

export function summaryComment({
  review,
  threshold,
  headSha,
  targetBranch,
  isPartial,
  findings,
  unread,
}: Summary): string {
  const verdict = passes(review, threshold) ? "passed" : "not passed";
  return [
    `${SUMMARY_MARKER}\n**Review ${verdict}: ${review.score}/10** (must be over ${threshold}) at ${headSha} into ${code(targetBranch)}${isPartial ? ", in part" : ""}`,
    review.summary,
    joinLines(...findings.map(listItem)),
    unread.length > 0 && `Not read: ${listPaths(unread.map(code), 50)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function listItem({ severity, filePath, lineNumber, message }: Finding): string {
  const place = filePath ? ` ${code(showPlace(filePath, lineNumber))}` : "";
  return `- **${severity}**${place} ${message.replaceAll("\n", "\n  ")}`;
}

function code(text: string): string {
  return `\`${text.replaceAll("`", "'")}\``;
}
