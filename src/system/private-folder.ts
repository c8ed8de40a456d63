import { chmodSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runtimeError } from "../domain/failure.ts";
import type { Environment } from "./environment.ts";
import { lstatIfPresent } from "./files.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_DAYS = 7;
const LOOKED_AT_ENTRIES = 32;

/** The user's own folder in the system's temp directory. It holds default sessions and scratch files. */
export function privateFolder(env: Environment): string {
  const uid = process.getuid?.();
  const folder = resolve(env.TMPDIR || tmpdir(), uid === undefined ? "scha" : `scha-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (uid === undefined) return folder;
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid) {
    throw runtimeError(`${folder} is not a folder of your own.`, "Remove it, or set TMPDIR to a private folder.");
  }
  if (stats.mode & 0o077) chmodSync(folder, 0o700);
  return folder;
}

/** Makes a mode 0700 folder that git never stages, even inside a work tree. */
export function makeUnstagedFolder(parent: string, prefix: string): string {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, prefix));
  chmodSync(folder, 0o700);
  writeFileSync(join(folder, ".gitignore"), "*\n");
  return folder;
}

export function pruneOldEntries(folder: string, keptDays: number = KEPT_DAYS): void {
  const names = readdirSync(folder);
  // Each run looks at a bounded stretch, so that many sessions do not slow it.
  const start = Math.floor(Math.random() * Math.ceil(names.length / LOOKED_AT_ENTRIES)) * LOOKED_AT_ENTRIES;
  for (const name of names.slice(start, start + LOOKED_AT_ENTRIES)) {
    const path = join(folder, name);
    const changedAt = lstatIfPresent(path)?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt > keptDays * DAY_MS) rmSync(path, { recursive: true, force: true });
  }
}

/** Temporary files of one run. */
export interface Scratch {
  /** A path that nothing else uses. */
  path(name: string): string;
  /** The path of a new file that holds `content`. */
  file(name: string, content: string | Buffer): string;
  remove(): void;
}

export function createScratch(env: Environment): Scratch {
  let folder: string | undefined;
  let count = 0;
  return {
    path(name: string): string {
      folder ??= makeUnstagedFolder(privateFolder(env), "tmp-");
      return join(folder, `${++count}-${name}`);
    },
    file(name, content) {
      const path = this.path(name);
      writeFileSync(path, content);
      return path;
    },
    remove(): void {
      if (folder) rmSync(folder, { recursive: true, force: true });
    },
  };
}
