import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { configError, messageOf, runtimeError } from "../domain/failure.ts";
import { writeAtomically } from "../system/files.ts";
import { waitForLock } from "../system/lock.ts";
import { makeUnstagedFolder } from "../system/private-folder.ts";

const SESSION_FORMAT = 1;
const LOCK_PATIENCE_MS = 5000;
const START_AGAIN = "Pass the sessionPath that the pause printed, or run the command again without a session.";

export const journalPath = (folder: string): string => join(folder, "journal.jsonl");
export const requestPath = (folder: string, turnId: string): string => join(folder, "turns", `${turnId}.request.json`);
export const responsePath = (folder: string, turnId: string): string =>
  join(folder, "turns", `${turnId}.response.json`);
export const pagePath = (folder: string, page: number): string => join(folder, "brief", `${page}.txt`);

export function createSessionFolder(base: string): string {
  try {
    const folder = makeUnstagedFolder(base, "s");
    mkdirSync(join(folder, "turns"));
    return folder;
  } catch (error) {
    throw runtimeError(`Cannot create a session in ${base}: ${messageOf(error)}`, "Pass a writable --session-base.");
  }
}

export function writeManifest(folder: string, manifest: object): void {
  writeAtomically(
    join(folder, "session.json"),
    JSON.stringify({ ...manifest, version: SESSION_FORMAT, writtenBy: version }, null, 2),
  );
}

export function readManifest<T>(folder: string): T {
  const path = join(folder, "session.json");
  if (!existsSync(path)) throw configError(`There is no session at ${folder}.`, START_AGAIN);
  // A session names a command to run and where a token may go, so only its owner may be trusted with it.
  if (process.getuid && statSync(folder).uid !== process.getuid()) {
    throw configError(`The session at ${folder} belongs to another user.`, START_AGAIN);
  }
  const manifest = openSessionFile(folder, () => JSON.parse(readFileSync(path, "utf8")) as T & { version: unknown });
  if (manifest.version !== SESSION_FORMAT) {
    throw configError(`The session at ${folder} has format ${manifest.version}, not ${SESSION_FORMAT}.`, START_AGAIN);
  }
  return manifest;
}

export function openSessionFile<T>(folder: string, open: () => T): T {
  try {
    return open();
  } catch (error) {
    throw configError(`The session at ${folder} is damaged: ${messageOf(error)}`, START_AGAIN);
  }
}

/** Returns the function that releases the session. */
export async function lockSession(folder: string): Promise<() => void> {
  const release = await waitForLock(join(folder, "lock"), LOCK_PATIENCE_MS);
  if (release) return release;
  throw runtimeError(
    `Another process is running the session at ${folder}.`,
    "Let it finish, then resume to see its result.",
  );
}

export function countPages(folder: string): number {
  let count = 0;
  while (existsSync(pagePath(folder, count + 1))) count++;
  return count;
}
