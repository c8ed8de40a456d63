import type { Resolution } from "../../domain/sync/conflict.ts";
import { repositoryEffect, repositorySlot } from "./scopes.ts";

export interface Moved {
  from: string;
  to: string;
}

/** The move that the session is about to make, so that a resume can tell whether it has happened. */
export const plannedMoveSlot = repositorySlot<Moved & { branch: string | null }>("planned-move");
export const moveEffect = repositoryEffect<Moved>("move");

/** The commits that a sync has written, before the branch holds them. */
export interface Synced {
  tip: string;
  /** Each copied commit with its copy. */
  copies: [oldSha: string, newSha: string][];
  dropped: { sha: string; subject: string }[];
  conflictedFiles: string[];
}

export const syncPlanSlot = repositorySlot<SyncPlan>("sync-plan");
/** By the key of each conflict. */
export const resolutionsSlot = repositorySlot<Record<string, Resolution>>("resolutions");
export const syncedSlot = repositorySlot<Synced>("synced");
export const syncHooksEffect = repositoryEffect<true>("sync-hooks");

/** A commit to catch up with, by the name that the user knows. */
export interface Source {
  name: string;
  sha: string;
  /** Absent unless it is a remote's branch. */
  place?: { remote: string; branch: string };
}

/** `replaced` are commits under the source that this branch has rewritten. Only what follows them is merged. */
export type SyncStep = { pick: string } | { merge: Source; replaced?: string[] };

/** What a sync will do, decided once from what the fetch found. */
export interface SyncPlan {
  branch: string;
  head: string;
  method: "rebase" | "merge";
  /** Null on a trunk. */
  target: Source | null;
  /** The branch on the remote, if there is one. */
  remote: Source | null;
  /** How many of the remote branch's commits are taken in. */
  takenCount: number;
  /** The commit that the steps build on. */
  start: string;
  steps: SyncStep[];
  /** Commits left out because their change is there already. */
  held: string[];
  /** Set if commits that were taken in are copied, so that the result replaces the remote's tip as well. */
  replacesRemote?: { needsForce: boolean };
  /** Set if --onto names a remote branch, so that later runs do not take its commits for this branch's own. */
  cutFrom?: { before: string | null; after: string };
  warnings: string[];
}
