import { type Entry, type PathState, parseEntries, pathsIn } from "../../domain/diff/entries.ts";
import { globMatcher } from "../../domain/globs.ts";
import { once } from "../../domain/text.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import type { Repository } from "../../git/repository.ts";
import { formatReceipts, loadReceipts, type Receipt, storeReceipts } from "../../receipts/receipts.ts";
import type { Context } from "../context.ts";
import { receiptsEffect, unstoredReceiptsSlot } from "../journal/review.ts";
import { withoutExcluded } from "../snapshot/staging.ts";

/** One file's change, of which the part from `before` to `reviewed` has a receipt. */
interface UnreviewedEntry extends Entry {
  reviewed: PathState;
}

export interface Unreviewed {
  /** A `reviewed` state may exist only among this run's scratch objects. */
  entries: UnreviewedEntry[];
  /** The lowest score among the files that are wholly reviewed, and among those that are in part. */
  score?: number;
  partialScore?: number;
  /** There are files, and no part of any has been reviewed. */
  isAllNew?: boolean;
}

/**
 * The part of a change, given as git's raw diff, that has no receipt which passes. Files in `review.exclude` need none.
 * `pendingRaw` is a change that is being reviewed in the same pause.
 */
export async function findUnreviewed(
  ctx: Context,
  repo: Repository,
  raw: string,
  pendingRaw = "",
): Promise<Unreviewed> {
  const { threshold } = ctx.config.review;
  const reviewable = await withoutUnreviewable(ctx, raw);
  if (reviewable === "") return { entries: [] };
  const more = (ctx.session.recall(unstoredReceiptsSlot(repo)) ?? "") + formatReceipts(pendingRaw, 10);
  const stored = loadReceipts(repo, new Set(pathsIn(reviewable)), more);
  if (stored.size === 0) return allUnreviewed(reviewable);

  const entries = parseEntries(reviewable);
  const scores: number[] = [];
  const open: { entry: Entry; receipts: Receipt[] }[] = [];
  for (const entry of entries) {
    const receipts = stillPassing(stored.get(entry.gitPath) ?? [], entry, threshold);
    const score = scoreOfChain(entry, receipts);
    if (score === undefined) open.push({ entry, receipts });
    else scores.push(score);
  }
  const hasReceipts = open.some(({ receipts }) => receipts.length > 0);
  const byContent = hasReceipts ? await import("./by-content.ts") : undefined;
  const states = (await byContent?.reviewedStates(withScratchObjects(repo), open)) ?? [];
  const renamed = await byContent?.reviewedRenames(withScratchObjects(repo), open);

  const partialScores: number[] = [];
  const unreviewed = open.flatMap(({ entry, receipts }, at) => {
    const reviewed = renamed?.has(entry.gitPath) ? entry.after : (states[at] ?? entry.before);
    if (reviewed !== entry.before)
      (reviewed === entry.after ? scores : partialScores).push(lowest(receipts.map(({ score }) => score)) as number);
    return reviewed === entry.after ? [] : { ...entry, reviewed };
  });
  ctx.debug(`${unreviewed.length} of ${entries.length} changed files lack a receipt`);
  return {
    entries: unreviewed,
    score: lowest(scores),
    partialScore: lowest(partialScores),
    isAllNew: scores.length + partialScores.length === 0,
  };
}

/** Most changes are new, and most callers then need no list of their files. */
function allUnreviewed(raw: string): Unreviewed {
  const entries = once(() => parseEntries(raw).map((entry) => ({ ...entry, reviewed: entry.before })));
  return {
    isAllNew: true,
    get entries() {
      return entries();
    },
  };
}

export function lowest(scores: (number | undefined)[]): number | undefined {
  return scores.reduce(
    (low, score) => (low === undefined || (score !== undefined && score < low) ? score : low),
    undefined,
  );
}

/** The latest review of a version has the last word on it, so a block voids an earlier pass. */
function stillPassing(receipts: Receipt[], { after }: Entry, threshold: number): Receipt[] {
  if (receipts.every(({ score }) => score > threshold)) return receipts;
  const lastBlock = new Map(
    receipts.flatMap((receipt, at) => (receipt.score > threshold ? [] : [[receipt.after, at]])),
  );
  const passing = receipts.filter((receipt, at) => at > (lastBlock.get(receipt.after) ?? -1));
  return lastBlock.has(after) && !passing.some((receipt) => receipt.after === after) ? [] : passing;
}

/** The lowest score on a path of receipts from the entry's old state to its new one, if there is such a path. */
function scoreOfChain({ before, after }: Entry, receipts: Receipt[]): number | undefined {
  const scoreAt = new Map([[before, Number.POSITIVE_INFINITY]]);
  for (const [state, score] of scoreAt) {
    for (const receipt of receipts.toReversed()) {
      if (receipt.before === state && !scoreAt.has(receipt.after))
        scoreAt.set(receipt.after, Math.min(score, receipt.score));
    }
  }
  return scoreAt.get(after);
}

async function withoutUnreviewable(ctx: Context, raw: string): Promise<string> {
  const { exclude } = ctx.config.review;
  return exclude.length > 0 ? withoutExcluded(raw, await globMatcher(exclude)) : raw;
}

/** Leaves a receipt for each file of a raw diff, once for each `name`. A file that the review excluded gets none. */
export async function saveReceipts(
  ctx: Context,
  repo: Repository,
  name: string,
  raw: string,
  score: number,
): Promise<void> {
  if (raw === "" || ctx.isDryRun) return;
  await ctx.session.effect(receiptsEffect(name), {
    async act() {
      const lines = formatReceipts(await withoutUnreviewable(ctx, raw), score);
      if (!storeReceipts(repo, lines)) {
        ctx.session.record(unstoredReceiptsSlot(repo), (ctx.session.recall(unstoredReceiptsSlot(repo)) ?? "") + lines);
      }
      return true as const;
    },
  });
}
