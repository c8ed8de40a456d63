import { createHash } from "node:crypto";
import { type Entry, isAbsent, modeOf, type PathStates } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import {
  type Conflict,
  isUtf8,
  OPEN_MARK,
  type Resolution,
  type Side,
  type Sides,
} from "../../domain/sync/conflict.ts";
import type { Piece, Versions } from "../../domain/sync/markers.ts";
import type { MergedTree, TreeConflict } from "../../domain/sync/tree-conflicts.ts";
import { splitLines } from "../../domain/text.ts";
import { buildTree } from "../../git/build-trees.ts";
import { readTexts, splitConflictedFile } from "../../git/conflicted-files.ts";
import { readEntries } from "../../git/diff.ts";
import { writeBlobs } from "../../git/objects.ts";
import type { Repository } from "../../git/repository.ts";

/** One merge that git could not finish alone. */
export interface ConflictedMerge extends MergedTree {
  /** Names the merge across runs: the commit that is picked or merged. */
  id: string;
  /** The two commits that git was given. */
  commits: Omit<Versions, "base">;
  /** Which of them is the target's: "ours" in a rebase, "theirs" in a merge. */
  targetIs: "ours" | "theirs";
}

/** What the merges of one replay share. */
export interface Settlement {
  resolutions: Record<string, Resolution>;
  /** Some conflict has no resolution yet. Until then, text that looks like a stand-in is the file's own. */
  hasOpen: boolean;
  /** Files with a conflict over the whole that has no resolution yet. Whatever else conflicts there must wait. */
  openFiles: Set<string>;
  conflictedFiles: Set<string>;
}

interface Settled {
  states: PathStates;
  open: Conflict[];
}

/** Where a file and a folder or a link want one name, git moves the file aside to that name plus a side's id. */
const MOVED_ASIDE = /~[0-9a-f]{40,64}(?:_\d+)?(?="?$)/;

const keyOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 24);

function bySide<T>({ targetIs }: ConflictedMerge, { base, ours, theirs }: Versions<T>): Sides<T> {
  return targetIs === "ours"
    ? { target: ours, ancestor: base, branch: theirs }
    : { target: theirs, ancestor: base, branch: ours };
}

/**
 * Applies the resolutions that there are. A conflict without one is returned and given a stand-in, so that the replay
 * can go on and find every other conflict that does not depend on it.
 */
export async function settleMerge(
  repo: Repository,
  merge: ConflictedMerge,
  settlement: Settlement,
): Promise<{ tree: string; open: Conflict[] }> {
  const fromMerged = async (to: string): Promise<Map<string, Entry>> =>
    new Map((await readEntries(repo, { from: merge.tree, to })).map((entry) => [entry.gitPath, entry]));
  const [ours, theirs] = await Promise.all([fromMerged(merge.commits.ours), fromMerged(merge.commits.theirs)]);
  const toSide = bySide(merge, { base: new Map<string, Entry>(), ours, theirs });
  const mergedState = (gitPath: string): string => (ours.get(gitPath) ?? theirs.get(gitPath))?.before ?? "";

  const all: Settled = { states: new Map(), open: [] };
  // With no stages, git only remarks that it could not tell where a renamed folder went. It left the files in place.
  for (const conflict of merge.conflicts.filter(({ base, ours, theirs }) => base.size + ours.size + theirs.size > 0)) {
    const merged = mergedState(conflict.gitPaths[0] as string);
    const stages = [conflict.base, conflict.ours, conflict.theirs].flatMap((stage) => [...stage.values()]);
    const texts = await readTexts(repo, [merged, ...stages]);
    const pieces = await conflictingLines(repo, merge, conflict, texts, merged);
    const paths = [...new Set(conflict.gitPaths.map((gitPath) => unquotePath(gitPath.replace(MOVED_ASIDE, ""))))];
    const mustWait = paths.some((path) => settlement.openFiles.has(path));
    const { states, open } = pieces
      ? await settleLines(
          repo,
          merge,
          { gitPath: conflict.gitPaths[0] as string, mode: modeOf(merged), pieces },
          settlement,
        )
      : settleFile(merge, conflict, { paths, texts, toSide }, settlement);
    for (const [gitPath, state] of states) all.states.set(gitPath, state);
    if (!mustWait) all.open.push(...open);
    settlement.hasOpen ||= open.length > 0;
    settlement.conflictedFiles.add(paths[0] as string);
  }
  return { tree: await buildTree(repo, merge.tree, all.states), open: all.open };
}

