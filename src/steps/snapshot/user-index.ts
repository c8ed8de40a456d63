import { existsSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import {
  filterRaw,
  type PathStates,
  parseEntries,
  pathsIn,
  statesAfter,
  updatesBetween,
} from "../../domain/diff/entries.ts";
import { messageOf } from "../../domain/failure.ts";
import { readEntries, readRawDiff } from "../../git/diff.ts";
import { restoreIndex } from "../../git/index-entries.ts";
import { indexChecksum, updateUserIndex, withIndexCopy } from "../../git/index-file.ts";
import { type AnyIndex, type PrivateIndex, type Repository, readPosition } from "../../git/repository.ts";
import { isWriteDenied } from "../../git/run.ts";
import { readNote, writeNote } from "../../system/files.ts";
import type { Context } from "../context.ts";
import { type Diff, readDiff } from "../diff/read-diff.ts";
import { seriesSlot } from "../journal/commit.ts";
import { stagingEffect, workSlot } from "../journal/snapshot.ts";
import type { PathSelection } from "./selection.ts";
import type { Snapshot } from "./snapshot.ts";
import { listStaged, type Staged, withoutExcluded } from "./staging.ts";
import { recallSnapshot, workOf } from "./work.ts";

// Our own staging must never be taken for the user's. It reaches their index only while commits are being made, or
// for a commit by hand, and a note in `.git` tells a later run whose it is.

const NOTE_FORMAT = 1;

interface StagingNote {
  base: string;
  raw: string;
}

/** A copy of the user's index, and how it differs from HEAD. */
export interface UserIndex extends Staged {
  selectedRaw: string;
  checksum?: string;
  /** It holds exactly what an earlier run staged. */
  isOurs: boolean;
  /** The user has changed its selected part since this session last looked. */
  isRestaged: boolean;
  /** The diff of `raw`, if it is being read already. */
  diff?: Promise<Diff>;
}

const notePath = ({ gitDir }: AnyIndex): string => join(gitDir, "smart-commit-staging.json");

/** With `isLikelyTaken`, git starts on the diff, which takes longest, while it still lists the files. */
export async function readUserIndex(
  ctx: Context,
  repo: Repository,
  { isExcluded, patterns }: PathSelection,
  isLikelyTaken = false,
): Promise<UserIndex> {
  const work = ctx.session.recall(workSlot(repo));
  const latest = work && recallSnapshot(ctx, repo, work.latest);
  const rawThen = work?.indexRaw ?? latest?.raw;
  const index = withIndexCopy(repo);
  const checksum = isExcluded ? undefined : indexChecksum(index);
  const isUntouched = checksum !== undefined && checksum === work?.checksum && latest?.head === repo.head;
  const from = repo.head ?? repo.emptyTree;
  const listed = isUntouched ? (rawThen as string) : listStaged(index, from).then(({ raw }) => raw);
  const diff = isLikelyTaken ? readDiff(ctx, index, { from }, listed) : undefined;
  diff?.catch(() => {});
  const raw = await listed;
  const selectedRaw = withoutExcluded(raw, isExcluded);
  const isOurs = raw !== "" && (await holdsOurStaging(index, raw));
  const isRestaged = work !== undefined && selectedRaw !== rawThen && !isOurs && patterns.length === 0;
  return { index, raw, selectedRaw, checksum, isOurs, isRestaged, diff };
}

async function holdsOurStaging(index: PrivateIndex, raw: string): Promise<boolean> {
  try {
    const note = readNote<StagingNote>(notePath(index), NOTE_FORMAT);
    if (!note) return false;
    return (
      note.raw === raw || (note.base !== index.head && note.raw === (await readRawDiff(index, { from: note.base })))
    );
  } catch {
    // With no usable note, the staging counts as the user's, and what it leaves out is named.
    return false;
  }
}

/** Keeps what `undo` restores up to date with staging that voids no answer, such as another agent's. */
export function noteIndex(ctx: Context, repo: Repository, { raw, selectedRaw, isOurs }: UserIndex): void {
  const work = workOf(ctx, repo);
  const isWhole = raw === selectedRaw && work.checksum !== undefined;
  if (isWhole || isOurs || work.indexRaw === undefined || ctx.session.recall(seriesSlot(repo))) return;
  if (raw !== work.rawBefore) ctx.session.record(workSlot(repo), { ...work, rawBefore: raw });
}

/** Puts a snapshot of the work tree into the user's index. `raw` is the snapshot as hooks have left it. */
export async function stageSnapshot(
  ctx: Context,
  { repo, base, selection }: Snapshot,
  raw: string,
  isForCommits: boolean,
): Promise<void> {
  const wanted = withoutExcluded(raw, selection.isExcluded);
  const staged = withoutExcluded(await readRawDiff(repo, { from: base }), selection.isExcluded);
  // Part-way through a split, the index also holds what has been committed.
  const uncommitted = repo.head && repo.head !== base ? await readRawDiff(repo, { from: repo.head }) : staged;
  const stagedSince = pathsStagedSince(ctx, repo, uncommitted);
  const taken = selection.isNarrowed && new Set(pathsIn(wanted));
  const current = taken ? filterRaw(staged, (gitPath) => taken.has(gitPath)) : staged;
  const isEverything = selection.patterns.length === 0 && !selection.isNarrowed;
  // Named paths that stay staged for a commit by hand are the user's own choice.
  if (isEverything || (isForCommits && !existsSync(notePath(repo)))) {
    writeNote(notePath(repo), NOTE_FORMAT, { base, raw: wanted } satisfies StagingNote);
  }
  const updates = updatesBetween(current, wanted);
  for (const gitPath of stagedSince) updates.delete(gitPath);
  await updateUserIndex(repo, updates);
}

/** What the user staged during a pause that it did not void, as with `--keep-snapshot`, stays as they staged it. */
function pathsStagedSince(ctx: Context, repo: Repository, staged: string): string[] {
  const { indexRaw } = workOf(ctx, repo);
  if (indexRaw === undefined || staged === indexRaw) return [];
  const known = [indexRaw, readNote<StagingNote>(notePath(repo), NOTE_FORMAT)?.raw ?? ""].map(statesAfter);
  return parseEntries(staged).flatMap(({ gitPath, after }) =>
    known.some((states) => states.get(gitPath) === after) ? [] : gitPath,
  );
}

/** Takes what was not committed out of the user's index again, and puts back what they had staged there. */
export async function unstageRest(ctx: Context, snapshot: Snapshot, raw: string): Promise<void> {
  // An interruption must not leave our staging behind.
  const repo = { ...snapshot.repo, signal: undefined };
  const work = workOf(ctx, repo);
  const range = { from: (await readPosition(repo)).head ?? repo.emptyTree };
  const { isExcluded } = snapshot.selection;
  const ours = statesAfter(withoutExcluded(raw, isExcluded));
  const found = new Map(parseEntries(work.indexRaw ?? "").map((entry) => [entry.gitPath, entry]));
  const states: PathStates = new Map();
  for (const [gitPath, { after }] of found) if (!ours.has(gitPath)) states.set(gitPath, after);
  for (const { gitPath, before, after } of await readEntries(repo, range)) {
    const theirs = found.get(gitPath);
    if (after === ours.get(gitPath)) states.set(gitPath, theirs?.before === before ? theirs.after : before);
    else states.delete(gitPath);
  }
  await restoreIndex(repo, states, work.intended);
  const indexRaw = withoutExcluded(await readRawDiff(repo, range), isExcluded);
  ctx.session.record(workSlot(repo), { ...work, indexRaw, checksum: undefined });
  forgetStaging(snapshot);
}

/** With named paths, a note about an earlier run's staging of other files still holds. */
export function forgetStaging({ repo, selection }: Snapshot): void {
  if (!existsSync(notePath(repo))) return;
  const note = readNote<StagingNote>(notePath(repo), NOTE_FORMAT);
  const isOthers =
    selection.patterns.length > 0 && note && withoutExcluded(note.raw, selection.isExcluded) !== note.raw;
  if (!isOthers) unlinkSync(notePath(repo));
}

/** For a commit by hand. Returns whether anything was staged, which it cannot be where `.git` is read-only. */
export async function leaveStaged(ctx: Context, snapshot: Snapshot): Promise<boolean> {
  const { autoStages, isKept } = workOf(ctx, snapshot.repo);
  if (!autoStages || !isKept || ctx.isDryRun) return false;
  try {
    return await ctx.session.effect(stagingEffect(snapshot), {
      act: () => stageSnapshot(ctx, snapshot, snapshot.raw, false).then(() => true as const),
    });
  } catch (error) {
    if (!isWriteDenied(messageOf(error))) throw error;
    return false;
  }
}
