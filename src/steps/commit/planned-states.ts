import { type Entry, modeOf, objectOf, type PathState, type PathStates } from "../../domain/diff/entries.ts";
import type { Hunk } from "../../domain/diff/parse.ts";
import { applyHunks } from "../../domain/split/changes.ts";
import { readBlobs, writeBlobs } from "../../git/objects.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { CommitPlan } from "./plan.ts";

/** For each planned commit, the state that it gives each path that it touches. The last state is the snapshot's. */
export async function plannedStates({ repo, entries }: Snapshot, { commits }: CommitPlan): Promise<PathStates[]> {
  const entryOf = new Map(entries().map((entry) => [entry.gitPath, entry]));
  const lastCommitOf = new Map(
    commits.flatMap(({ changes = [] }, index) =>
      changes.flatMap(({ gitPaths }) => gitPaths.map((path) => [path, index] as const)),
    ),
  );

  const hunksSoFar = new Map<string, Hunk[]>();
  const partial: { states: PathStates; entry: Entry; hunks: Hunk[] }[] = [];
  const planned = commits.map(({ changes = [] }, index) => {
    const states: PathStates = new Map();
    for (const { gitPaths, hunk } of changes) {
      for (const path of gitPaths) {
        states.set(path, (entryOf.get(path) as Entry).after);
        if (hunk && !hunksSoFar.get(path)?.push(hunk)) hunksSoFar.set(path, [hunk]);
      }
    }
    for (const path of states.keys()) {
      if (lastCommitOf.get(path) !== index)
        partial.push({ states, entry: entryOf.get(path) as Entry, hunks: [...(hunksSoFar.get(path) ?? [])] });
    }
    return states;
  });

  const blobs = await readBlobs(repo, [
    ...new Set(partial.flatMap(({ entry }) => [entry.before, entry.after].map(objectOf))),
  ]);
  const content = (state: PathState): Buffer => blobs.get(objectOf(state)) as Buffer;
  const ids = await writeBlobs(
    repo,
    partial.map(({ entry, hunks }) => applyHunks(content(entry.before), content(entry.after), hunks)),
  );
  for (const [index, { states, entry }] of partial.entries())
    states.set(entry.gitPath, `${modeOf(entry.after)} ${ids[index]}`);
  return planned;
}
