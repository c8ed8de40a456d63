import type { PathStates } from "../domain/diff/entries.ts";
import { importCommits } from "./fast-import.ts";
import type { Repository } from "./repository.ts";
import { treeOf } from "./revisions.ts";

/** The tree after each step, where a step sets paths on top of the one before. `base` is a commit or a tree. */
export async function buildTrees(repo: Repository, base: string, steps: PathStates[]): Promise<string[]> {
  if (steps.length === 0) return [];
  const tree = await treeOf(repo, base);
  const built = await importCommits(
    repo,
    steps.map((states, place) => (place === 0 ? { parents: [], tree, states } : { parents: [place - 1], states })),
  );
  return built.map((commit) => commit.tree);
}

export async function buildTree(repo: Repository, base: string, states: PathStates): Promise<string> {
  return (await buildTrees(repo, base, [states]))[0] as string;
}
