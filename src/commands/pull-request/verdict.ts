import type { Review } from "../../domain/review/answer.ts";
import type { PullUnderReview } from "../../steps/pull-request/review.ts";
import type { Verdict } from "./shared-schemas.ts";

export const BLANK_VERDICT: Verdict = {
  ...{ headSha: null, score: null, reviewSummary: null, reviewDetails: [], summarizedFiles: [], unreadFiles: [] },
  ...{ inlineCommentAction: "skipped", summaryCommentAction: "skipped", approved: false, merged: false },
};

export function reviewFields({ pull, files, unread }: PullUnderReview, review: Review | undefined): Partial<Verdict> {
  return {
    headSha: pull.headSha || null,
    summarizedFiles: files.filter((file) => file.summarizedAs).map(({ path }) => path),
    unreadFiles: unread,
    ...(review && { score: review.score, reviewSummary: review.summary, reviewDetails: review.details }),
  };
}

/** Such as "summary created, approved", or "" if nothing was done. */
export function describeActions({ summaryCommentAction, inlineCommentAction, approved, merged }: Verdict): string {
  return [
    summaryCommentAction !== "skipped" && `summary ${summaryCommentAction}`,
    inlineCommentAction !== "skipped" && `inline comments ${inlineCommentAction}`,
    approved && "approved",
    merged && "merged",
  ]
    .filter(Boolean)
    .join(", ");
}
