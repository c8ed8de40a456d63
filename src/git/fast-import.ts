import { isAbsent, type PathStates } from "../domain/diff/entries.ts";
import type { Repository } from "./repository.ts";
import { runGit } from "./run.ts";

interface ImportedCommit {
  /** Ids of commits, or the places of earlier commits in the same import. */
  parents: (string | number)[];
  /** The id of the tree to start from. By default it is the first parent's. */
  tree?: string;
  /** Set on top of that tree. A path that is made absent must not be a folder there. */
  states?: PathStates;
  /** Absent for a commit that only carries a tree, and that no branch will hold. */
  details?: { author: string; committer: string; message: string };
}

// fast-import builds on a ref, but writes none that ends with a reset.
const REF = "refs/scha/import";
const CARRIER = { author: "scha <> 0 +0000", committer: "scha <> 0 +0000", message: "" };

/** Writes any number of commits with one git process. It uses no index, and reads only the folders that change. */
export async function importCommits(
  repo: Repository,
  commits: ImportedCommit[],
): Promise<{ sha: string; tree: string }[]> {
  if (commits.length === 0) return [];
  const script = commits.map((commit, place) => commitCommands(repo, commit, place)).join("");
  const output = await runGit(repo, ["fast-import", "--quiet", "--done", "--date-format=raw-permissive"], {
    input: `${script}reset ${REF}\ndone\n`,
    // Otherwise a rename that changes only case would delete the file.
    config: ["core.ignoreCase=false"],
  });
  return Array.from(output.matchAll(/^(\w+)\n040000 tree (\w+)\t/gm), ([, sha = "", tree = ""]) => ({ sha, tree }));
}

function commitCommands(
  { emptyTree }: Repository,
  { parents, tree, states = new Map(), details = CARRIER }: ImportedCommit,
  place: number,
): string {
  const nameOf = (commit: string | number): string => (typeof commit === "number" ? `:${commit + 1}` : commit);
  // Going on from the commit just made keeps its folders in memory.
  const continues = parents[0] === place - 1;
  const paths = [...states];
  const lines = [
    ...(continues ? [] : [`reset ${REF}`]),
    `commit ${REF}`,
    `mark ${nameOf(place)}`,
    `author ${details.author}`,
    `committer ${details.committer}`,
    `data ${Buffer.byteLength(details.message)}`,
    details.message,
    ...(continues ? [] : parents.slice(0, 1)).map((parent) => `from ${nameOf(parent)}`),
    ...parents.slice(1).map((parent) => `merge ${nameOf(parent)}`),
    ...(tree ? [tree === emptyTree ? "deleteall" : `M 040000 ${tree} ""`] : []),
    // Removals go first, so that a file can take the place of a folder.
    ...paths.filter(([, state]) => isAbsent(state)).map(([path]) => `D ${quoted(path)}`),
    ...paths.filter(([, state]) => !isAbsent(state)).map(([path, state]) => `M ${state} ${quoted(path)}`),
    "",
    `get-mark ${nameOf(place)}`,
    `ls ${nameOf(place)} ""`,
  ];
  return `${lines.join("\n")}\n`;
}

const quoted = (gitPath: string): string => (gitPath.startsWith('"') ? gitPath : `"${gitPath}"`);

/** A commit on `parent` that only carries these paths. No branch will hold it. */
export async function carrierCommit(repo: Repository, parent: string, states: PathStates): Promise<string> {
  return (await importCommits(repo, [{ parents: [parent], states }]))[0]?.sha as string;
}
