import type { Destination } from "../../git/push.ts";
import type { Position } from "../../git/repository.ts";
import { type EffectSlot, effectSlot, type Slot, slot } from "../../session/slot.ts";
import { type RepositoryScope, repositorySlot } from "./scopes.ts";

/** The commits that a push would publish. */
export interface Outgoing {
  tips: string[];
  commits: string[];
  /** The published commits that they sit on. */
  boundaries: string[];
}

/** Where the branch was when a run that has no snapshot began. */
export const startSlot = repositorySlot<Position>("start");
export const needsBranchSlot = repositorySlot<boolean>("needs-branch");
export const earlierCommitsSlot = ({ root }: RepositoryScope, tips: string[]): Slot<Outgoing | null> =>
  slot(`earlier-commits:${root}:${tips}`);
export const scannedCommitsSlot = repositorySlot<string[]>("scanned-commits");
export const pushEffect = ({ root }: RepositoryScope, sha: string): EffectSlot<Destination> =>
  effectSlot(`push:${root}:${sha}`);
/** What was known just before a push, for its result. */
export const pushNoteSlot = (
  { root }: RepositoryScope,
  sha: string,
): Slot<{ unreviewed: { sha: string; subject: string }[]; addsCommits: boolean; hasOwnCommits: boolean }> =>
  slot(`push:${root}:${sha}:note`);
/** The raw diff of what was uncommitted when a push failed. */
export const workAtRefusalSlot = repositorySlot<string>("work-at-refusal");
