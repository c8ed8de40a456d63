import { type DiffLine, type FileDiff, linesOf } from "../diff/parse.ts";
import { squeeze } from "../text.ts";
import type { Finding, Review } from "./answer.ts";
import { SEVERITIES, type Severity } from "./names.ts";

export interface Place {
  file: FileDiff;
  line: DiffLine;
}

/** The diff line that a finding is about: by its quote if that is found, else by its line number. */
export function locateFinding({ filePath, lineNumber, quote }: Finding, files: FileDiff[]): Place | undefined {
  const candidates = filePath ? filesNamed(filePath, files) : files;
  const places = candidates.flatMap((file) =>
    [...linesOf(file.body)].filter(({ kind }) => kind !== "hunk" && kind !== "note").map((line) => ({ file, line })),
  );
  const distance = ({ line }: Place): number =>
    (line.kind === "removed" ? 1e9 : 0) +
    (lineNumber ? Math.abs(line.newLine - lineNumber) : line.kind === "added" ? 0 : 1);
  const [quoted] = matchQuote(quote ?? "", places).sort((a, b) => distance(a) - distance(b));
  if (quoted || !filePath) return quoted;
  return places.find(({ line }) => line.kind !== "removed" && line.newLine === lineNumber);
}

function filesNamed(filePath: string, files: FileDiff[]): FileDiff[] {
  for (const name of [filePath, filePath.replaceAll("\\", "/").replace(/^(?:\.|a|b)\//, "")]) {
    const named = files.filter(({ path }) => path === name);
    const found = named.length > 0 ? named : files.filter(({ oldPath }) => oldPath === name);
    if (found.length > 0) return found;
  }
  return [];
}

// A quote may keep the line number and marker that we showed, or be only a piece of the line.
function matchQuote(quote: string, places: Place[]): Place[] {
  const typed = squeeze(quote.trim().split("\n")[0] ?? "");
  const spellings = [typed, squeeze(typed.replace(/^(?:\d+ )?[-+]?/, ""))].filter(Boolean);
  if (spellings.length === 0) return [];
  const exact = places.filter(({ line }) => spellings.includes(squeeze(line.text)));
  if (exact.length > 0) return exact;
  return places.filter(({ line }) =>
    spellings.some((piece) => piece.length >= 6 && squeeze(line.text).includes(piece)),
  );
}

/** Sets or corrects a finding's path and line from the diff. */
export function placeFinding(finding: Finding, files: FileDiff[]): Finding {
  const place = locateFinding(finding, files);
  if (!place) return finding;
  const { file, line } = place;
  return { ...finding, filePath: file.path, lineNumber: line.kind === "removed" ? line.oldLine : line.newLine };
}

/** The review of a change from those of its parts: the lowest score counts. */
export function combineReviews(parts: Review[]): Review {
  // Two parts can show the same lines.
  const isRepeat = (finding: Finding, part: number): boolean =>
    parts.slice(0, part).some(({ details }) => details.some((other) => isSameFinding(finding, other)));
  return {
    score: Math.min(...parts.map(({ score }) => score)),
    summary: [...new Set(parts.map(({ summary }) => summary))].join("\n"),
    details: parts
      .flatMap(({ details }, at) => details.filter((finding) => !isRepeat(finding, at)))
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
  };
}

export function passes({ score }: Review, threshold: number): boolean {
  return score > threshold;
}

const TOP_SCORE: Record<Severity, number> = { P0: 3, P1: 6, P2: 8, P3: 10 };

/** The highest score that goes with the worst of the findings. */
export function topScoreFor(findings: Finding[]): number {
  return findings.reduce((top, { severity }) => Math.min(top, TOP_SCORE[severity]), 10);
}

/** How a passing score contradicts the rest of its answer, if it does. */
export function contradictionIn(review: Review, isRefused: boolean, threshold: number): string | undefined {
  if (!passes(review, threshold)) return undefined;
  const worst = review.details.find(({ severity }) => TOP_SCORE[severity] <= threshold);
  const cause = worst
    ? `a ${worst.severity} finding allows at most ${TOP_SCORE[worst.severity]}`
    : isRefused && 'the decision is "block"';
  return cause
    ? `The score ${review.score} passes, but ${cause}. If the defect is real, score it ${threshold} or lower.`
    : undefined;
}

export function isSameFinding(a: Finding, b: Finding): boolean {
  return (
    a.message === b.message && a.filePath === b.filePath && a.lineNumber === b.lineNumber && a.severity === b.severity
  );
}

/** The review less the dismissed findings, with its score raised to the top of what the others allow. */
export function withoutFindings(review: Review, dismissed: Finding[]): Review {
  const details = review.details.filter((finding) => !dismissed.some((other) => isSameFinding(finding, other)));
  return details.length === review.details.length
    ? review
    : { ...review, details, score: Math.max(review.score, topScoreFor(details)) };
}
