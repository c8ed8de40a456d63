import { inChunks, memoized } from "../../domain/collections.ts";
import { type Entry, isAbsent, isRegularFile, modeOf, objectOf, type PathState } from "../../domain/diff/entries.ts";
import {
  isSameVersion,
  nearestReviewedVersion,
  type Version,
  type VersionChange,
} from "../../domain/review/reviewed-version.ts";
import { blobSizes, readBlobs, writeBlobs } from "../../git/objects.ts";
import type { Git } from "../../git/run.ts";

/** Older receipts of a file, and larger files, count only where their object ids match. */
const MOST_RECEIPTS = 12;
const LARGEST_BYTES = 2 * 1024 * 1024;
const MOST_RENAMES = 10;
const FILES_AT_ONCE = 50;

interface OpenEntry {
  entry: Entry;
  receipts: Entry[];
}

/** For each entry, the state up to which its change was reviewed, judged by the files' lines. */
export async function reviewedStates(git: Git, open: OpenEntry[]): Promise<PathState[]> {
  const recent = open.map(({ entry, receipts }) => {
    const distinct = new Map(withoutPast(entry, receipts).map((receipt) => [receipt.before + receipt.after, receipt]));
    return { entry, receipts: withOldChainsJoined([...distinct.values()]).slice(-MOST_RECEIPTS) };
  });
  const sizes = await blobSizes(git, objectsOf(recent));
  // A blob is missing if it was reviewed where `.git` was read-only, or if git has pruned it since.
  const isUsable = ({ before, after }: Entry): boolean =>
    [before, after].every(
      (state) => isAbsent(state) || (isRegularFile(state) && (sizes.get(objectOf(state)) as number) <= LARGEST_BYTES),
    );
  const usable = recent.map(({ entry, receipts }) => ({
    entry,
    receipts: isUsable(entry) ? receipts.filter(isUsable) : [],
  }));

  const states: PathState[] = [];
  for (const some of inChunks(usable, FILES_AT_ONCE)) states.push(...(await compareBatch(git, some)));
  return states;
}

/** The reviews that led up to the entry's old version say nothing about its change. Most of a store is such. */
function withoutPast({ before }: Entry, receipts: Entry[]): Entry[] {
  let state = before;
  const isPast = (receipt: Entry): boolean => {
    if (receipt.after !== state) return false;
    state = receipt.before;
    return true;
  };
  return receipts
    .toReversed()
    .filter((receipt) => !isPast(receipt))
    .reverse();
}

/** Reviews that follow on from each other are as good as one of their net change. */
function withOldChainsJoined(receipts: Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const [at, receipt] of receipts.entries()) {
    const last = joined.at(-1);
    const isOld = at < receipts.length - MOST_RECEIPTS / 2;
    if (isOld && last?.after === receipt.before) joined[joined.length - 1] = { ...last, after: receipt.after };
    else joined.push(receipt);
  }
  return joined;
}

/**
 * The paths of reviewed renames whose file the other side of a rebase has edited. Receipts know a rename as a removal
 * and an addition, so each pair of those is tried as one change.
 */
export async function reviewedRenames(git: Git, open: OpenEntry[]): Promise<Set<string>> {
  const sidesOf = (side: "before" | "after"): OpenEntry[] =>
    open.filter(({ entry, receipts }) => isAbsent(entry[side]) && receipts.some((receipt) => isAbsent(receipt[side])));
  const pairs = sidesOf("after")
    .slice(0, MOST_RENAMES)
    .flatMap((removal) =>
      sidesOf("before")
        .slice(0, MOST_RENAMES)
        .map((addition) => {
          const { before } = removal.receipts.findLast(({ after }) => isAbsent(after)) as Entry;
          const receipts = addition.receipts.map((receipt) =>
            isAbsent(receipt.before) ? { ...receipt, before } : receipt,
          );
          return { from: removal.entry.gitPath, entry: { ...addition.entry, before: removal.entry.before }, receipts };
        }),
    );
  const states = await reviewedStates(git, pairs);
  return new Set(
    pairs.flatMap(({ from, entry }, at) =>
      states[at] === entry.after && entry.before !== entry.after ? [from, entry.gitPath] : [],
    ),
  );
}

function objectsOf(open: OpenEntry[]): string[] {
  const entries = open.flatMap(({ entry, receipts }) => (receipts.length > 0 ? [entry, ...receipts] : []));
  return [...new Set(entries.flatMap(({ before, after }) => [before, after].filter(isRegularFile).map(objectOf)))];
}

async function compareBatch(git: Git, open: OpenEntry[]): Promise<PathState[]> {
  const blobs = await readBlobs(git, objectsOf(open));
  const versionOf = memoized(
    (state: PathState): Version => ({
      mode: modeOf(state),
      text: blobs.get(objectOf(state))?.toString("latin1") ?? "",
    }),
  );
  const changeOf = ({ before, after }: Entry): VersionChange => ({
    before: versionOf(before),
    after: versionOf(after),
  });
  const nearest = open.map(({ entry, receipts }): PathState | Version => {
    if (receipts.length === 0) return entry.before;
    const version = nearestReviewedVersion(changeOf(entry), receipts.map(changeOf));
    const known = [entry.after, entry.before, ...receipts.map(({ after }) => after)];
    return known.find((state) => isSameVersion(versionOf(state), version)) ?? version;
  });
  const merged = nearest.filter((version) => typeof version !== "string");
  const ids = await writeBlobs(
    git,
    merged.map(({ text }) => Buffer.from(text, "latin1")),
  );
  return nearest.map((version) =>
    typeof version === "string" ? version : `${version.mode} ${ids[merged.indexOf(version)]}`,
  );
}
