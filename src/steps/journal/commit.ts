import type { PathState } from "../../domain/diff/entries.ts";
import type { Change } from "../../domain/split/changes.ts";
import type { Range } from "../../git/diff.ts";
import type { LoggedCommit } from "../../git/log.ts";
import { type EffectSlot, effectSlot, type Slot, slot } from "../../session/slot.ts";
import { type KeyedScope, keyedSlot, type RepositoryScope, repositorySlot } from "./scopes.ts";

/** How far the commits of one snapshot have got. */
export interface Series {
  snapshotNumber: number;
  /** The commit being attempted, and what it must sit on. */
  step: number;
  parent: string | null;
  /** What should be staged, against the snapshot's base, once hooks have changed any of it. */
  stagedRaw?: string;
  isDone?: boolean;
}

export interface MadeCommit {
  sha: string;
  parent: string | null;
  message: string;
  files: string[];
  /** A hook made the commit differ from the plan, if only by white space. */
  hasDrift?: boolean;
  /** Set when a hook made the commit differ from what was reviewed by more than white space. */
  hookChange?: { range: Range; files: string[] };
}

/** A path where a hook made the commit differ from the plan. */
export interface Drift {
  planned: PathState;
  committed: PathState;
}

export interface HookEffects extends Pick<MadeCommit, "hookChange"> {
  drift: [string, Drift][];
  /** What is staged against the snapshot's base, if the index had to follow. */
  stagedRaw?: string;
}

/** `isUndisturbed` is unknown for a commit that was found after a crash. */
export type LandedCommit = LoggedCommit & { isUndisturbed?: boolean };

const commitKey = ({ root }: RepositoryScope, series: Series): string =>
  `commit:${root}#${series.snapshotNumber}.${series.step}`;

export const changesSlot = keyedSlot<Change[]>(":changes");
export const seriesSlot = repositorySlot<Series>("series");
export const madeSlot = repositorySlot<MadeCommit[]>("made");
export const commitEffect = (repo: RepositoryScope, series: Series): EffectSlot<LandedCommit> =>
  effectSlot(commitKey(repo, series));
/** What the commit-msg hook said each time that it refused this commit. */
export const refusalsSlot = (repo: RepositoryScope, series: Series): Slot<string[]> =>
  slot(`${commitKey(repo, series)}:refusals`);
/** Bringing the index and the undo point in line with a commit. */
export const followUpEffect = ({ key }: KeyedScope, { step }: Series): EffectSlot<HookEffects & { sha: string }> =>
  effectSlot(`${key}:landed-${step}`);
