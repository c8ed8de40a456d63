import type { Resolution } from "../../domain/sync/conflict.ts";
import type { SyncPlan } from "../../domain/sync/plan.ts";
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
