import type { Failure } from "../../domain/failure.ts";
import type { Operation, Position } from "../../git/repository.ts";
import type { LeftOut } from "../../git/stage.ts";
import type { Slot } from "../../session/slot.ts";
import { slot } from "../../session/slot.ts";
import type { KeyedScope, RepositoryScope } from "./scopes.ts";

export interface SnapshotRecord extends Position {
  number: number;
  raw: string;
  operation: Operation | null;
}

/** What a session knows of a repository from its first run on. */
export interface Work extends Position {
  mergeHeads: string;
  /** What was staged before the first run, for `undo`. Absent where that is the first snapshot itself. */
  rawBefore?: string;
  autoStages: boolean;
  /** The auto-staged content is in the user's index. */
  isKept: boolean;
  leftOut: LeftOut[];
  /** Of an index that held exactly the latest snapshot. */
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

export const workSlot = ({ root }: RepositoryScope): Slot<Work> => slot(`work:${root}`);
export const snapshotSlot = (repo: RepositoryScope, number: number): Slot<SnapshotRecord> =>
  slot(snapshotKey(repo, number));
export const scanSlot = ({ key }: KeyedScope): Slot<Scan> => slot(`${key}:scanned`);
/** A repository that had no change, or was refused, at the first call. */
export const cleanSlot = ({ root }: RepositoryScope): Slot<true> => slot(`clean:${root}`);
export const refusedSlot = ({ root }: RepositoryScope): Slot<Pick<Failure, "code" | "message" | "hint" | "fields">> =>
  slot(`refused:${root}`);
