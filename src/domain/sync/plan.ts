/** A commit to catch up with, by the name that the user knows. */
export interface Source {
  name: string;
  sha: string;
}

export type SyncStep = { pick: string } | { merge: Source };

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
  warnings: string[];
}
