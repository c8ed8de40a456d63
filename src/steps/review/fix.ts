import { type Entry, isAbsent, objectOf, type PathState, parseEntries } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { once } from "../../domain/text.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import { blobSizes } from "../../git/objects.ts";
import type { Context } from "../context.ts";
import {
  blockedRoundSlot,
  type Coverage,
  coverageSlot,
  earlierReviewSlot,
  isFixSlot,
  type RoundPlan,
} from "../journal/review.ts";
import { snapshotKey } from "../journal/snapshot.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { recallSnapshot, workOf } from "../snapshot/work.ts";
import { diffEntries, type Round, type Section } from "./sections.ts";

/** The round that this one follows: one that blocked, or one whose commit a hook refused. */
export function earlierCoverage(ctx: Context, round: Round): Promise<Coverage | null> {
  const { repo, snapshot } = round;
  return ctx.session.read(earlierReviewSlot(round), () => {
    const refused = snapshot && workOf(ctx, repo).blocked;
    const key = ctx.session.recall(blockedRoundSlot(repo))?.key ?? (refused && snapshotKey(repo, refused));
    return (key && ctx.session.recall(coverageSlot({ key }))) || null;
  });
}

/** One section that shows what has changed since `earlier`. Undefined if what was reviewed then cannot be rebuilt. */
export async function fixSection(
  ctx: Context,
  round: Round,
  { net }: RoundPlan,
  earlier: Coverage,
  raw: string,
): Promise<Section | undefined> {
  const { key, repo, snapshot, commits, labels } = round;
  const now = net ?? (snapshot as Snapshot);
  const files = once(async () => {
    const record = earlier.snapshotNumber ? recallSnapshot(ctx, repo, earlier.snapshotNumber) : undefined;
    if ((earlier.base ?? record?.head ?? repo.emptyTree) !== now.base) return undefined;
    const entries = entriesSince(earlier.raw ?? record?.raw ?? "", new Set(earlier.unreadPaths), now.raw);
    const sizes = await blobSizes(
      withScratchObjects(repo),
      entries
        .map(({ before }) => before)
        .filter(isBlob)
        .map(objectOf),
    );
    return [...sizes.values()].some(Number.isNaN)
      ? undefined
      : diffEntries(ctx, repo, commits?.trusted ?? now.base, entries);
  });
  if (!(await ctx.session.read(isFixSlot(round), async () => (await files()) !== undefined))) return undefined;
  // A plan needs the whole diff with its ids, so then the fix must not stand in for it.
  const material = { title: "changes since the review", subject: labels ? `${key}:fix` : key };
  return { raw, target: { key: `${key}:review`, material, files: async () => (await files()) ?? [] } };
}

const isBlob = (state: PathState): boolean => /^1[02]/.test(state);

/** How one change differs from another on the same base. Files that were not read count from that base. */
export function entriesSince(rawThen: string, unread: Set<string>, rawNow: string): Entry[] {
  // A rename that was not read is known here by its new path only, so no deletion then counts as read.
  const read = parseEntries(rawThen).filter(
    ({ gitPath, after }) => !unread.has(unquotePath(gitPath)) && !(unread.size > 0 && isAbsent(after)),
  );
  const entries = new Map(
    read.map(({ gitPath, before, after }) => [gitPath, { gitPath, before: after, after: before }]),
  );
  for (const entry of parseEntries(rawNow))
    entries.set(entry.gitPath, { ...entry, before: entries.get(entry.gitPath)?.before ?? entry.before });
  return [...entries.values()].filter(({ before, after }) => before !== after);
}
