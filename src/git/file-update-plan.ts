import { readdirSync, type Stats } from "node:fs";
import {
  type Entry,
  gitPathsOf,
  isAbsent,
  isRegularFile,
  modeOf,
  objectOf,
  type PathState,
} from "../domain/diff/entries.ts";
import { foldersAbove } from "../domain/diff/paths.ts";
import { pathBytes } from "../domain/sync/path-bytes.ts";
import { mayAccess } from "../system/files.ts";
import { absentState } from "./index-entries.ts";
import { mergeContents, readBlobs, writeBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";
import { placeOf, readFileStates, statsReader } from "./work-tree.ts";

export interface FileUpdatePlan {
  /** From what is on disk now to what will be. */
  changes: Entry[];
  /** Paths left out, because the change would destroy an edit or a file that git does not track. */
  blocked: string[];
  /** Paths left out, because their folder cannot be written. */
  unwritable: string[];
}

export const isSubmodule = (state: PathState): boolean => modeOf(state) === "160000";

/** Fits `wanted` to the files as they are. An edit is kept where git can merge it with the change. */
export async function planFileUpdate(repo: Repository, wanted: Entry[]): Promise<FileUpdatePlan> {
  const { states, offDisk } = await readFileStates(repo, gitPathsOf(wanted));
  const statsAt = statsReader(repo.root);
  const statsOf = (gitPath: string): Stats | undefined => statsAt(pathBytes(gitPath));
  // Where the disk ignores case, the new name of a renamed file finds the old file.
  const leaving = new Map(
    wanted.flatMap(({ gitPath, after }) => (isAbsent(after) ? [[gitPath.toLowerCase(), gitPath]] : [])),
  );
  const isOldName = ({ gitPath, before }: Entry): boolean => {
    const old = isAbsent(before) && leaving.get(gitPath.toLowerCase());
    return Boolean(old && statsOf(old)?.ino === statsOf(gitPath)?.ino);
  };

  const fitted: Entry[] = [];
  const blocked: string[] = [];
  for (const entry of wanted.filter(({ gitPath }) => !offDisk.has(gitPath))) {
    const onDisk = isOldName(entry) ? absentState(repo) : (states.get(entry.gitPath) as PathState);
    // A submodule's own files are never ours to update, so its folder stands for any commit.
    const before = isSubmodule(entry.before) && isAbsent(onDisk) ? entry.before : onDisk;
    const after = before === entry.before || before === entry.after ? entry.after : await keepEdit(repo, entry, before);
    if (after === undefined) blocked.push(entry.gitPath);
    else if (after !== before) fitted.push({ gitPath: entry.gitPath, before, after });
  }

  const removed = new Set(fitted.flatMap(({ gitPath, after }) => (isAbsent(after) ? pathBytes(gitPath) : [])));
  const plan: FileUpdatePlan = { changes: [], blocked, unwritable: [] };
  for (const entry of fitted) {
    const name = pathBytes(entry.gitPath);
    const isBehindFile = foldersAbove(name).some(
      (above) => statsAt(above)?.isDirectory() === false && !removed.has(above),
    );
    const isOnFolder =
      !isSubmodule(entry.after) && statsAt(name)?.isDirectory() && !willEmpty(repo.root, name, removed);
    const folder = foldersAbove(name).find((above) => statsAt(above)?.isDirectory()) ?? ".";
    if (!isAbsent(entry.after) && (isBehindFile || isOnFolder)) blocked.push(entry.gitPath);
    else if (!mayAccess(placeOf(repo.root, folder), "write")) plan.unwritable.push(entry.gitPath);
    else plan.changes.push(entry);
  }
  return plan;
}

async function keepEdit(repo: Repository, { before, after }: Entry, edited: PathState): Promise<PathState | undefined> {
  const sides = [edited, before, after];
  if (!sides.every(isRegularFile)) return undefined;
  // The edit of an untracked file is not stored, so it cannot be read here.
  const blobs = await readBlobs(repo, sides.map(objectOf)).catch(() => undefined);
  const contents = sides.map((state) => blobs?.get(objectOf(state))) as [Buffer, Buffer, Buffer];
  const merged = blobs && (await mergeContents(repo, ...contents));
  if (!merged) return undefined;
  const [id] = await writeBlobs(repo, [merged]);
  return `${modeOf(modeOf(edited) === modeOf(before) ? after : edited)} ${id}`;
}

function willEmpty(root: string, folder: string, removed: Set<string>): boolean {
  const statsAt = statsReader(root);
  return readdirSync(placeOf(root, folder), "latin1").every((child) => {
    const name = `${folder}/${child}`;
    return statsAt(name)?.isDirectory() ? willEmpty(root, name, removed) : removed.has(name);
  });
}
