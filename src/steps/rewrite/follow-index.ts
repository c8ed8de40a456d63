import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type Entry,
  isRegularFile,
  modeOf,
  objectOf,
  type PathState,
  type PathStates,
} from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { readIndexEntries } from "../../git/index-entries.ts";
import { mergeFavouring } from "../../git/merge-blobs.ts";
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
  const { states, marks } = await readIndexEntries(
    repo,
    tipChanges.map(({ gitPath }) => gitPath),
  );
  const sparse = new Set(marks.flatMap(([gitPath, mark]) => (mark === "skip-worktree" ? gitPath : [])));
  const updates: PathStates = new Map();
  for (const change of tipChanges) {
    const { gitPath, before, after } = change;
    const staged = states.get(gitPath) as PathState;
    // A skipped change that has no file on disk would be lost if it were unstaged.
    if (staged === after || sparse.has(gitPath) || isEmptySubmodule(repo, gitPath, staged)) continue;
    const isSuperseded = content.taken.has(gitPath) && staged !== content.inWorkTree.get(gitPath);
    updates.set(gitPath, staged === before ? after : await keepStaged(repo, staged, change, isSuperseded));
  }
  return updates;
}

function isEmptySubmodule({ root }: Repository, gitPath: string, state: PathState): boolean {
  return modeOf(state) === "160000" && !existsSync(join(root, unquotePath(gitPath), ".git"));
}

/** Where both changed the same lines, the staged ones stay, unless a later version of them has just been committed. */
async function keepStaged(
  repo: Repository,
  staged: PathState,
  { before, after }: Entry,
  isSuperseded: boolean,
): Promise<PathState> {
  const winner = isSuperseded ? after : staged;
  if (![staged, before, after].every(isRegularFile)) return winner;
  const sides = { ours: objectOf(staged), base: objectOf(before), theirs: objectOf(after) };
  const merged = await mergeFavouring(repo, sides, isSuperseded ? "theirs" : "ours");
  return merged ? `${modeOf(modeOf(staged) === modeOf(before) ? after : staged)} ${merged}` : winner;
}
