import { accessSync, constants, readFileSync } from "node:fs";
import { join } from "node:path";
import { unquotePath } from "../domain/diff/paths.ts";
import { messageOf } from "../domain/failure.ts";
import { LIMITS, megabytes } from "../domain/limits.ts";
import { installedFolderFinder, type LeftOut, OWN_FOLDER, unsafeReason } from "../domain/unsafe-files.ts";
import { lstatIfPresent } from "../system/files.ts";
import type { PrivateIndex, Repository } from "./repository.ts";
import { gitFailure, isWriteDenied, runGit, tryGit } from "./run.ts";

const LARGEST_KEY_BYTES = 32 * 1024;
const STATUS = ["status", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
/** git's letter for how the file differs from the index: modified, of another type, deleted, or not added yet. */
const UNSTAGED_LINE = /^(?!AA|DD|U)[^\n]([MTDA?]) ([^\n]+)/gm;
const UNREADABLE = "unreadable";

/** Which paths a run may take. */
export interface Selection {
  isExcluded?(path: string): boolean;
  /** Files that the user named one by one, which are taken even if they look unsafe. */
  named?: Set<string>;
}

/** How the work tree differs from an index. Paths are quoted as git prints them. */
export interface Unstaged {
  changed: string[];
  deleted: string[];
  /** Those that the index holds only as an intent to add. */
  intended: string[];
  /** What is never taken unasked. */
  leftOut: LeftOut[];
}

export async function listUnstaged(index: PrivateIndex, { isExcluded, named }: Selection): Promise<Unstaged> {
  const { code, stdout, stderr } = await tryGit(index, STATUS);
  if (code !== 0) throw gitFailure(STATUS, stderr);
  const listed = Array.from(stdout.toString().matchAll(UNSTAGED_LINE), ([, letter = "", gitPath = ""]) => ({
    letter,
    gitPath,
    path: unquotePath(gitPath),
    isNew: letter === "?" || letter === "A",
  }));
  const installedFolderOf = installedFolderFinder(listed.flatMap(({ isNew, path }) => (isNew ? path : [])));
  const reasons = new Map<string, string>();
  for (const [, folder = ""] of stderr.matchAll(/could not open directory '(.+)': Permission/g)) {
    if (!isExcluded?.(folder)) reasons.set(folder, UNREADABLE);
  }

  const unstaged: Omit<Unstaged, "leftOut"> = { changed: [], deleted: [], intended: [] };
  for (const { letter, gitPath, path, isNew } of listed) {
    if (isExcluded?.(path) || (isNew && path.startsWith(`${OWN_FOLDER}/`))) continue;
    const isJudged = isNew && !named?.has(path);
    const folder = isJudged && installedFolderOf(path);
    const reason = folder ? "installed dependencies" : letter !== "D" && reasonToLeave(index.root, path, isJudged);
    if (reason) reasons.set(folder || path, reason);
    else unstaged[letter === "D" ? "deleted" : "changed"].push(gitPath);
    if (letter === "A") unstaged.intended.push(path);
  }
  return { ...unstaged, leftOut: Array.from(reasons, ([path, reason]) => ({ path, reason })) };
}

function reasonToLeave(root: string, path: string, isJudged: boolean): string | undefined {
  const file = join(root, path);
  try {
    const stats = lstatIfPresent(file);
    const size = stats?.isFile() ? stats.size : undefined;
    if (size !== undefined) accessSync(file, constants.R_OK);
    if (!isJudged) return undefined;
    if (size && size > LIMITS.autoStagedFileBytes) return `over ${megabytes(LIMITS.autoStagedFileBytes)}`;
    return unsafeReason(path, () => (size && size < LARGEST_KEY_BYTES ? readFileSync(file, "latin1") : ""));
  } catch (error) {
    if (!isWriteDenied(messageOf(error))) throw error;
    return UNREADABLE;
  }
}

/** Stages every selected change into `index`, apart from what is left out. */
export async function stageEverything(index: PrivateIndex, selection: Selection): Promise<Unstaged> {
  const unstaged = await listUnstaged(index, selection);
  const update = async (options: string[], gitPaths: string[]): Promise<unknown> =>
    gitPaths.length > 0 &&
    runGit(index, ["update-index", ...options, "--stdin"], { input: `${gitPaths.join("\n")}\n` });
  await update(["--force-remove"], unstaged.deleted);
  await update(["--add", "--remove", "--replace"], unstaged.changed);
  return unstaged;
}

/** Staged, unstaged and untracked. */
export async function listUncommitted(repo: Repository): Promise<string[]> {
  const listing = await runGit(repo, STATUS);
  return [...new Set(listing.split("\n").flatMap((line) => (line ? unquotePath(line.slice(3)) : [])))];
}
