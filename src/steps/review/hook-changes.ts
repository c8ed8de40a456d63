import type { Review } from "../../domain/review/answer.ts";
import { combineReviews, passes } from "../../domain/review/findings.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { once } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { readDiff } from "../diff/read-diff.ts";
import type { MadeCommit } from "../journal/commit.ts";
import { offerReview } from "./review.ts";

/** Reviews what hooks added to the commits, pausing if need be. Undefined if they added nothing. */
export async function reviewHookChanges(
  ctx: Context,
  repo: Repository,
  commits: MadeCommit[],
  rules: ReviewRules,
): Promise<Review | undefined> {
  const reviews: Review[] = [];
  for (const { sha, hookChange } of commits) {
    if (!hookChange) continue;
    const files = once(async () => {
      const raw = await readRawDiff(repo, hookChange.range);
      return (await readDiff(ctx, repo, hookChange.range, raw, commits[0]?.parent ?? repo.emptyTree)).files;
    });
    const material = { title: `what git hooks changed in commit ${sha.slice(0, 7)}`, subject: sha };
    const { review } = await offerReview(ctx, { key: `hook-change:${sha}`, rules, material, files });
    if (review) reviews.push(review);
  }
  if (reviews.every((review) => passes(review, rules.threshold))) ctx.turns.pauseIfWaiting();
  return reviews.length > 0 ? combineReviews(reviews) : undefined;
}