async function conflictingLines(
  repo: Repository,
  { commits }: ConflictedMerge,
  { kinds, gitPaths, ...stages }: TreeConflict,
  texts: Map<string, string>,
  mergedState: string,
): Promise<Piece[] | undefined> {
  if (kinds.some((kind) => kind !== "contents")) return undefined;
  const textOf = (stage: PathStates): string | undefined => texts.get(stage.get(gitPaths[0] as string) ?? "");
  const [merged, ours, theirs] = [texts.get(mergedState), textOf(stages.ours), textOf(stages.theirs)];
  if (merged === undefined || ours === undefined || theirs === undefined) return undefined;
  if (hasMarkers(ours, commits.ours) || hasMarkers(theirs, commits.ours)) return undefined;
  return splitConflictedFile(repo, merged, commits, { base: textOf(stages.base) ?? "", ours, theirs });
}

// Where a rename meets another conflict, git merges the content first, so a stage can hold markers of its own.
const hasMarkers = (text: string | undefined, ours: string): boolean => text?.includes(`< ${ours}`) ?? false;

async function settleLines(
  repo: Repository,
  merge: ConflictedMerge,
  { gitPath, mode, pieces }: { gitPath: string; mode: string; pieces: Piece[] },
  { resolutions, hasOpen }: Settlement,
): Promise<Settled> {
  const sided = pieces.map((piece) => (typeof piece === "string" ? piece : bySide(merge, piece)));
  const file = sided.flatMap((piece) =>
    typeof piece === "string" ? piece : [piece.target, piece.ancestor, piece.branch],
  );
  const shared = { file, paths: [unquotePath(gitPath)], isUtf8: file.every(isUtf8) };
  const open: Conflict[] = [];
  const repeats = new Map<string, number>();
  let [content, lineNumber] = ["", 1];
  for (const [index, lines] of sided.entries()) {
    if (typeof lines === "string") content += lines;
    else {
      const likeness = keyOf(merge.id, gitPath, lines);
      repeats.set(likeness, (repeats.get(likeness) ?? 0) + 1);
      const key = `${likeness}.${repeats.get(likeness)}`;
      const resolution: Resolution | undefined = lines.target === lines.branch ? { take: "branch" } : resolutions[key];
      const isDependent = hasOpen && Object.values(lines).some((side) => side.includes(OPEN_MARK));
      // Settled text and conflicts take turns, and each conflict has three places in `file`.
      if (!resolution && !isDependent) open.push({ ...shared, key, lines, place: 2 * index - 1, lineNumber });
      content += !resolution
        ? `${OPEN_MARK}${key}\n`
        : "take" in resolution
          ? lines[resolution.take]
          : resolution.bytes;
    }
    lineNumber += splitLines(typeof lines === "string" ? lines : lines.branch).length;
  }
  const [id] = await writeBlobs(repo, [Buffer.from(content, "latin1")]);
  return { states: new Map([[gitPath, `${mode} ${id}`]]), open };
}

interface WholeFile {
  paths: string[];
  texts: Map<string, string>;
  /** What turns git's merged tree into each side's own, by path. */
  toSide: Sides<Map<string, Entry>>;
}

function settleFile(merge: ConflictedMerge, conflict: TreeConflict, file: WholeFile, settlement: Settlement): Settled {
  const { paths, texts } = file;
  const list = (stage: PathStates): [string, string][] =>
    [...stage].map(([gitPath, state]) => [unquotePath(gitPath.replace(MOVED_ASIDE, "")), state]);
  const states = bySide(merge, { base: list(conflict.base), ours: list(conflict.ours), theirs: list(conflict.theirs) });
  const key = keyOf(merge.id, paths, states);
  const resolution = settlement.resolutions[key];
  if (resolution && "take" in resolution) return { states: takeSide(merge, conflict, file, resolution.take), open: [] };
  for (const path of paths) settlement.openFiles.add(path);
  const isDependent = settlement.hasOpen && [...texts.values()].some((text) => text.includes(OPEN_MARK));
  return {
    states: takeSide(merge, conflict, file, "branch"),
    open: isDependent ? [] : [{ key, paths, kinds: conflict.kinds, states }],
  };
}

function takeSide(
  merge: ConflictedMerge,
  conflict: TreeConflict,
  { texts, toSide }: WholeFile,
  side: Side,
): PathStates {
  const states: PathStates = new Map();
  for (const gitPath of conflict.gitPaths) {
    const entry = toSide[side].get(gitPath);
    if (entry) states.set(gitPath, entry.after);
  }
  // One side added a file to a folder that the other renamed. For the other, the file stays where git has put it.
  if (conflict.kinds.includes("directory rename suggested")) {
    if ([...states.values()].some((state) => !isAbsent(state))) return states;
    if (conflict.kinds.length === 1) return new Map();
  }
  // A stage is the side's file with whatever git could merge into it.
  for (const [gitPath, state] of bySide(merge, conflict)[side])
    if (!hasMarkers(texts.get(state), merge.commits.ours)) states.set(gitPath.replace(MOVED_ASIDE, ""), state);
  return states;
}
