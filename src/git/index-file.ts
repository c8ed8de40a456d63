import { copyFileSync, existsSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { delimiter } from "node:path";
import { isAbsent, type PathStates } from "../domain/diff/entries.ts";
import { type Failure, runtimeError } from "../domain/failure.ts";
import { readTail } from "../system/files.ts";
import type { Scratch } from "../system/private-folder.ts";
import { retryFor } from "../system/retry.ts";
import type { AnyIndex, PrivateIndex, Repository } from "./repository.ts";
import { type Git, gitFailure, runGit, tryGit, withEnv } from "./run.ts";

const LOCK_PATIENCE_MS = 2000;
const CHECKSUM_BYTES = 20;
/** One folder for a whole run, so that each of its steps sees what another wrote. */
const scratchObjects = new WeakMap<Scratch, string>();

function withEmptyIndex(repo: AnyIndex): PrivateIndex {
  const indexPath = repo.scratch.path("index");
  // Writing a split index expires the shared files that the user's own index depends on. Hooks inherit this too.
  const settings = `${repo.env.GIT_CONFIG_PARAMETERS ?? ""} 'core.splitIndex=false'`.trim();
  return {
    ...withEnv(repo, { GIT_INDEX_FILE: indexPath, GIT_CONFIG_PARAMETERS: settings }),
    indexPath,
    indexOwner: "private",
  };
}

export function withIndexCopy(repo: AnyIndex): PrivateIndex {
  const copy = withEmptyIndex(repo);
  const stats = statSync(repo.indexPath, { throwIfNoEntry: false });
  if (!stats) return copy;
  copyFileSync(repo.indexPath, copy.indexPath);
  // git distrusts cached file times that are as new as the index itself, so the copy must not look newer.
  const seconds = Math.floor(stats.mtimeMs / 1000);
  utimesSync(copy.indexPath, seconds, seconds);
  return copy;
}

/** git ends an index with a hash of its content. Undefined if there is none, as under `index.skipHash`. */
export function indexChecksum({ indexPath }: AnyIndex): string | undefined {
  const checksum = existsSync(indexPath) ? readTail(indexPath, CHECKSUM_BYTES).toString("hex") : "";
  return /[^0]/.test(checksum) ? checksum : undefined;
}

/** The repository with new objects written outside `.git`, to vanish with this run. */
export function withScratchObjects<T extends AnyIndex>(repo: T): T {
  if (repo.env.GIT_OBJECT_DIRECTORY && repo.env.GIT_OBJECT_DIRECTORY !== repo.objectsPath) return repo;
  const folder = scratchObjects.get(repo.scratch) ?? repo.scratch.path("objects");
  scratchObjects.set(repo.scratch, folder);
  mkdirSync(folder, { recursive: true });
  const own = repo.objectsPath.includes(delimiter) ? JSON.stringify(repo.objectsPath) : repo.objectsPath;
  const alternates = [own, repo.env.GIT_ALTERNATE_OBJECT_DIRECTORIES].filter(Boolean).join(delimiter);
  return withEnv(repo, { GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates });
}

/** Sets paths in the index by mode and object id. Files on disk are not read or written. */
export function updateIndex(index: PrivateIndex, updates: PathStates): Promise<void> {
  return setEntries(index, updates);
}

/** For the two kinds of index alike. Steps use the functions that name the kind. */
export async function setEntries(repo: AnyIndex, updates: PathStates): Promise<void> {
  if (updates.size === 0) return;
  // Removals go first, so that a file can take the place of a folder.
  const lines = [...updates].map(([gitPath, state]) => `${state}\t${gitPath}\n`);
  const input = [...lines.filter(isAbsent), ...lines.filter((line) => !isAbsent(line))].join("");
  const args = ["update-index", "--index-info"];
  const result = await retryFor(LOCK_PATIENCE_MS, async () => {
    const attempt = await tryGit(repo, args, { input });
    return /\.lock': File exists/.test(attempt.stderr) ? undefined : attempt;
  });
  if (!result) throw indexLocked(repo);
  if (result.code !== 0) throw gitFailure(args, result.stderr);
}

/** Updates the user's own index, and renews its cached file times so that no tool takes those paths for edited. */
export async function updateUserIndex(repo: Repository, updates: PathStates): Promise<void> {
  await setEntries(repo, updates);
  if (updates.size > 0) await tryGit(repo, ["update-index", "-q", "--refresh"]);
}

/** Whoever holds the lock may be about to commit, so we wait although our own index is private. */
export async function waitForIndexLock(repo: Repository): Promise<void> {
  if (!(await retryFor(LOCK_PATIENCE_MS, () => !existsSync(`${repo.indexPath}.lock`) || undefined)))
    throw indexLocked(repo);
}

function indexLocked({ indexPath }: AnyIndex): Failure {
  return runtimeError(
    `Another program holds ${indexPath}.lock.`,
    "Let that git command or editor finish, then run this again. Answers are kept.",
  );
}

/** A private index that holds `base` with `states` on top. */
export async function indexOf(repo: AnyIndex, base: string, states: PathStates): Promise<PrivateIndex> {
  const index = withEmptyIndex(repo);
  await runGit(index, ["read-tree", base]);
  await updateIndex(index, states);
  return index;
}

export async function writeTree(git: Git): Promise<string> {
  return (await runGit(git, ["write-tree"])).trim();
}
