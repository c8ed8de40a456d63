import { filterRaw, isAbsent, parseEntries, unmergedPathsIn, updatesBetween } from "../../domain/diff/entries.ts";
import { foldersAbove, unquotePath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { listGitPaths } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { updateIndex, withIndexCopy, withScratchObjects } from "../../git/index-file.ts";
import type { PrivateIndex, Repository } from "../../git/repository.ts";
import { isWriteDenied } from "../../git/run.ts";
import { type Selection, stageEverything, type Unstaged } from "../../git/stage.ts";

/** Undefined when nothing is excluded. */
export type PathTest = Selection["isExcluded"];

/** A private index, and how it differs from its base. */
export interface Staged {
  index: PrivateIndex;
  raw: string;
}

export interface AutoStaged extends Staged, Pick<Unstaged, "leftOut" | "intended"> {
  /** False when the new content exists only for this run: in a dry run, or when `.git` cannot be written. */
  isStored: boolean;
}

export function withoutExcluded(raw: string, isExcluded: PathTest): string {
  if (!isExcluded) return raw;
  const entries = parseEntries(raw).map((entry) => ({ ...entry, path: unquotePath(entry.gitPath) }));
  const added = new Set(entries.flatMap(({ path, before }) => (isAbsent(before) && !isExcluded(path) ? path : [])));
  const addedFolders = new Set([...added].flatMap(foldersAbove));
  // No tree holds a file and a folder of one name, so what a new file replaces must go with it.
  const isReplaced = (path: string): boolean =>
    addedFolders.has(path) || foldersAbove(path).some((folder) => added.has(folder));
  return filterRaw(raw, (gitPath) => !isExcluded(unquotePath(gitPath)) || isReplaced(unquotePath(gitPath)));
}

/** A change from `base`, and the selection that it was taken with. */
export interface Content {
  repo: Repository;
  selection: Selection;
  base: string;
  raw: string;
}

export async function indexHolds({ repo, selection: { isExcluded }, base, raw }: Content): Promise<boolean> {
  return withoutExcluded(await readRawDiff(repo, { from: base }), isExcluded) === withoutExcluded(raw, isExcluded);
}

export async function workTreeHolds({ repo, selection: { isExcluded, named }, base, raw }: Content): Promise<boolean> {
  return (await stagePrivately(repo, base, isExcluded, false, named)).raw === withoutExcluded(raw, isExcluded);
}

export async function listStaged(index: PrivateIndex, base: string): Promise<Staged> {
  const raw = await readRawDiff(index, { from: base });
  const conflicted = unmergedPathsIn(raw);
  if (conflicted.length === 0) return { index, raw };
  throw new Failure(
    "UNRESOLVED_CONFLICTS",
    `Unresolved conflicts in ${listGitPaths(conflicted)}.`,
    "Resolve them, stage the files, and run this again.",
  );
}

/** Changes a private index so that it differs from its base by exactly `raw`. */
export async function holdOnly(staged: Staged, raw: string): Promise<Staged> {
  if (raw !== staged.raw) await updateIndex(staged.index, updatesBetween(staged.raw, raw));
  return { index: staged.index, raw };
}

/** Stages every change into a private index. The user's own index is not touched. */
export async function stagePrivately(
  repo: Repository,
  base: string,
  isExcluded: PathTest,
  mayStore: boolean,
  named?: Set<string>,
): Promise<AutoStaged> {
  const index = withIndexCopy(mayStore ? repo : withScratchObjects(repo));
  try {
    const { leftOut, intended } = await stageEverything(index, { isExcluded, named });
    const all = await listStaged(index, base);
    return { ...(await holdOnly(all, withoutExcluded(all.raw, isExcluded))), leftOut, intended, isStored: mayStore };
  } catch (error) {
    if (!mayStore || !(error instanceof Failure) || !isWriteDenied(error.message)) throw error;
    return stagePrivately(repo, base, isExcluded, false, named);
  }
}
