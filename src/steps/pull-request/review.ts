import { showPath } from "../../domain/diff/paths.ts";
import note from "../../domain/pull-request/review-note.md";
import type { Review } from "../../domain/review/answer.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { joinLines, listSome, shorten } from "../../domain/text.ts";
import type { Context } from "../context.ts";
import { type FetchedPull, fetchedPullSlot, voidedSlot } from "../journal/pull-request.ts";
import { loadReviewRules, offerReview } from "../review/review.ts";

const DESCRIPTION_CHARS = 4000;

/** A fetched pull request, with the key that its turns and effects are recorded under. */
export interface PullUnderReview extends FetchedPull {
  key: string;
  /** The pull request's own key, whichever of its heads is read. */
  name: string;
}

/** The repository's own instructions for agents apply only if it is the pull request's. */
export async function loadPullRequestRules(ctx: Context, root: string, isSameProject: boolean): Promise<ReviewRules> {
  const { threshold, skillPromptTuning } = ctx.config.pullRequestReview;
  const { rulesRoot, tuning, ...rules } = await loadReviewRules(ctx, root);
  const ownTuning = joinLines(note.trim(), skillPromptTuning || tuning);
  return { ...rules, threshold, tuning: ownTuning, rulesRoot: isSameProject ? rulesRoot : undefined };
}

/** Reads the pull request once, and again after `voidReview`. */
export async function loadForReview(
  ctx: Context,
  name: string,
  read: () => Promise<FetchedPull>,
): Promise<PullUnderReview> {
  const key = `${name}#${ctx.session.recall(voidedSlot(name)) ?? 0}:`;
  return { ...(await ctx.session.read(fetchedPullSlot({ key }), read)), key, name };
}

export function voidReview(ctx: Context, { name }: PullUnderReview): void {
  ctx.session.record(voidedSlot(name), (ctx.session.recall(voidedSlot(name)) ?? 0) + 1);
}

/** The review with the secret scan's findings first, or undefined while it has no answer. It does not pause. */
export async function offerPullReview(
  ctx: Context,
  subject: PullUnderReview,
  rules: ReviewRules,
  purpose?: string,
): Promise<Review | undefined> {
  const { key, pull, files, withheld, secretFindings } = subject;
  const text = joinLines(
    `${pull.url} (${pull.sourceBranch} into ${pull.targetBranch})`,
    pull.title,
    shorten(pull.description, DESCRIPTION_CHARS),
    withheld.length > 0 && `Changed, but not shown by the forge: ${listSome(withheld.map(showPath), 100)}`,
  );
  const { review } = await offerReview(ctx, {
    key: `${key}review`,
    purpose,
    rules,
    material: { title: "pull request diff", subject: key },
    context: [{ title: "pull request", subject: key, text }],
    files: async () => files,
    lineNumbers: true,
  });
  if (!review) return undefined;
  // One part that blocks decides, so the others need no answer.
  ctx.turns.withdraw(key);
  return { ...review, details: [...secretFindings, ...review.details] };
}
