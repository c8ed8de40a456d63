import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type Entry,
  gitPathsOf,
  isAbsent,
  isRegularFile,
  modeOf,
  objectOf,
  type PathState,
  type PathStates,
} from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { readIndexEntries } from "../../git/index-entries.ts";
import { mergeContents, readBlobs, writeBlobs } from "../../git/objects.ts";
import type { Repository } from "../../git/repository.ts";

/** What went into the new commits from the uncommitted work. */
export interface NewContent {
  /** The old tip's changed paths once that content is added to it. */
  taken: PathStates;
  /** The same paths with all of the uncommitted work. */
  inWorkTree: PathStates;
}

/**
 * What the user's index must hold when the tip changes by `tipChanges`, so that what was staged and is not committed
 * stays staged, and nothing else becomes so.
 */
export async function indexAfter(repo: Repository, tipChanges: Entry[], content: NewContent): Promise<PathStates> {
  const { states, marks } = await readIndexEntries(repo, gitPathsOf(tipChanges));
  const sparse = new Set(marks.flatMap(([gitPath, mark]) => (mark === "skip-worktree" ? gitPath : [])));
  const updates: PathStates = new Map();
  for (const change of tipChanges) {
    const { gitPath, before, after } = change;
    const staged = states.get(gitPath) as PathState;
    // A skipped change that has no file on disk would be lost if it were unstaged.
    if (staged === after || sparse.has(gitPath) || isEmptySubmodule(repo, gitPath, staged)) continue;
    const onDisk = content.taken.has(gitPath) ? content.inWorkTree.get(gitPath) : undefined;
    updates.set(gitPath, staged === before ? after : await keepStaged(repo, staged, change, onDisk ?? staged));
  }
  return updates;
}

function isEmptySubmodule({ root }: Repository, gitPath: string, state: PathState): boolean {
  return modeOf(state) === "160000" && !existsSync(join(root, unquotePath(gitPath), ".git"));
}

/**
 * Carries what is staged in one file over to the new tip. Where both changed the same lines, the staged ones stay,
 * unless they were edited again in `onDisk`, the version that the new content was taken from.
 */
async function keepStaged(
  repo: Repository,
  staged: PathState,
  { before, after }: Entry,
  onDisk: PathState,
): Promise<PathState> {
  const whole = staged === onDisk ? staged : after;
  if (![staged, after, onDisk].every(isRegularFile) || !(isRegularFile(before) || isAbsent(before))) return whole;
  const states = [staged, before, after, onDisk].filter((state) => !isAbsent(state));
  const blobs = await readBlobs(repo, states.map(objectOf));
  const contentOf = (state: PathState): Buffer => blobs.get(objectOf(state)) ?? Buffer.alloc(0);
  const [index, oldTip, newTip, disk] = [contentOf(staged), contentOf(before), contentOf(after), contentOf(onDisk)];

  const stagedWins = await mergeContents(repo, index, oldTip, newTip, "--ours");
  const tipWins = await mergeContents(repo, newTip, oldTip, index, "--ours");
  if (!stagedWins || !tipWins) return whole;
  // The file on disk without the disputed lines that are still as they were staged. Those then go back on top.
  const without = await mergeContents(repo, disk, stagedWins, tipWins, "--ours");
  const merged =
    staged === onDisk ? stagedWins : without && (await mergeContents(repo, tipWins, without, disk, "--ours"));
  const mode = modeOf(modeOf(staged) === modeOf(before) ? after : staged);
  return merged ? `${mode} ${await writeBlobs(repo, [merged])}` : whole;
}
