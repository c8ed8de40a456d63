import type { Versions } from "../domain/sync/markers.ts";
import { type MergedTree, parseMergedTree } from "../domain/sync/tree-conflicts.ts";
import { type Git, gitFailure, runGit, tryGit, withEnv } from "./run.ts";

// A fixed identity gives the same id on every run, and works where the user has set none.
const STAND_IN_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "scha"],
    [`GIT_${role}_EMAIL`, "scha@localhost"],
    [`GIT_${role}_DATE`, "@1 +0000"],
  ]),
);

/**
 * A throw-away commit of `treeish`, which no ref will ever hold. git 2.38 and 2.39 cannot be told a merge's base, so
 * each side is made a child of the base instead.
 */
export async function standInCommit(git: Git, treeish: string, parents: string[]): Promise<string> {
  const lineage = parents.flatMap((parent) => ["-p", parent]);
  const args = ["commit-tree", "--no-gpg-sign", "-m", "stand-in", ...lineage, `${treeish}^{tree}`];
  return (await runGit(withEnv(git, STAND_IN_IDENTITY), args)).trim();
}

/** git's own merge of two commits. It touches no index and no file. Markers are labelled with the two ids. */
export async function mergeCommits(git: Git, ours: string, theirs: string, config: string[] = []): Promise<MergedTree> {
  const args = ["merge-tree", "--write-tree", "-z", "--allow-unrelated-histories", ours, theirs];
  const { code, stdout, stderr } = await tryGit(git, args, { config: ["merge.conflictStyle=zdiff3", ...config] });
  if (code > 1 || stdout.length === 0) throw gitFailure(args, stderr);
  const merged = parseMergedTree(stdout.toString("latin1"));
  if (code === 1 && merged.conflicts.length === 0) throw gitFailure(args, stderr || "it named no conflict");
  return merged;
}

/** The same merge for any three trees or commits. */
export async function mergeTrees(git: Git, { base, ours, theirs }: Versions, config?: string[]): Promise<MergedTree> {
  const root = await standInCommit(git, base, []);
  const sides = await Promise.all([standInCommit(git, ours, [root]), standInCommit(git, theirs, [root])]);
  return mergeCommits(git, ...sides, config);
}
