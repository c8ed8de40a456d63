import type { Entry } from "../../domain/diff/entries.ts";
import type { IndexEntries } from "../../git/index-entries.ts";
import type { Replacement } from "../../git/replacements.ts";

export type MoveKind = "rewrite" | "amend" | "sync";

/** One move of a branch with all that follows it: enough to finish it after a kill, and to take it back. */
export interface Move {
  kind: MoveKind | "undo";
  /** Null on a detached HEAD. */
  branch: string | null;
  from: string;
  to: string;
  index: Entry[];
  marks: IndexEntries["marks"];
  files: Entry[];
  /** Remembered for the leased push. An undo forgets them instead. */
  replacements: Replacement[];
  /** Other people's tips that `to` builds on. That a remote has their commits does not make the move a pushed one. */
  sources: string[];
  /** The note of where the branch was cut from, if it moves onto another remote branch. */
  cutFrom?: { before: string | null; after: string | null };
}
