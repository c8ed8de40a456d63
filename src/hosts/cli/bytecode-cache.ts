// Node's own compile cache is taken before a file runs, so it lacks the functions, which V8 compiles at their first
// call. This one is taken at the end of a run. docs/performance.md compares the two.

import { existsSync, fstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { ifPossible } from "../../domain/failure.ts";
import type { Environment } from "../../system/environment.ts";
import { withOpenFile, writeAtomically } from "../../system/files.ts";
import { pruneOldEntries } from "../../system/private-folder.ts";
import { userCache } from "../../system/user-cache.ts";

export type Compile = (filename: string) => Script;

const REFRESH_AFTER_MS = 24 * 60 * 60 * 1000;
/** Done, and paused. A run that failed has called too few functions to be worth keeping. */
const GOOD_EXIT_CODES = [0, 10];

/**
 * Each command has its own entries, since loading functions that it never calls would cost most of the gain.
 * The temp folder never stands in for the user's cache: a sandboxed agent may write there, and hooks and the MCP
 * server would then run its code outside the sandbox.
 */
export function cachingCompiler(command: string, env: Environment): Compile {
  const cache = userCache(env);
  if (!cache || env.NODE_DISABLE_COMPILE_CACHE || !/^[a-z-]+$/.test(command)) {
    return (filename) => new Script(readFileSync(filename, "utf8"), { filename });
  }
  const folder = join(cache, "bytecode");
  const compiled: Compiled[] = [];
  let isOutOfDate = false;
  // The cache only saves time, so no trouble with it may stop a run.
  process.on("exit", (code) => {
    if (isOutOfDate && GOOD_EXIT_CODES.includes(code)) ifPossible(() => save(folder, compiled));
  });
  return (filename) => {
    const source = readFileSync(filename);
    const path = join(folder, [process.version, process.arch, command, source.length, basename(filename)].join("-"));
    const entry = ifPossible(() => readEntry(path, source));
    const script = new Script(source.toString(), { filename, cachedData: entry?.bytecode });
    // A run that needs a new chunk probably calls new functions in the others too, so all are saved again.
    isOutOfDate ||= !entry || script.cachedDataRejected === true || Date.now() - entry.savedAt > REFRESH_AFTER_MS;
    compiled.push({ path, source, script });
    return script;
  };
}

interface Compiled {
  path: string;
  source: Buffer;
  script: Script;
}

/*
 * An entry is the source, then the bytecode twice. V8 would accept the bytecode of any source of the same length, and
 * crashes on damaged bytecode. Comparing copies catches both, in less time than it takes to load a hash function.
 */
function readEntry(path: string, source: Buffer): { bytecode: Buffer; savedAt: number } | undefined {
  return withOpenFile(path, "r", (file) => {
    const { uid, mode, mtimeMs } = fstatSync(file);
    if (process.getuid && (uid !== process.getuid() || mode & 0o022)) return undefined;
    const bytes = readFileSync(file);
    const middle = (source.length + bytes.length) / 2;
    const bytecode = bytes.subarray(source.length, middle);
    const isIntact = source.equals(bytes.subarray(0, source.length)) && bytecode.equals(bytes.subarray(middle));
    return isIntact ? { bytecode, savedAt: mtimeMs } : undefined;
  });
}

function save(folder: string, compiled: Compiled[]): void {
  makePrivateFolder(folder);
  pruneOldEntries(folder);
  // A home folder may be a work tree.
  writeFileSync(join(folder, ".gitignore"), "*\n");
  for (const { path, source, script } of compiled) {
    const bytecode = script.createCachedData();
    writeAtomically(path, Buffer.concat([source, bytecode, bytecode]));
  }
}

/** Only inside a folder of the user's own, so that a run under sudo leaves nothing of root's in another's home. */
function makePrivateFolder(folder: string): void {
  if (!existsSync(folder) && folder !== dirname(folder)) {
    makePrivateFolder(dirname(folder));
    mkdirSync(folder, 0o700);
  }
  if (process.getuid && statSync(folder).uid !== process.getuid()) throw new Error(`${folder} is another user's.`);
}
