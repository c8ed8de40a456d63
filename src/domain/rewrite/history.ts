import type { Entry } from "../diff/entries.ts";
import type { FileDiff } from "../diff/parse.ts";
import { type Change, type FileVersion, type Grain, listChanges } from "../split/changes.ts";

export interface HistoryChange extends Change {
  /** The id of the commit that holds it, or null if it is uncommitted. */
  commit: string | null;
}

/** What one commit, or the uncommitted work, did to one file. */
interface FileEdit {
  before: FileVersion;
  after: FileVersion;
  changeIds: string[];
}

/** Everything that a plan may move. Both lists are oldest first. */
export interface History {
  changes: HistoryChange[];
  edits: FileEdit[];
}

export const commitIdAt = (index: number): string => `k${index + 1}`;
export const indexOfCommit = (id: string): number => Number(id.slice(1)) - 1;

/** Adds the next commit's diff to `history`, and returns its changes. */
export function appendDiff(
  history: History,
  commit: string | null,
  { files, entries }: { files: FileDiff[]; entries: Entry[] },
  grain: Grain,
): Change[] {
  const changes = listChanges(files, grain, history.changes.length + 1);
  const idsOf = new Map<string, string[]>();
  for (const change of changes) {
    history.changes.push({ ...change, commit });
    for (const path of change.gitPaths) if (!idsOf.get(path)?.push(change.id)) idsOf.set(path, [change.id]);
  }
  const entryOf = new Map(entries.map((entry) => [entry.gitPath, entry]));
  // git prints a change of kind as two files with one path.
  for (const { gitPath, oldGitPath } of new Map(files.map((file) => [file.gitPath, file])).values()) {
    history.edits.push({
      before: { gitPath: oldGitPath, state: (entryOf.get(oldGitPath) as Entry).before },
      after: { gitPath, state: (entryOf.get(gitPath) as Entry).after },
      changeIds: idsOf.get(gitPath) as string[],
    });
  }
  return changes;
}
