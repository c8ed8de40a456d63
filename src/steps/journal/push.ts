import type { Destination } from "../../git/push.ts";
import type { Position } from "../../git/repository.ts";
import type { EffectSlot, Slot } from "../../session/slot.ts";
import { effectSlot, slot } from "../../session/slot.ts";
import type { RepositoryScope } from "./scopes.ts";

/** The commits that a push would publish. */
export interface Outgoing {
  tips: string[];
  commits: string[];
  /** The published commits that they sit on. */
  boundaries: string[];
}

/** Where the branch was when a run that has no snapshot began. */
export const startSlot = ({ root }: RepositoryScope): Slot<Position> => slot(`start:${root}`);
export const needsBranchSlot = ({ root }: RepositoryScope): Slot<boolean> => slot(`needs-branch:${root}`);
export const earlierCommitsSlot = ({ root }: RepositoryScope, tips: string[]): Slot<Outgoing | null> =>
  slot(`earlier-commits:${root}:${tips}`);
export const scannedCommitsSlot = ({ root }: RepositoryScope): Slot<string[]> => slot(`scanned-commits:${root}`);
export const pushEffect = ({ root }: RepositoryScope, sha: string): EffectSlot<Destination> =>
  effectSlot(`push:${root}:${sha}`);
/** What was known just before a push, for its result. */
export const pushNoteSlot = (
  { root }: RepositoryScope,
  sha: string,
): Slot<{ unreviewed: { sha: string; subject: string }[]; addsCommits: boolean }> => slot(`push:${root}:${sha}:note`);
