import type { History } from "../../domain/rewrite/history.ts";
import type { Position } from "../../git/repository.ts";
import { type Slot, slot } from "../../session/slot.ts";
import { type KeyedScope, keyedSlot, repositoryEffect, repositorySlot } from "./scopes.ts";

/** The commits that a rewrite is about: those after `base`, or all of them if it is null. */
export interface RangeRecord extends Position {
  head: string;
  base: string | null;
}

/** The uncommitted work, as the agent is shown it. */
export interface UncommittedWork {
  /** A commit on the old tip that holds it. No branch ever does. */
  sha: string;
  /** The size and times of each changed file, by quoted path. They tell an edit without a scan of the work tree. */
  stamps: [gitPath: string, stamp: string][];
  /** The next run must look again: the objects were not kept, or a hook asked for a fix. */
  isOutdated: boolean;
}

export interface HistoryRecord extends History {
  /** The uncommitted work holds a secret, so whatever a plan takes from it must be scanned. */
  hasSecrets: boolean;
}

interface RewrittenCommit {
  /** Null for a commit that a dry run would make. */
  sha: string | null;
  /** With secrets masked. */
  message: string;
  files: string[];
  /** False for a commit that keeps its id. */
  isNew: boolean;
}

export interface Rewritten {
  from: string;
  /** Where the branch is afterwards. */
  to: string;
  /** Oldest first. */
  commits: RewrittenCommit[];
  /** Each old commit that lives on in a new one, for the post-rewrite hook. */
  successors: [oldSha: string, newSha: string][];
  uncommittedFiles: string[];
}

export const rewriteRangeSlot = repositorySlot<RangeRecord>("rewrite-range");
export const uncommittedSlot = repositorySlot<UncommittedWork>("rewrite-work");
export const historySlot = keyedSlot<HistoryRecord>(":history");
/** What commit-msg said each time that it refused a planned commit's message, and the message that it passed. */
export const messageCheckSlot = ({ key }: KeyedScope, commit: number): Slot<{ refusals: string[]; passed?: string }> =>
  slot(`${key}:commit-msg-${commit}`);
/** Written just before the branch moves, and true only once it has. */
export const rewrittenSlot = repositorySlot<Rewritten>("rewritten");
/** Copying notes and running post-rewrite. It holds the hook's output if that failed. */
export const announceEffect = repositoryEffect<{ refusal?: string }>("post-rewrite");
