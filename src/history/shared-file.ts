import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { hasCode } from "../domain/failure.ts";
import { withOpenFile } from "../system/files.ts";

/** An update takes tens of milliseconds. A writer that holds the lock this long was killed or suspended. */
const EVICT_AFTER_MS = 1000;
const GIVE_UP_AFTER_MS = 30_000;
const RETRY_MS = 5;

/** Appends without the lock. False when a replacement that ran at the same time may have missed these bytes. */
export function tryAppend(filePath: string, bytes: Uint8Array): boolean {
  return withOpenFile(filePath, "a", (file) => {
    writeFileSync(file, bytes);
    // In this order: a replacement that read the file before our write either holds the lock or has swapped the file.
    return !existsSync(lockPathOf(filePath)) && statSync(filePath).ino === fstatSync(file).ino;
  });
}

/**
 * Replaces `filePath` with what `produce` returns, one process at a time.
 *
 * The lock is a folder that holds one file, the holder's draft. Renaming the draft over `filePath` publishes it and
 * frees the lock in one step. To evict a holder is to delete its draft: if it was only slow, its rename fails and it
 * starts again. So a wrong guess that a holder is dead costs time and never an update.
 */
export async function updateExclusively(filePath: string, produce: () => Uint8Array): Promise<void> {
  const lockPath = lockPathOf(filePath);
  const firstSeenAt = new Map<string, number>();
  let patienceMs = EVICT_AFTER_MS;
  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  while (!tryUpdate(filePath, lockPath, produce)) {
    if (performance.now() > deadline) throw new Error(`${lockPath} stayed locked for ${GIVE_UP_AFTER_MS / 1000} s`);
    // Patience grows, or writers that are merely slow would evict each other for ever.
    if (evictStalledHolder(lockPath, firstSeenAt, patienceMs)) patienceMs *= 2;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (1 + Math.random())));
  }
}

function lockPathOf(filePath: string): string {
  return `${filePath}.lock`;
}

function tryUpdate(filePath: string, lockPath: string, produce: () => Uint8Array): boolean {
  const draftName = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const claimPath = `${lockPath}-${draftName}`;
  const draftPath = join(lockPath, draftName);
  mkdirSync(claimPath);
  const draft = openSync(join(claimPath, draftName), "w");
  let isPublished = false;
  try {
    // A folder cannot be renamed over one that holds a file.
    if (!winsRace(() => renameSync(claimPath, lockPath), "ENOTEMPTY", "EEXIST", "EPERM")) return false;
    writeFileSync(draft, produce());
    isPublished = winsRace(() => renameSync(draftPath, filePath), "ENOENT");
    return isPublished;
  } finally {
    closeSync(draft);
    if (!isPublished) for (const path of [claimPath, draftPath]) rmSync(path, { recursive: true, force: true });
    winsRace(() => rmdirSync(lockPath), "ENOTEMPTY", "EEXIST", "ENOENT");
  }
}

function evictStalledHolder(lockPath: string, firstSeenAt: Map<string, number>, patienceMs: number): boolean {
  let draftName: string | undefined;
  winsRace(() => ([draftName] = readdirSync(lockPath)), "ENOENT");
  if (draftName === undefined) return false;
  const since = firstSeenAt.get(draftName) ?? performance.now();
  firstSeenAt.set(draftName, since);
  const isStalled = performance.now() - since > patienceMs;
  if (isStalled) rmSync(join(lockPath, draftName), { force: true });
  return isStalled;
}

/** False when `action` fails in one of the ways that another process can cause. */
function winsRace(action: () => void, ...expectedCodes: string[]): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (hasCode(error, ...expectedCodes)) return false;
    throw error;
  }
}
