import { inChunks } from "../../domain/collections.ts";
import type { Conflict, Resolution, Side } from "../../domain/sync/conflict.ts";
import { mergeCommits, standInCommit } from "../../git/merge-tree.ts";
import type { Repository } from "../../git/repository.ts";
import { treeOf } from "../../git/revisions.ts";
import { type NewCommit, readStoredCommits, type StoredCommit } from "../../git/write-commits.ts";
import type { Source, SyncPlan } from "../journal/sync.ts";
import { type ConflictedMerge, type Settlement, settleMerge } from "./settle.ts";

export interface OpenConflict {
  conflict: Conflict;
  /** For each side, the arguments of `git log` that list its commits. */
  revisions: Record<Side, string[]>;
}

/** The history that a plan gives. It is only a sketch while conflicts are open. */
export interface Replay {
  /** The last commit that keeps its id. */
  parent: string;
  /** To be written on it. `sha` is the original's, and a merge has none. */
  commits: (NewCommit & { sha?: string })[];
  tree: string;
  /** Commits that turned out to change nothing. */
  emptied: string[];
  open: OpenConflict[];
  conflictedFiles: string[];
}

/** Runs the plan's merges aside. It writes loose objects, and touches no ref, index or file. */
export async function replayPlan(
  repo: Repository,
  plan: SyncPlan,
  resolutions: Record<string, Resolution>,
): Promise<Replay> {
  const originals = await readByIds(
    repo,
    plan.steps.flatMap((step) => ("pick" in step ? step.pick : [])),
  );
  const settlement: Settlement = { resolutions, hasOpen: false, openFiles: new Set(), conflictedFiles: new Set() };
  const tree = await treeOf(repo, plan.start);
  const replay: Replay = { parent: plan.start, commits: [], tree, emptied: [], open: [], conflictedFiles: [] };
  /** The real commits whose content the result has so far. */
  const included = [plan.start];

  const mergeInto = async (
    ours: string,
    theirs: string,
    targetIs: ConflictedMerge["targetIs"],
    revisions: OpenConflict["revisions"],
  ): Promise<string> => {
    const merged = await mergeCommits(repo, ours, theirs);
    if (merged.conflicts.length === 0) return merged.tree;
    const settled = await settleMerge(repo, { ...merged, id: theirs, commits: { ours, theirs }, targetIs }, settlement);
    replay.open.push(...settled.open.map((conflict) => ({ conflict, revisions })));
    return settled.tree;
  };

  const pick = async (commit: StoredCommit): Promise<void> => {
    const { sha, parents } = commit;
    if (replay.commits.length === 0 && parents[0] === replay.parent) {
      [replay.parent, replay.tree] = [sha, commit.tree];
      included.push(sha);
      return;
    }
    // As the child of the commit's own parent, the result so far merges with just that commit's change.
    const ours = await standInCommit(repo, replay.tree, parents);
    const revisions = { target: [plan.start, included.at(-1) as string, "--not", sha], branch: ["--no-walk", sha] };
    const tree = await mergeInto(ours, sha, "ours", revisions);
    const wasEmpty = async (): Promise<boolean> =>
      commit.tree === (parents[0] ? await treeOf(repo, parents[0]) : repo.emptyTree);
    if (tree === replay.tree && !(await wasEmpty())) replay.emptied.push(sha);
    else replay.commits.push({ ...commit, tree });
    replay.tree = tree;
  };

  const merge = async ({ name, sha }: Source, replaced: string[] = []): Promise<void> => {
    const ours = await standInCommit(repo, replay.tree, [...included, ...replaced]);
    const revisions = { target: [sha, "--not", ...included], branch: [...included, "--not", sha] };
    replay.tree = await mergeInto(ours, sha, "theirs", revisions);
    replay.commits.push({
      tree: replay.tree,
      message: `Merge branch '${name}' into ${plan.branch}\n`,
      otherParents: [sha],
    });
    included.push(sha);
  };

  for (const step of plan.steps)
    await ("pick" in step ? pick(originals.get(step.pick) as StoredCommit) : merge(step.merge, step.replaced));
  return { ...replay, conflictedFiles: [...settlement.conflictedFiles] };
}

const IDS_PER_PROCESS = 500;

export async function readByIds(repo: Repository, shas: string[]): Promise<Map<string, StoredCommit>> {
  const commits = new Map<string, StoredCommit>();
  for (const some of inChunks(shas, IDS_PER_PROCESS))
    for (const commit of await readStoredCommits(repo, ["--no-walk", ...some])) commits.set(commit.sha, commit);
  return commits;
}
