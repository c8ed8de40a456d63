import { isAbsent, parseEntries, statesOf } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import type { Review } from "../../domain/review/answer.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { once } from "../../domain/text.ts";
import { indexOf, withScratchObjects } from "../../git/index-file.ts";
import { tryGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { readDiff } from "../diff/read-diff.ts";
import type { Coverage } from "../journal/review.ts";
import { coverageSlot, earlierReviewSlot, isFixSlot } from "../journal/review.ts";
import { snapshotKey } from "../journal/snapshot.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { recallSnapshot, workOf } from "../snapshot/work.ts";
import { offerReview } from "./review.ts";

/** Offers the snapshot's review: all of it or, after a block, what has changed since. `labels` are a plan's change ids. */
export async function offerSnapshotReview(
  ctx: Context,
  snapshot: Snapshot,
  rules: ReviewRules,
  labels?: Map<string, string[]>,
): Promise<Review | undefined> {
  const { key, repo } = snapshot;
  const blocked = ctx.session.recall(coverageSlot({ key: snapshotKey(repo, workOf(ctx, repo).blocked ?? 0) }));
  const fixSince = once((): Promise<FileDiff[] | undefined> => changesSince(ctx, snapshot, earlier as Coverage));
  const earlier = await ctx.session.read(earlierReviewSlot(snapshot), () => blocked ?? null);
  const isFix =
    earlier !== null && (await ctx.session.read(isFixSlot(snapshot), async () => (await fixSince()) !== undefined));

  const { review, unreadPaths, isFirstPartRead } = await offerReview(ctx, {
    key: `${key}:review`,
    rules,
    // A plan needs the whole diff with its ids, so then the fix must not stand in for it.
    material: isFix
      ? { title: "changes since the review", subject: labels ? `${key}:fix` : key }
      : { title: "staged diff", subject: key },
    files: async () => (isFix && (await fixSince())) || snapshot.files(),
    labels: isFix ? undefined : labels,
    earlierFindings: earlier?.findings,
  });
  if (review) {
    const findings = [...(isFirstPartRead ? [] : (earlier?.findings ?? [])), ...review.details];
    await ctx.session.read(coverageSlot(snapshot), () => ({
      snapshotNumber: snapshot.number,
      unreadPaths,
      findings,
    }));
  }
  return review;
}

/** The diff from what was reviewed to the snapshot, or undefined if what was reviewed can no longer be rebuilt. */
async function changesSince(
  ctx: Context,
  snapshot: Snapshot,
  { snapshotNumber, unreadPaths }: Coverage,
): Promise<FileDiff[] | undefined> {
  const before = recallSnapshot(ctx, snapshot.repo, snapshotNumber);
  if (before.head !== snapshot.head) return undefined;
  const unread = new Set(unreadPaths);
  // A rename that was not read is known here by its new path only, so no deletion then counts as read.
  const reviewed = parseEntries(before.raw).filter(
    ({ gitPath, after }) => !unread.has(unquotePath(gitPath)) && !(unread.size > 0 && isAbsent(after)),
  );
  const current = withScratchObjects(await snapshot.index());
  const tree = await tryGit(await indexOf(current, snapshot.base, statesOf(reviewed, "after")), ["write-tree"]);
  if (tree.code !== 0) return undefined;

  return (
    await readDiff(ctx, current, { from: tree.stdout.toString().trim() }, before.raw + snapshot.raw, snapshot.base)
  ).files;
}
