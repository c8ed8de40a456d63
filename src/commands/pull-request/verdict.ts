import type { Review } from "../../domain/review/answer.ts";
import type { PullUnderReview } from "../../steps/pull-request/review.ts";
import type { Verdict } from "./shared-schemas.ts";

export const BLANK_VERDICT: Verdict = {
  headSha: null,
  score: null,
  reviewSummary: null,
  reviewDetails: [],
  summarizedFiles: [],
  unreadFiles: [],
  inlineCommentAction: "skipped",
  summaryCommentAction: "skipped",
  approved: false,
  merged: false,
};

export function reviewFields({ pull, files, unread }: PullUnderReview, review: Review | undefined): Partial<Verdict> {
  return {
    headSha: pull.headSha || null,
    summarizedFiles: files.filter((file) => file.summarizedAs).map(({ path }) => path),
    unreadFiles: unread,
    ...(review && { score: review.score, reviewSummary: review.summary, reviewDetails: review.details }),
  };
}

/** What was and was not posted, such as "summary created, no inline comment posted, not approved, not merged". */
export function describeActions(verdict: Verdict, isDryRun: boolean): string {
  if (isDryRun) return "nothing was posted, since this is a dry run";
  const { summaryCommentAction: summary, inlineCommentAction: inline, approved, merged } = verdict;
  return [
    summary === "skipped" ? "no summary posted" : `summary ${summary}`,
    inline === "skipped" ? "no new inline comment posted" : `inline comments ${inline}`,
    approved ? "approved" : "not approved",
    merged ? "merged" : "not merged",
  ].join(", ");
}
