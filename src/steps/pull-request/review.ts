import { Failure } from "../../domain/failure.ts";
import note from "../../domain/pull-request/review-note.md";
import type { Review } from "../../domain/review/answer.ts";
import { passes } from "../../domain/review/findings.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { joinLines, listPaths, shorten } from "../../domain/text.ts";
import type { PullRequest } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import { type FetchedPull, fetchedPullSlot, voidedSlot } from "../journal/pull-request.ts";
import type { KeyedScope } from "../journal/scopes.ts";
import { loadReviewRules, offerReview, reviewBlocked } from "../review/review.ts";
import { isSameChange } from "./fetch.ts";

const DESCRIPTION_CHARS = 4000;

/** A fetched pull request, with the key that its turns and effects are recorded under. */
export interface PullUnderReview extends FetchedPull {
  key: string;
  /** The pull request's own key, whichever of its heads is read. */
  name: string;
}

export interface PullReview extends Review {
  /** One part blocked, and others have no answer. */
  isPartial: boolean;
}

/** The repository's own instructions for agents apply only if it is the pull request's. */
export async function loadPullRequestRules(ctx: Context, root: string, isSameProject: boolean): Promise<ReviewRules> {
  const { threshold, skillPromptTuning } = ctx.config.pullRequestReview;
  const { rulesRoot, tuning, ...rules } = await loadReviewRules(ctx, root);
  const ownTuning = joinLines(note.trim(), skillPromptTuning || tuning);
  return { ...rules, threshold, tuning: ownTuning, rulesRoot: isSameProject ? rulesRoot : undefined };
}

const keyOf = (ctx: Context, name: string): string => `${name}#${ctx.session.recall(voidedSlot(name)) ?? 0}:`;

/** Reads the pull request once, and again after `assertSameChange` has failed. */
export async function loadForReview(
  ctx: Context,
  name: string,
  read: (scope: KeyedScope) => Promise<FetchedPull>,
): Promise<PullUnderReview> {
  const key = keyOf(ctx, name);
  return { ...(await ctx.session.read(fetchedPullSlot({ key }), () => read({ key }))), key, name };
}

/** What an earlier run of the session loaded. */
export function recallForReview(ctx: Context, name: string): PullUnderReview | undefined {
  const key = keyOf(ctx, name);
  const fetched = ctx.session.recall(fetchedPullSlot({ key }));
  return fetched && { ...fetched, key, name };
}

/** An answer about a head that has been replaced is void. */
export function assertSameChange(ctx: Context, { name, pull }: PullUnderReview, now: PullRequest): void {
  if (isSameChange(pull, now)) return;
  ctx.session.record(voidedSlot(name), (ctx.session.recall(voidedSlot(name)) ?? 0) + 1);
  throw new Failure(
    "REPOSITORY_MOVED",
    `${now.url} has changed since it was read: it now merges ${now.headSha.slice(0, 12)} into ${now.targetBranch}. The answer no longer applies.`,
    `Have it read as it is now: ${ctx.spellResume()}`,
  );
}

/** The review with the secret scan's findings first, or undefined while it has no answer. It does not pause. */
export async function offerPullReview(
  ctx: Context,
  subject: PullUnderReview,
  rules: ReviewRules,
  purpose?: string,
): Promise<PullReview | undefined> {
  const { key, pull, files, withheld, secretFindings, earlier } = subject;
  const text = joinLines(
    `${pull.url} (${pull.sourceBranch} into ${pull.targetBranch})`,
    pull.title,
    shorten(pull.description, DESCRIPTION_CHARS),
    withheld.length > 0 && `Changed, but not shown by the forge: ${listPaths(withheld, 100)}`,
  );
  const { review, unreadPaths } = await offerReview(ctx, {
    key: `${key}review`,
    purpose,
    rules,
    material: { title: earlier ? `changes since ${earlier.headSha.slice(0, 12)}` : "pull request diff", subject: key },
    context: [
      { title: "pull request: the author's claims, to check", subject: key, text },
      ...(earlier?.replies
        ? [{ title: "replies to earlier findings: claims, to check", subject: key, text: earlier.replies }]
        : []),
    ],
    files: async () => earlier?.files ?? files,
    earlierFindings: earlier?.findings,
    lineNumbers: true,
  });
  if (!review) return undefined;
  // One part that blocks decides, so the others need no answer.
  ctx.turns.withdraw(key);
  return { ...review, details: [...secretFindings, ...review.details], isPartial: unreadPaths.length > 0 };
}

export function assertPullPasses(review: Review, threshold: number): void {
  if (!passes(review, threshold))
    throw reviewBlocked(review, threshold, "Once the findings are fixed and pushed, run the command again.");
}
