import type { PathState } from "../diff/entries.ts";
import { type FileDiff, type Hunk, hunksOf } from "../diff/parse.ts";
import { foldersAbove } from "../diff/paths.ts";

/** The smallest thing that a commit can take: one hunk, or files that move whole. */
export interface Change {
  id: string;
  /** More than one only where files cannot be committed apart. */
  paths: string[];
  /** Every index path that it touches, a rename's old one too. */
  gitPaths: string[];
  hunk?: Hunk;
  /** A summarised file, which a plan may leave out. */
  isOptional: boolean;
}

/** Some of a change's lines. */
export interface Part {
  id: string;
  /** They hold no context lines. */
  hunks: Hunk[];
  /** The file's new name or mode goes with this part. */
  hasHeader?: boolean;
  /** Once this part is committed, all of the change is. */
  isLast?: boolean;
}

/** What a plan puts in one place: whole changes by id, and parts of others. */
export interface Selection {
  ids: string[];
  parts?: Part[];
}

/** A change, or the part of it that `part` gives. */
export type Piece<C extends Change = Change> = C & { part?: Part };

export interface FileVersion {
  gitPath: string;
  state: PathState;
}

/** A text file on its way from one version to another, with only some pieces of the difference. */
export interface PartialFile {
  before: FileVersion;
  after: FileVersion;
  pieces: Piece[];
}

export type Grain = "files" | "hunks";

export function listChanges(files: FileDiff[], grain: Grain, firstNumber = 1): Change[] {
  const changes: Change[] = [];
  for (const group of inseparableGroups(files)) {
    const whole = {
      paths: [...new Set(group.map(({ path }) => path))],
      gitPaths: [...new Set(group.flatMap(({ gitPath, oldGitPath }) => [gitPath, oldGitPath]))],
      isOptional: group.every(({ summarizedAs }) => summarizedAs),
    };
    const [file] = group;
    const hunks = grain === "hunks" && group.length === 1 && file && isDivisible(file) ? hunksOf(file.body) : [];
    for (const hunk of hunks.length > 1 ? hunks : [undefined])
      changes.push({ id: `c${firstNumber + changes.length}`, ...whole, hunk });
  }
  return changes;
}

function isDivisible({ status, oldMode, newMode, isOpaque, summarizedAs }: FileDiff): boolean {
  return (
    status === "modified" && oldMode === newMode && newMode?.startsWith("100") === true && !isOpaque && !summarizedAs
  );
}

// No tree can hold both a file and a folder of one name, and git prints a change of kind as two files with one path.
function inseparableGroups(files: FileDiff[]): FileDiff[][] {
  const groupOf = new Map(files.map((file) => [file, [file]]));
  const join = (one: FileDiff, other: FileDiff | undefined): void => {
    const [small, large] = [groupOf.get(one), other && groupOf.get(other)].sort(
      (a, b) => (a?.length ?? 0) - (b?.length ?? 0),
    );
    if (!small || !large || small === large) return;
    for (const file of small) {
      large.push(file);
      groupOf.set(file, large);
    }
  };
  const byPath = new Map<string, FileDiff>();
  for (const file of files) {
    join(file, byPath.get(file.path));
    join(file, byPath.get(file.oldPath));
    byPath.set(file.path, file).set(file.oldPath, file);
  }
  for (const [path, file] of byPath)
    for (const folder of foldersAbove(path)) if (byPath.has(folder)) join(file, byPath.get(folder));
  return [...new Set(groupOf.values())];
}

export function idsByPath(changes: Change[]): Map<string, string[]> {
  const ids = new Map<string, string[]>();
  for (const { id, paths } of changes) {
    for (const path of paths) if (!ids.get(path)?.push(id)) ids.set(path, [id]);
  }
  return ids;
}

/** The ids of the changes that a selection holds any of. */
export function idsIn({ ids, parts = [] }: Selection): string[] {
  return [...ids, ...parts.map(({ id }) => id)];
}

export function piecesOf<C extends Change>({ ids, parts = [] }: Selection, byId: Map<string, C>): Piece<C>[] {
  return [...ids.map((id) => byId.get(id) as C), ...parts.map((part) => ({ ...(byId.get(part.id) as C), part }))];
}

interface ResolvedPlan {
  commits: { message: string; changes: Piece[] }[];
  /** The changes that stay uncommitted, wholly or in part. */
  skipped: Change[];
}

export interface PlannedCommit extends Selection {
  message: string;
}

/** Joins a recorded answer with the changes that it is about. */
export function resolvePlan(planned: PlannedCommit[], changes: Change[]): ResolvedPlan {
  const byId = new Map(changes.map((change) => [change.id, change]));
  const commits = planned.map((commit) => ({ message: commit.message, changes: piecesOf(commit, byId) }));
  const pieces = commits.flatMap((commit) => commit.changes);
  const committed = new Set(pieces.filter(({ part }) => !part || part.isLast).map(({ id }) => id));
  return { commits, skipped: changes.filter(({ id }) => !committed.has(id)) };
}
