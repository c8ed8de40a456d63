import { cpSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, unlinkSync } from "node:fs";
import { type Entry, isAbsent, statesOf } from "../domain/diff/entries.ts";
import { fileName, foldersAbove, unquotePath } from "../domain/diff/paths.ts";
import { hasCode, runtimeError } from "../domain/failure.ts";
import { pathBytes } from "../domain/sync/path-bytes.ts";
import { type FileUpdatePlan, isSubmodule, planFileUpdate } from "./file-update-plan.ts";
import { updateIndex, withIndexCopy } from "./index-file.ts";
import type { Repository } from "./repository.ts";
import { gitFailure, superviseGit, withEnv } from "./run.ts";
import { placeOf, statsReader } from "./work-tree.ts";

/**
 * New files, checked out aside and ready to be renamed into place. Everything that can fail or take long, such as a
 * smudge filter, is over by then, and a kill leaves each file whole: either the old one or the new one.
 */
export interface FileUpdate extends FileUpdatePlan {
  /** False once someone has touched one of the paths since they were read. */
  isCurrent(): boolean;
  apply(): void;
}

/** `folder` is where the new files wait. The caller removes it. */
export async function prepareFileUpdate(repo: Repository, wanted: Entry[], folder: string): Promise<FileUpdate> {
  const stamp = (): string => {
    const statsAt = statsReader(repo.root);
    const stats = wanted.map(({ gitPath }) => statsAt(pathBytes(gitPath)));
    return stats.map((file) => file && [file.ino, file.size, file.mtimeMs, file.ctimeMs]).join();
  };
  const stamped = stamp();
  const plan = await planFileUpdate(repo, wanted);
  await checkOutAside(repo, plan.changes, folder);
  return { ...plan, isCurrent: () => stamp() === stamped, apply: () => putInPlace(repo.root, plan.changes, folder) };
}

async function checkOutAside(repo: Repository, changes: Entry[], folder: string): Promise<void> {
  const written = changes.filter(({ after }) => !isAbsent(after) && !isSubmodule(after));
  if (written.length === 0) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const index = withIndexCopy(repo);
  await updateIndex(index, statesOf(changes, "after"));
  // git prefers the attributes on disk to those in the index, so new ones count only in a work tree with no others.
  const hasNewAttributes = changes.some(({ gitPath }) => fileName(unquotePath(gitPath)) === ".gitattributes");
  const git = hasNewAttributes
    ? { ...withEnv(index, { GIT_DIR: repo.gitDir, GIT_WORK_TREE: folder }), cwd: folder }
    : index;
  const args = ["checkout-index", "--force", ...(hasNewAttributes ? [] : [`--prefix=${folder}/`]), "--stdin"];
  const { code, stderr } = await superviseGit(git, args, {
    input: written.map(({ gitPath }) => `${gitPath}\n`).join(""),
  });
  repo.signal?.throwIfAborted();
  if (code !== 0) throw gitFailure(args, stderr);
  // Deno cannot name a file whose name is not UTF-8, and that must come out before the branch moves.
  const statsAt = statsReader(folder);
  const unreachable = written.find(({ gitPath }) => !statsAt(pathBytes(gitPath)));
  if (unreachable) {
    throw runtimeError(
      `This runtime cannot write a file named ${unreachable.gitPath}. Nothing has changed.`,
      "Run this with the npm package on Node.",
    );
  }
}

function putInPlace(root: string, changes: Entry[], waitingRoom: string): void {
  // Removals go first, so that a file can take the place of a folder.
  for (const { gitPath, before } of changes.filter(({ after }) => isAbsent(after))) {
    const name = pathBytes(gitPath);
    if (isSubmodule(before)) removeIfEmpty(placeOf(root, name));
    else unlinkSync(placeOf(root, name));
    foldersAbove(name).every((folder) => removeIfEmpty(placeOf(root, folder)));
  }
  for (const { gitPath, before, after } of changes.filter((entry) => !isAbsent(entry.after))) {
    const name = pathBytes(gitPath);
    const place = placeOf(root, name);
    if (isSubmodule(after)) {
      if (!isAbsent(before) && !isSubmodule(before)) unlinkSync(place);
      mkdirSync(place, { recursive: true });
      continue;
    }
    mkdirSync(placeOf(root, foldersAbove(name)[0] ?? "."), { recursive: true });
    if (statsReader(root)(name)?.isDirectory()) removeEmptyFolders(root, name);
    moveFile(placeOf(waitingRoom, name), place);
  }
}

function removeIfEmpty(folder: string | Buffer): boolean {
  try {
    // As in git, the folder that the user's shell is in stays.
    if (folder.toString() === process.cwd()) return false;
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

function removeEmptyFolders(root: string, name: string): void {
  for (const child of readdirSync(placeOf(root, name), "latin1")) removeEmptyFolders(root, `${name}/${child}`);
  rmdirSync(placeOf(root, name));
}

function moveFile(from: string | Buffer, to: string | Buffer): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, "EXDEV")) throw error;
    // A linked work tree may be on another disk than its git folder.
    const draft = `${to}.scha-new`;
    cpSync(from.toString(), draft, { verbatimSymlinks: true });
    renameSync(draft, to);
  }
}
