import { type Entry, parseEntries, statesOf, updatesToReach } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { showPath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { globMatcher } from "../../domain/globs.ts";
import { assertNoSecrets } from "../../domain/secrets/gate.ts";
import { listSome, once } from "../../domain/text.ts";
import { indexChecksum, indexOf, updateUserIndex, withIndexCopy } from "../../git/index-file.ts";
import type { PrivateIndex } from "../../git/repository.ts";
import { type Repository, readOperation } from "../../git/repository.ts";
import { isWriteDenied, runGit } from "../../git/run.ts";
import type { LeftOut } from "../../git/stage.ts";
import { assertUnmoved, commitsMade, findOwnCommit, moved } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { type Diff, readDiff } from "../diff/read-diff.ts";
import { commitEffect, seriesSlot } from "../journal/commit.ts";
import type { Scan, SnapshotRecord, Work } from "../journal/snapshot.ts";
import { scanSlot, snapshotKey, snapshotSlot, workSlot } from "../journal/snapshot.ts";
import { type AutoStaged, listStaged, type PathTest, readStaged, type Staged, stagePrivately } from "./staging.ts";
import { recallSnapshot, workOf } from "./work.ts";

/** A branch, its parent commit and the staged content: the one thing that an answer is about. */
export interface Snapshot extends SnapshotRecord, Scan {
  repo: Repository;
  /** Starts the key of every step and turn about this snapshot. */
  key: string;
  /** The parent, or the empty tree before the first commit. */
  base: string;
  entries(): Entry[];
  /** The diff as it may be shown. Read at most once in a run, and not at all by most resumes. */
  files(): Promise<FileDiff[]>;
  /** A private index that holds exactly this snapshot. */
  index(): Promise<PrivateIndex>;
  /** Puts what was auto-staged into the user's index. Call it once nothing can refuse the run any more. */
  keepStaged(): Promise<void>;
}

export interface SnapshotOptions {
  /** When to stage every change. "refuse" stops with WOULD_AUTO_STAGE instead. */
  stage: "always" | "if-empty" | "never" | "refuse";
  exclude?: string[];
  /** Leave the user's index and objects alone. */
  isDryRun?: boolean;
  /** A resume keeps the snapshot that it has, whatever was staged meanwhile. A fix after a block still counts. */
  isPinned?: boolean;
}

/** The staged change, scanned for secrets. Once its commits have begun to land, it is the recorded one. */
export async function takeSnapshot(ctx: Context, repo: Repository, options: SnapshotOptions): Promise<Snapshot> {
  const isExcluded = options.exclude?.length ? await globMatcher(options.exclude) : undefined;
  const underway = await snapshotUnderway(ctx, repo, isExcluded);
  const snapshot = underway
    ? await openSnapshot(ctx, repo, underway)
    : await currentSnapshot(ctx, repo, options, isExcluded);
  const { leftOut } = workOf(ctx, repo);
  if (leftOut.length > 0) ctx.warn(describeLeftOut(leftOut));
  return snapshot;
}

async function snapshotUnderway(
  ctx: Context,
  repo: Repository,
  isExcluded: PathTest,
): Promise<SnapshotRecord | undefined> {
  const series = ctx.session.recall(seriesSlot(repo));
  if (!series) return undefined;
  const record = recallSnapshot(ctx, repo, series.snapshotNumber);
  if (series.isDone || (await ctx.session.recover(commitEffect(repo, series), () => findOwnCommit(ctx, repo, series))))
    return record;
  if (series.step === 0) return undefined;
  // Some commits landed and one did not. If the user has staged a fix since, what is left is a new snapshot.
  const { raw } = await readStaged(repo, record.head ?? repo.emptyTree, isExcluded);
  return raw === (series.stagedRaw ?? record.raw) ? record : undefined;
}

async function currentSnapshot(
  ctx: Context,
  repo: Repository,
  options: SnapshotOptions,
  isExcluded: PathTest,
): Promise<Snapshot> {
  const operation = readOperation(repo);
  const mergeHeads = operation?.mergeHeads ?? "";
  const known = ctx.session.recall(workSlot(repo));
  if (known) assertUnmoved({ branch: known.branch, head: commitsMade(ctx, repo).at(-1)?.sha ?? known.head }, repo);
  if (known && known.mergeHeads !== mergeHeads) throw moved("A merge was started or ended.");
  if (options.isPinned && known?.isKept && known.blocked !== known.latest)
    return openSnapshot(ctx, repo, recallSnapshot(ctx, repo, known.latest));

  const base = repo.head ?? repo.emptyTree;
  const { real, checksum, earlyDiff } = await readIndex(ctx, repo, known, isExcluded, options.stage !== "always");
  const isEmpty = real.raw === "" && !mergeHeads;
  const autoStages = known?.autoStages ?? (options.stage === "always" || (options.stage === "if-empty" && isEmpty));
  const stagesNow = autoStages && (!known?.isKept || known.blocked === known.latest);
  const auto = stagesNow ? await stagePrivately(repo, base, isExcluded, !options.isDryRun) : undefined;
  const staged = auto ?? real;
  if (staged.raw === "" && !mergeHeads) throw await nothingStaged(repo, options, auto);

  const seen = Array.from({ length: known?.count ?? 0 }, (_, index) => recallSnapshot(ctx, repo, index + 1));
  const number = seen.find(({ raw, head }) => raw === staged.raw && head === repo.head)?.number ?? seen.length + 1;
  const record = { number, branch: repo.branch, head: repo.head, raw: staged.raw, operation };
  if (number > seen.length) ctx.session.record(snapshotSlot(repo, number), record);
  const snapshot = await openSnapshot(ctx, repo, record, staged.index, auto ? undefined : earlyDiff);

  if (known && number !== known.latest && known.blocked !== known.latest) {
    ctx.warn("The staged content changed, so the earlier answers are void.");
  }
  const rawBefore = real.rawWithExcluded === staged.raw ? undefined : real.rawWithExcluded;
  const work: Work = {
    ...(known ?? { branch: repo.branch, head: repo.head, mergeHeads, rawBefore, autoStages }),
    isKept: !auto,
    checksum: auto ? undefined : checksum,
    leftOut: auto?.leftOut ?? known?.leftOut ?? [],
    latest: number,
    count: Math.max(number, seen.length),
  };
  if (auto || number !== known?.latest) ctx.session.record(workSlot(repo), work);
  return { ...snapshot, keepStaged: async () => auto && keep(ctx, repo, real, auto) };
}

/** What is staged, with the least waiting. `mayBeFinal` is false when more is sure to be staged first. */
async function readIndex(
  ctx: Context,
  repo: Repository,
  known: Work | undefined,
  isExcluded: PathTest,
  mayBeFinal: boolean,
): Promise<{ real: Staged; checksum?: string; earlyDiff?: Promise<Diff> }> {
  const base = repo.head ?? repo.emptyTree;
  const index = withIndexCopy(repo);
  const checksum = isExcluded ? undefined : indexChecksum(index);
  if (known && checksum && checksum === known.checksum) {
    const { head, raw } = recallSnapshot(ctx, repo, known.latest);
    if (head === repo.head) return { real: { index, raw, rawWithExcluded: raw }, checksum };
  }
  const listed = listStaged(index, base, isExcluded);
  if (known || isExcluded || !mayBeFinal) return { real: await listed, checksum };
  // The patch takes longest, so it starts before we know that it will be needed.
  const raw = listed.then((staged) => staged.raw);
  const earlyDiff = readDiff(ctx, index, { from: base }, raw);
  earlyDiff.catch(() => {});
  return { real: await listed, checksum, earlyDiff };
}

async function keep(ctx: Context, repo: Repository, real: Staged, auto: AutoStaged): Promise<void> {
  if (!auto.isStored) return;
  try {
    await updateUserIndex(repo, updatesToReach(parseEntries(real.raw), statesOf(parseEntries(auto.raw), "after")));
    ctx.session.record(workSlot(repo), { ...workOf(ctx, repo), isKept: true });
  } catch (error) {
    // A review needs no index of the user's. The next run stages again.
    if (!(error instanceof Failure && isWriteDenied(error.message))) throw error;
  }
}

async function openSnapshot(
  ctx: Context,
  repo: Repository,
  record: SnapshotRecord,
  knownIndex?: PrivateIndex,
  startedDiff?: Promise<Diff>,
): Promise<Snapshot> {
  const key = snapshotKey(repo, record.number);
  const base = record.head ?? repo.emptyTree;
  const entries = once(() => parseEntries(record.raw));
  const index = once(async () => knownIndex ?? indexOf(repo, base, statesOf(entries(), "after")));
  const diff = once(async () => startedDiff ?? readDiff(ctx, await index(), { from: base }, record.raw));
  const scanned = await ctx.session.read(scanSlot({ key }), async () => {
    const { files, secrets } = await diff();
    await assertNoSecrets(
      secrets,
      ctx.secrets.allow,
      "Take it out of the change, stage the file again, and run this again.",
    );
    return {
      fileCount: files.length,
      summarizedFiles: files.filter((file) => file.summarizedAs).map(({ path }) => path),
    };
  });
  return {
    ...record,
    ...scanned,
    repo,
    key,
    base,
    entries,
    index,
    files: async () => (await diff()).files,
    keepStaged: async () => {},
  };
}

async function nothingStaged(
  repo: Repository,
  { stage }: SnapshotOptions,
  auto: AutoStaged | undefined,
): Promise<Failure> {
  if (auto || (await runGit(repo, ["status", "--porcelain", "--untracked-files=normal"])) === "") {
    const leftOut = auto?.leftOut.length ? ` ${describeLeftOut(auto.leftOut)}` : "";
    return new Failure(
      "NO_CHANGES",
      `There is nothing to commit.${leftOut}`,
      "Make or stage a change, then run this again.",
    );
  }
  const hint = "Stage the change with git add, then run this again.";
  return stage === "refuse"
    ? new Failure("WOULD_AUTO_STAGE", "Nothing is staged. A real run would stage every change.", hint)
    : new Failure("NO_STAGED_DIFF", "Nothing is staged.", hint);
}

function describeLeftOut(leftOut: LeftOut[]): string {
  return `Left unstaged: ${listSome(
    leftOut.map(({ path, reason }) => `${showPath(path)} (${reason})`),
    50,
  )}.`;
}
