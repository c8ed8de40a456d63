import type { Failure } from "../../domain/failure.ts";
import type { LeftOut } from "../../domain/unsafe-files.ts";
import type { Operation, Position } from "../../git/repository.ts";
import { type EffectSlot, effectSlot, type Slot, slot } from "../../session/slot.ts";
import { keyedEffect, keyedSlot, type RepositoryScope, repositorySlot } from "./scopes.ts";

export interface SnapshotRecord extends Position {
  number: number;
  raw: string;
  operation: Operation | null;
}

/** What a session knows of a repository from its first run on. */
export interface Work extends Position {
  mergeHeads: string;
  /** What was staged before the run, for `undo`. Absent where that is the first snapshot itself. */
  rawBefore?: string;
  /** The latest snapshot came from the work tree, not from the user's index. */
  autoStages: boolean;
  /** Its content is in the object store, so that a later run can rebuild it. */
  isKept: boolean;
  /** Only in sessions of 0.2.0. Later ones have `leftOutSlot`. */
  leftOut?: LeftOut[];
  /** The selected part of the user's index as it was found, against HEAD. Absent where that is the latest snapshot. */
  indexRaw?: string;
  /** The paths in it that were only intended to be added. */
  intended?: string[];
  /** Of that index, if all of it was selected. */
  checksum?: string;
  /** The number of the snapshot that the last run saw, and of the last one that was blocked. */
  latest: number;
  blocked?: number;
  count: number;
}

export interface Scan {
  fileCount: number;
  summarizedFiles: string[];
}

export const snapshotKey = ({ root }: RepositoryScope, number: number): string => `${root}#${number}`;

export const workSlot = repositorySlot<Work>("work");
export const snapshotSlot = (repo: RepositoryScope, number: number): Slot<SnapshotRecord> =>
  slot(snapshotKey(repo, number));
export const scanSlot = keyedSlot<Scan>(":scanned");
/** A repository that had no change, or was refused, at the first call. */
export const cleanSlot = repositorySlot<true>("clean");
export const refusedSlot = repositorySlot<Pick<Failure, "code" | "message" | "hint" | "fields">>("refused");
/** The warning about the edits that the commits do not hold. */
export const leftOutSlot = repositorySlot<string>("left-out");
export const stagingEffect = keyedEffect<true>(":left-staged");
/** The branch that the session creates, and the one that it leaves. It is recorded before the branch exists. */
export const newBranchSlot = repositorySlot<{ name: string; from: string | null }>("new-branch");
/** The warning about the commits that the new branch inherits, or "". */
export const inheritedSlot = repositorySlot<string>("inherited-commits");
export const newBranchEffect = ({ root }: RepositoryScope): EffectSlot<true> =>
  effectSlot(`new-branch:${root}:created`);
