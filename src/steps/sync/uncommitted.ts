import { type Entry, gitPathsOf, isAbsent, type PathStates, statesOf } from "../../domain/diff/entries.ts";
import { Failure } from "../../domain/failure.ts";
import type { Versions } from "../../domain/sync/markers.ts";
import { listGitPaths } from "../../domain/text.ts";
import { buildTree } from "../../git/build-trees.ts";
import { readEntries } from "../../git/diff.ts";
import { isSubmodule } from "../../git/file-update-plan.ts";
import { withIndexCopy, writeTree } from "../../git/index-file.ts";
import { mergeTrees } from "../../git/merge-tree.ts";
import type { Repository } from "../../git/repository.ts";
import { treeOf } from "../../git/revisions.ts";
import { runGit } from "../../git/run.ts";
import { readFileStates } from "../../git/work-tree.ts";
import { wouldLoseWork } from "../move/move-branch.ts";

export async function assertNothingUnmerged(repo: Repository): Promise<void> {
  const unmerged = (await runGit(repo, ["ls-files", "--unmerged"])).match(/(?<=\t).+/g);
  if (!unmerged) return;
  throw new Failure(
    "UNRESOLVED_CONFLICTS",
    `Unresolved conflicts in ${listGitPaths([...new Set(unmerged)])}.`,
    "Resolve them, stage the files, and run this again.",
  );
}

/**
 * How the index and the files must change when the branch goes from `head` to `tree`, so that what was staged is
 * still staged and what was only edited is still only edited. Files that git does not track are checked by the move.
 */
export async function carryUncommitted(
  repo: Repository,
  head: string,
  tree: string,
): Promise<{ index: PathStates; files: Entry[] }> {
  const [committed, staged] = await Promise.all([treeOf(repo, head), writeTree(withIndexCopy(repo))]);
  const newStaged =
    staged === committed ? tree : await mergeWork(repo, { base: committed, ours: staged, theirs: tree });
  const indexChanges = await readEntries(repo, { from: staged, to: newStaged });
  const index = statesOf(indexChanges, "after");

  // Only edits to the paths that change matter, so the rest of the work tree is never read.
  const tracked = indexChanges.filter(({ before }) => !isAbsent(before) && !isSubmodule(before));
  const { states, offDisk } = await readFileStates(repo, gitPathsOf(tracked));
  for (const { gitPath, before } of tracked)
    if (offDisk.has(gitPath) || states.get(gitPath) === before) states.delete(gitPath);
  if (states.size === 0) return { index, files: indexChanges };
  const edited = await buildTree(repo, staged, states);
  const newEdited = await mergeWork(repo, { base: staged, ours: edited, theirs: newStaged });
  return { index, files: await readEntries(repo, { from: edited, to: newEdited }) };
}

// The user's work is "ours", so that a merge driver that keeps one side keeps that. A new file stays in its folder.
async function mergeWork(repo: Repository, sides: Versions): Promise<string> {
  const { tree, conflicts } = await mergeTrees(repo, sides, ["merge.directoryRenames=false"]);
  if (conflicts.length === 0) return tree;
  throw wouldLoseWork(
    conflicts.map(({ gitPaths }) => gitPaths.at(-1) as string),
    "sync",
  );
}
