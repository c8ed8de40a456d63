import { isAbsent, objectOf, type PathState, type PathStates } from "../domain/diff/entries.ts";
import { unquotePath } from "../domain/diff/paths.ts";
import { setEntries } from "./index-file.ts";
import type { AnyIndex, Repository } from "./repository.ts";
import { type Git, runGit, tryGit } from "./run.ts";

/** What the user has said about an index entry. Setting the entry's state wipes it. */
type IndexMark = "assume-unchanged" | "skip-worktree" | "intent-to-add";

export interface IndexEntries {
  /** Has every path that was asked for. One that is only intended to be added counts as absent. */
  states: PathStates;
  marks: [gitPath: string, mark: IndexMark][];
}

const MOST_PATHSPECS = 100;
const EMPTY_BLOBS = [
  "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
  "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
];

export const absentState = ({ emptyTree }: AnyIndex): PathState => `000000 ${"0".repeat(emptyTree.length)}`;

/** Undefined where it is quicker, or only possible, to go through the whole index. */
function pathspecsOf(gitPaths: string[]): string[] | undefined {
  if (gitPaths.length > MOST_PATHSPECS) return undefined;
  const pathspecs = gitPaths.map((gitPath) => `:(literal)${unquotePath(gitPath)}`);
  return pathspecs.some((pathspec) => pathspec.includes("\ufffd")) ? undefined : pathspecs;
}

export async function readIndexEntries(repo: AnyIndex, gitPaths: string[]): Promise<IndexEntries> {
  const states: PathStates = new Map(gitPaths.map((gitPath) => [gitPath, absentState(repo)]));
  const marks: IndexEntries["marks"] = [];
  if (gitPaths.length === 0) return { states, marks };
  const listing = await runGit(repo, ["ls-files", "--stage", "-v", "--", ...(pathspecsOf(gitPaths) ?? [])]);
  for (const [, tag = "", state = "", gitPath = ""] of listing.matchAll(/^(\S) (\d+ \w+) \d\t(.+)$/gm)) {
    if (!states.has(gitPath)) continue;
    states.set(gitPath, state);
    if (tag !== tag.toUpperCase()) marks.push([gitPath, "assume-unchanged"]);
    if (tag.toUpperCase() === "S") marks.push([gitPath, "skip-worktree"]);
  }
  const empty = [...states].flatMap(([gitPath, state]) => (EMPTY_BLOBS.includes(objectOf(state)) ? gitPath : []));
  for (const gitPath of await intendedAmong(repo, empty)) {
    states.set(gitPath, absentState(repo));
    marks.push([gitPath, "intent-to-add"]);
  }
  return { states, marks };
}

// ls-files shows such an entry as an empty file. Only a diff tells the two apart.
async function intendedAmong(git: Git, gitPaths: string[]): Promise<string[]> {
  if (gitPaths.length === 0) return [];
  const args = ["diff-files", "--name-only", "--diff-filter=A", "--", ...(pathspecsOf(gitPaths) ?? [])];
  const added = new Set((await runGit(git, args)).split("\n"));
  return gitPaths.filter((gitPath) => added.has(gitPath));
}

/** Sets entries in the user's index with the marks that fit them, and renews the cached file times of only those. */
export async function writeIndexEntries(repo: Repository, { states, marks }: IndexEntries): Promise<void> {
  await setEntries(repo, states);
  const present = [...states].flatMap(([gitPath, state]) => (isAbsent(state) ? [] : gitPath));
  if (present.length > 0) {
    const pathspecs = pathspecsOf(present);
    await tryGit(repo, pathspecs ? ["add", "--refresh", "--", ...pathspecs] : ["update-index", "-q", "--refresh"]);
  }
  for (const mark of new Set(marks.map(([, name]) => name))) {
    const isIntent = mark === "intent-to-add";
    const gitPaths = marks.flatMap(([gitPath, name]) => {
      const state = states.get(gitPath);
      return name === mark && state && isAbsent(state) === isIntent ? gitPath : [];
    });
    if (gitPaths.length === 0) continue;
    const args = isIntent
      ? ["add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"]
      : ["update-index", `--${mark}`, "--stdin"];
    const lines = gitPaths.map((gitPath) => (isIntent ? `:(literal)${unquotePath(gitPath)}\0` : `${gitPath}\n`));
    await tryGit(repo, args, { input: lines.join("") });
  }
}

/** Sets the states, and marks again those of their paths that had only been intended to be added. */
export function restoreIndex(repo: Repository, states: PathStates, intendedPaths: string[] = []): Promise<void> {
  const intended = new Set(intendedPaths);
  const marks = [...states.keys()].filter((gitPath) => intended.has(unquotePath(gitPath)));
  return writeIndexEntries(repo, { states, marks: marks.map((gitPath) => [gitPath, "intent-to-add"]) });
}
