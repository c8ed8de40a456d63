import {
  type PlacedFinding,
  placeComments,
  SUMMARY_MARKER,
  summaryComment,
} from "../../domain/pull-request/comments.ts";
import type { Finding } from "../../domain/review/answer.ts";
import { passes } from "../../domain/review/findings.ts";
import { inert } from "../../forge/inert.ts";
import type { Forge } from "../../forge/types.ts";
import type { Context, Report } from "../context.ts";
import {
  type CommentAction,
  inlineCountSlot,
  inlineEffect,
  type ReviewActions,
  summaryActionSlot,
  summaryEffect,
} from "../journal/pull-request.ts";
import type { PullReview, PullUnderReview } from "./review.ts";

// Each write here follows a fresh look for its marker. So a resume and a second review need no other probe.

/** Posts the review's comments, and reports each kind as failed until it has arrived. */
export async function postComments(
  ctx: Context,
  forge: Forge,
  subject: PullUnderReview,
  review: PullReview,
  report: Report<ReviewActions>,
): Promise<void> {
  const settings = ctx.config.pullRequestReview;
  const { pull, files, unread, secretFindings } = subject;
  const isClean = passes(review, settings.threshold) && secretFindings.length === 0;
  const wanted =
    isClean && settings.skipCommentOnPass
      ? []
      : review.details.filter(({ severity }) => settings.commentSeverities.includes(severity));
  const { placed, misfits } = placeComments(wanted, files);

  report({ inlineCommentAction: "failed" });
  const inline = await ctx.session.effect(inlineEffect(subject), {
    act: () => postInline(ctx, forge, subject, placed),
  });
  report({ inlineCommentAction: inline.action, summaryCommentAction: "failed" });
  const unplaced = [
    ...misfits,
    ...placed.filter(({ marker }) => inline.refused.includes(marker)).map(({ finding }) => finding),
  ];

  const isListed = (finding: Finding): boolean =>
    settings.summarySeverities.includes(finding.severity) || unplaced.includes(finding);
  const body = summaryComment({
    review,
    threshold: settings.threshold,
    headSha: pull.headSha,
    targetBranch: pull.targetBranch,
    isPartial: review.isPartial,
    findings: review.details.filter(isListed),
    unread,
  });
  const summaryCommentAction = await ctx.session.effect(summaryEffect(subject), {
    async act() {
      const earlier = (await forge.myComments(pull)).findLast((comment) => comment.body.startsWith(SUMMARY_MARKER));
      // An earlier summary is always brought up to date, or it would go on listing defects that have been fixed.
      if (!earlier && isClean && settings.skipSummaryOnPass && unplaced.length === 0) return "skipped";
      const action = await ctx.session.read(summaryActionSlot(subject), () => (earlier ? "updated" : "created"));
      const text = inert(body, "comment");
      await (earlier ? forge.editComment(pull, { id: earlier.id, body: text }) : forge.addComment(pull, text));
      return action;
    },
  });
  report({ summaryCommentAction });
}

async function postInline(
  ctx: Context,
  forge: Forge,
  { key, pull }: PullUnderReview,
  placed: PlacedFinding[],
): Promise<{ action: CommentAction; refused: string[] }> {
  const posted = placed.length > 0 ? await forge.myInlineComments(pull) : [];
  const fresh = placed.filter(({ marker }) => !posted.some(({ body }) => body.startsWith(marker)));
  // What this session set out to post, which a resume can no longer tell from an earlier review's comments.
  const count = await ctx.session.read(inlineCountSlot({ key }), () => fresh.length);
  const comments = fresh.map(({ comment }) => ({ ...comment, body: inert(comment.body, "comment") }));
  const positions = comments.length > 0 ? await forge.addInlineComments(pull, comments) : [];
  const refused = fresh.filter((_, index) => positions.includes(index)).map(({ marker }) => marker);
  return { action: count === 0 ? "skipped" : refused.length === count ? "failed" : "created", refused };
}
