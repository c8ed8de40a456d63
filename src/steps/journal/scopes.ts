import { type EffectSlot, effectSlot, type Slot, slot } from "../../session/slot.ts";

// This folder declares every journal slot that steps use, and so is the stored format of a session.
// A slot's parameters are its scope, and one with none belongs to the whole session. Keys never change.

export interface RepositoryScope {
  root: string;
}

/** One snapshot, or one head of a pull request. */
export interface KeyedScope {
  key: string;
}

// Each of these gives a function from the scope to its slot.
export const repositorySlot =
  <T>(name: string) =>
  ({ root }: RepositoryScope): Slot<T> =>
    slot(`${name}:${root}`);
export const repositoryEffect =
  <T>(name: string) =>
  ({ root }: RepositoryScope): EffectSlot<T> =>
    effectSlot(`${name}:${root}`);
export const keyedSlot =
  <T>(suffix: string) =>
  ({ key }: KeyedScope): Slot<T> =>
    slot(key + suffix);
export const keyedEffect =
  <T>(suffix: string) =>
  ({ key }: KeyedScope): EffectSlot<T> =>
    effectSlot(key + suffix);
