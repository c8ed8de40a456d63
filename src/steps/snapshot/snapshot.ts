import { type Entry, parseEntries } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { assertNoSecrets, type Secret } from "../../domain/secrets/gate.ts";
import { once } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { withIndexCopy } from "../../git/index-file.ts";
import type { PrivateIndex, Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { type Diff, readDiff } from "../diff/read-diff.ts";
import { type Scan, type SnapshotRecord, scanSlot, snapshotKey } from "../journal/snapshot.ts";
import type { PathSelection } from "./selection.ts";
import { holdOnly } from "./staging.ts";

/** A branch, its parent commit and some content on top: the one thing that an answer is about. */
export interface Snapshot extends SnapshotRecord, Scan {
  repo: Repository;
  selection: PathSelection;
  /** Starts the key of every step and turn about this snapshot. */
  key: string;
  /** The parent, or the empty tree before the first commit. */
  base: string;
  entries(): Entry[];
  /** The diff as it may be shown. Read at most once in a run, and not at all by most resumes. */
  files(): Promise<FileDiff[]>;
  /** A private index that holds exactly this snapshot. */
  index(): Promise<PrivateIndex>;
}

/** Scans the snapshot for secrets, once. `known` is a private index that holds it, if one is at hand. */
export async function openSnapshot(
  ctx: Context,
  repo: Repository,
  selection: PathSelection,
  record: SnapshotRecord,
  known?: PrivateIndex,
  knownDiff?: Promise<Diff>,
): Promise<Snapshot> {
  const key = snapshotKey(repo, record.number);
  const base = record.head ?? repo.emptyTree;
  const index = once(async () => known ?? rebuildIndex(repo, base, record.raw));
  const diff = once(async () => knownDiff ?? readDiff(ctx, await index(), { from: base }, record.raw));
  const scan = await ctx.session.read(scanSlot({ key }), async () => {
    const { files, secrets } = await diff();
    await assertNoSecrets(
      await withoutMergedIn(ctx, await index(), record, secrets),
      ctx.secrets.allow,
      "Take it out of the change, and out of the index if it is staged. Then run this again.",
    );
    return {
      fileCount: files.length,
      summarizedFiles: files.filter((file) => file.summarizedAs).map(({ path }) => path),
    };
  });
  const entries = once(() => parseEntries(record.raw));
  return { ...record, ...scan, repo, selection, key, base, entries, index, files: async () => (await diff()).files };
}

/** Starts from a copy of the user's index, whose cached file times spare git from reading every file. */
async function rebuildIndex(repo: Repository, base: string, raw: string): Promise<PrivateIndex> {
  const index = withIndexCopy(repo);
  return (await holdOnly({ index, raw: await readRawDiff(index, { from: base }) }, raw)).index;
}

export function parentsOf({ head, operation }: SnapshotRecord): string[] {
  return [head ?? "", ...(operation?.mergeHeads.split("\n") ?? [])].filter(Boolean);
}

/** What the other side of a merge holds is not added here. If that side is unpublished, the push scans it. */
async function withoutMergedIn(
  ctx: Context,
  index: PrivateIndex,
  record: SnapshotRecord,
  secrets: Secret[],
): Promise<Secret[]> {
  let added = secrets;
  for (const from of secrets.length > 0 ? parentsOf(record).slice(1) : []) {
    const toSide = (await readDiff(ctx, index, { from }, readRawDiff(index, { from }))).secrets;
    added = added.filter(({ filePath, fingerprint }) =>
      toSide.some((other) => other.filePath === filePath && other.fingerprint === fingerprint),
    );
  }
  return added;
}
