import { parseEntries, statesOf, unmergedPathsIn } from "../../domain/diff/entries.ts";
import { showPath, unquotePath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { listSome } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { updateIndex, withIndexCopy, withScratchObjects } from "../../git/index-file.ts";
import type { PrivateIndex, Repository } from "../../git/repository.ts";
import { isWriteDenied } from "../../git/run.ts";
import { type LeftOut, stageEverything } from "../../git/stage.ts";

/** Undefined when nothing is excluded. */
export type PathTest = ((path: string) => boolean) | undefined;

/** A private index, and how it differs from its base. */
export interface Staged {
  index: PrivateIndex;
  raw: string;
  /** Also the excluded paths, which `index` no longer holds. */
  rawWithExcluded: string;
}

/** What is staged now, read from a copy so that it cannot change under us. */
export function readStaged(repo: Repository, base: string, isExcluded: PathTest): Promise<Staged> {
  return listStaged(withIndexCopy(repo), base, isExcluded);
}

/** Takes the excluded paths out of a private index, and lists what is left. */
export async function listStaged(index: PrivateIndex, base: string, isExcluded: PathTest): Promise<Staged> {
  const raw = await readRawDiff(index, { from: base });
  const conflicted = unmergedPathsIn(raw).map((gitPath) => showPath(unquotePath(gitPath)));
  if (conflicted.length > 0) {
    throw new Failure(
      "UNRESOLVED_CONFLICTS",
      `Unresolved conflicts in ${listSome(conflicted)}.`,
      "Resolve them, stage the files, and run this again.",
    );
  }
  const excluded = isExcluded ? parseEntries(raw).filter(({ gitPath }) => isExcluded(unquotePath(gitPath))) : [];
  if (excluded.length === 0) return { index, raw, rawWithExcluded: raw };
  await updateIndex(index, statesOf(excluded, "before"));
  return { ...(await listStaged(index, base, undefined)), rawWithExcluded: raw };
}

export interface AutoStaged extends Staged {
  leftOut: LeftOut[];
  /** False when the new content exists only for this run: in a dry run, or when `.git` cannot be written. */
  isStored: boolean;
}

/** Stages every change into a private index. The user's own index is not touched. */
export async function stagePrivately(
  repo: Repository,
  base: string,
  isExcluded: PathTest,
  mayStore: boolean,
): Promise<AutoStaged> {
  const index = withIndexCopy(mayStore ? repo : withScratchObjects(repo));
  try {
    const leftOut = await stageEverything(index, isExcluded);
    return { ...(await listStaged(index, base, isExcluded)), leftOut, isStored: mayStore };
  } catch (error) {
    if (!mayStore || !(error instanceof Failure) || !isWriteDenied(error.message)) throw error;
    return stagePrivately(repo, base, isExcluded, false);
  }
}
