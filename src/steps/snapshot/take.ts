import { pathsIn } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { configError } from "../../domain/failure.ts";
import { once } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { type Repository, readOperation } from "../../git/repository.ts";
import { listUnstaged, type Unstaged } from "../../git/stage.ts";
import { assertUnmoved, commitsMade, findOwnCommit, moved } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { commitEffect, seriesSlot } from "../journal/commit.ts";
import { type SnapshotRecord, snapshotSlot, type Work, workSlot } from "../journal/snapshot.ts";
import { nameLeftOut, nameUnsafe, nothingToTake, repeatLeftOut, warnOfNewSnapshot } from "./left-out.ts";
import { assertPathsMatch, type PathSelection, selectPaths } from "./selection.ts";
import { openSnapshot, type Snapshot } from "./snapshot.ts";
import { holdOnly, indexHolds, stagePrivately, withoutExcluded, workTreeHolds } from "./staging.ts";
import { noteIndex, readUserIndex, type UserIndex } from "./user-index.ts";
import { expectedBranch, recallSnapshot } from "./work.ts";

export interface SnapshotOptions {
  /** When to take every change in place of what is staged. "refuse" stops with WOULD_AUTO_STAGE instead. */
  stage: "always" | "if-empty" | "never" | "refuse";
  /** Takes the work tree's state of these, whatever is staged. */
  paths?: string[];
  /** If none of the paths has an uncommitted change, the caller looks for them among the commits. */
  mayBeCommitted?: boolean;
  exclude?: string[];
  /** A resume keeps the snapshot that it has, whatever was staged meanwhile. A fix after a block still counts. */
  isPinned?: boolean;
  /** Given the raw diff of the work tree, returns that of the part to take. */
  narrow?(raw: string): Promise<string>;
}

/** The options for a command with `--all` and `-- PATH…`. */
export function snapshotOptions(
  { config }: Context,
  { all, paths }: { all: boolean; paths: string[] },
): SnapshotOptions {
  return {
    paths,
    stage: all || paths.length > 0 ? "always" : config.git.autoStageWhenNothingStaged ? "if-empty" : "never",
  };
}

/**
 * Where a run gets its snapshot. The user's index is only read here: a review, a pause or a block leaves it as it was.
 * - `underway`: its commits have begun to land, and what is left of it has not changed.
 * - `earlier`: the session's latest. Edits made since stay out.
 * - `index`: what the user has staged.
 * - `work-tree`: every selected change.
 */
type Source = "underway" | "earlier" | "index" | "work-tree";

interface Situation {
  ctx: Context;
  repo: Repository;
  options: SnapshotOptions;
  selection: PathSelection;
  /** Absent on the first run. */
  work: Work | undefined;
  userIndex(): Promise<UserIndex>;
}

/** The change that the run is about, scanned for secrets. */
export async function takeSnapshot(ctx: Context, repo: Repository, options: SnapshotOptions): Promise<Snapshot> {
  const selection = {
    ...(await selectPaths(ctx, repo, options.paths ?? [], options.exclude ?? [])),
    isNarrowed: options.narrow !== undefined,
  };
  if (selection.patterns.length > 0) await followOtherCommits(ctx, repo, selection);
  const work = ctx.session.recall(workSlot(repo));
  const prefersIndex = !work && options.stage !== "always" && !selection.isExcluded;
  const userIndex = once(() => readUserIndex(ctx, repo, selection, prefersIndex));
  const now = { ctx, repo, options, selection, work, userIndex };
  const underway = await findUnderway(now);
  const source = underway ? "underway" : await chooseSource(now);
  ctx.debug(`The snapshot's source: ${source}`);
  if (source === "index" || source === "work-tree") return takeNew(now, source);
  if (!underway) return takeEarlier(now, work as Work);
  repeatLeftOut(ctx, repo);
  return openSnapshot(ctx, repo, selection, underway);
}

async function takeEarlier(now: Situation, { latest, autoStages }: Work): Promise<Snapshot> {
  const { ctx, repo, selection, options } = now;
  const record = recallSnapshot(ctx, repo, latest);
  const found = await now.userIndex();
  noteIndex(ctx, repo, found);
  const snapshot = await openSnapshot(ctx, repo, selection, record, found.raw === record.raw ? found.index : undefined);
  const unstaged = listUnstaged(await snapshot.index(), selection);
  if (autoStages && !options.isPinned && (await hasDiscarded(snapshot, await unstaged)))
    return takeNew(now, "work-tree");
  ctx.meanwhile(
    nameLeftOut(ctx, repo, unstaged, selection.isNarrowed ? "narrowed" : autoStages ? "work-tree" : "index"),
  );
  return snapshot;
}

/** A file's change that was stashed, reverted or deleted during the pause is no longer meant to be committed. */
async function hasDiscarded(
  { repo, base, raw, selection }: Snapshot,
  { changed, deleted }: Unstaged,
): Promise<boolean> {
  const own = new Set(pathsIn(raw).map(unquotePath));
  const touched = [...changed, ...deleted].map(unquotePath).filter((path) => own.has(path));
  if (touched.length === 0) return false;
  const now = await stagePrivately(repo, base, selection.isExcluded, false, selection.named);
  const stillChanged = new Set(pathsIn(now.raw).map(unquotePath));
  return touched.some((path) => !stillChanged.has(path));
}

