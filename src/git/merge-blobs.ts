import type { Versions } from "../domain/sync/markers.ts";
import { importCommits } from "./fast-import.ts";
import { mergeCommits } from "./merge-tree.ts";
import type { Repository } from "./repository.ts";
import { runGit } from "./run.ts";

/**
 * git's three-way merge of each set of blobs: the id of the result, or undefined for a conflict. Each set becomes one
 * numbered file of a single merge of trees, so any number of them takes three processes.
 */
export async function mergeBlobs(repo: Repository, merges: Versions[]): Promise<(string | undefined)[]> {
  if (merges.length === 0) return [];
  const filesOf = (side: keyof Versions): Map<string, string> =>
    new Map(merges.map((merge, index) => [String(index), `100644 ${merge[side]}`]));
  const [, ours, theirs] = await importCommits(repo, [
    { parents: [], states: filesOf("base") },
    { parents: [0], states: filesOf("ours") },
    { parents: [0], states: filesOf("theirs") },
  ]);
  const { tree, conflicts } = await mergeCommits(repo, ours?.sha as string, theirs?.sha as string, [
    "merge.default=text",
    "merge.renormalize=false",
  ]);
  const listing = await runGit(repo, ["ls-tree", tree]);
  const merged = new Map(Array.from(listing.matchAll(/(\w+)\t(\d+)/g), ([, id, name]) => [name, id]));
  for (const { gitPaths } of conflicts) for (const name of gitPaths) merged.delete(name);
  return merges.map((_, index) => merged.get(String(index)));
}
