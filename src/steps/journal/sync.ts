import type { Resolution } from "../../domain/sync/conflict.ts";
import type { SyncPlan } from "../../domain/sync/plan.ts";
import { type EffectSlot, effectSlot, type Slot, slot } from "../../session/slot.ts";
import type { RepositoryScope } from "./scopes.ts";

export interface Moved {
  from: string;
  to: string;
}

/** The move that the session is about to make, so that a resume can tell whether it has happened. */
export const plannedMoveSlot = ({ root }: RepositoryScope): Slot<Moved & { branch: string | null }> =>
  slot(`planned-move:${root}`);
export const moveEffect = ({ root }: RepositoryScope): EffectSlot<Moved> => effectSlot(`move:${root}`);

/** The commits that a sync has written, before the branch holds them. */
export interface Synced {
  tip: string;
  /** Each copied commit with its copy. */
  copies: [oldSha: string, newSha: string][];
  dropped: { sha: string; subject: string }[];
  conflictedFiles: string[];
}

export const syncPlanSlot = ({ root }: RepositoryScope): Slot<SyncPlan> => slot(`sync-plan:${root}`);
/** By the key of each conflict. */
export const resolutionsSlot = ({ root }: RepositoryScope): Slot<Record<string, Resolution>> =>
  slot(`resolutions:${root}`);
export const syncedSlot = ({ root }: RepositoryScope): Slot<Synced> => slot(`synced:${root}`);
export const syncHooksEffect = ({ root }: RepositoryScope): EffectSlot<true> => effectSlot(`sync-hooks:${root}`);