async function findUnderway({ ctx, repo, selection, work, userIndex }: Situation): Promise<SnapshotRecord | undefined> {
  const series = ctx.session.recall(seriesSlot(repo));
  if (!series || !work) return undefined;
  const record = recallSnapshot(ctx, repo, series.snapshotNumber);
  const hasLanded = (): Promise<unknown> =>
    ctx.session.recover(commitEffect(repo, series), () => findOwnCommit(ctx, repo, series));
  if (series.isDone || (await hasLanded())) return record;
  if (series.step === 0) return undefined;

  // Some commits landed and one did not. If there has been a fix since, what is left is a new snapshot.
  const rest = { repo, selection, base: record.head ?? repo.emptyTree, raw: series.stagedRaw ?? record.raw };
  const isStaged = await indexHolds(rest);
  if (!work.autoStages || (isStaged && work.blocked !== record.number)) return isStaged ? record : undefined;
  if (!isStaged && (await userIndex()).isRestaged) return undefined;
  return (await workTreeHolds(rest)) ? record : undefined;
}

async function chooseSource({ ctx, repo, options, work, userIndex }: Situation): Promise<Source> {
  const mergeHeads = readOperation(repo)?.mergeHeads ?? "";
  if (work) {
    assertUnmoved(
      { branch: expectedBranch(ctx, repo, work.branch), head: commitsMade(ctx, repo).at(-1)?.sha ?? work.head },
      repo,
    );
    if (work.mergeHeads !== mergeHeads) throw moved("A merge was started or ended.");
  }
  const { selectedRaw, isOurs, isRestaged } = await userIndex();
  const latest = work && recallSnapshot(ctx, repo, work.latest);
  const isPaused = work !== undefined && work.blocked !== work.latest;
  if (isPaused && work.isKept && latest?.head === repo.head && (options.isPinned || !isRestaged)) return "earlier";

  if (options.stage === "always" || (work?.autoStages && !isRestaged)) return "work-tree";
  if (options.stage === "never" || (isPaused && !work.autoStages)) return "index";
  return isOurs || (options.stage === "if-empty" && selectedRaw === "" && !mergeHeads) ? "work-tree" : "index";
}

async function takeNew(now: Situation, source: "index" | "work-tree"): Promise<Snapshot> {
  const { ctx, repo, options, selection, work } = now;
  const operation = readOperation(repo);
  const mergeHeads = operation?.mergeHeads ?? "";
  if (operation && selection.patterns.length > 0) {
    throw configError(
      "A merge, rebase or cherry-pick is in progress, and its commit must hold all of it.",
      "Leave out -- PATH.",
    );
  }
  const found = await now.userIndex();
  const base = repo.head ?? repo.emptyTree;
  const auto =
    source === "work-tree"
      ? await stagePrivately(repo, base, selection.isExcluded, !ctx.isDryRun, selection.named)
      : undefined;
  if (auto && !work && (auto.raw !== "" || !options.mayBeCommitted)) await assertPathsMatch(ctx, repo, selection, auto);
  const { index, raw } = await holdOnly(
    auto ?? found,
    auto ? ((await options.narrow?.(auto.raw)) ?? auto.raw) : found.selectedRaw,
  );
  if (raw === "" && !mergeHeads) throw await nothingToTake(repo, options.stage === "refuse", auto?.leftOut);

  const seen = Array.from({ length: work?.count ?? 0 }, (_, at) => recallSnapshot(ctx, repo, at + 1));
  const number = seen.find((other) => other.raw === raw && other.head === repo.head)?.number ?? seen.length + 1;
  const record = { number, branch: repo.branch, head: repo.head, raw, operation };
  // Scanned before it is recorded, since a file's name can hold a secret too.
  const snapshot = await openSnapshot(ctx, repo, selection, record, index, auto ? undefined : found.diff);
  ctx.meanwhile(
    auto ? nameUnsafe(ctx, repo, auto.leftOut) : nameLeftOut(ctx, repo, listUnstaged(index, selection), "index"),
  );
  if (number > seen.length) ctx.session.record(snapshotSlot(repo, number), record);
  if (work && number !== work.latest)
    warnOfNewSnapshot(ctx, seen[work.latest - 1] as SnapshotRecord, record, work.blocked === work.latest);

  const isFirstLook = !work || (found.isRestaged && commitsMade(ctx, repo).length === 0);
  const stagedBefore = found.isOurs && auto ? "" : found.raw;
  const indexRaw = found.isOurs && auto ? (work?.indexRaw ?? "") : found.selectedRaw;
  ctx.session.record(workSlot(repo), {
    ...(work ?? { branch: repo.branch, head: repo.head, mergeHeads }),
    ...(isFirstLook && { rawBefore: number === 1 && stagedBefore === raw ? undefined : stagedBefore }),
    autoStages: auto !== undefined,
    isKept: auto?.isStored ?? true,
    indexRaw: auto ? indexRaw : undefined,
    intended: auto?.intended,
    checksum: found.isOurs ? undefined : found.checksum,
    latest: number,
    count: Math.max(number, seen.length),
  });
  return snapshot;
}

/** With named paths, someone else's commit that touches none of them only gives the snapshot a new parent. */
async function followOtherCommits(ctx: Context, repo: Repository, { isExcluded }: PathSelection): Promise<void> {
  const work = ctx.session.recall(workSlot(repo));
  const series = ctx.session.recall(seriesSlot(repo));
  if (!work || !repo.head || work.head === repo.head || expectedBranch(ctx, repo, work.branch) !== repo.branch) return;
  if (commitsMade(ctx, repo).length > 0) return;
  if (series && (await ctx.session.recover(commitEffect(repo, series), () => findOwnCommit(ctx, repo, series)))) return;
  const theirs = await readRawDiff(repo, { from: work.head ?? repo.emptyTree, to: repo.head });
  if (withoutExcluded(theirs, isExcluded) !== "") return;
  for (let number = 1; number <= work.count; number++) {
    ctx.session.record(snapshotSlot(repo, number), { ...recallSnapshot(ctx, repo, number), head: repo.head });
  }
  ctx.session.record(workSlot(repo), { ...work, head: repo.head });
}
