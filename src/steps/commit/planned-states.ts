import type { Entry, PathStates } from "../../domain/diff/entries.ts";
import type { Change, PartialFile, Piece } from "../../domain/split/changes.ts";
import type { Repository } from "../../git/repository.ts";
import { storePartialFiles } from "./partial-files.ts";

/**
 * For each planned commit, the state that it gives each path that it touches. A path ends in its state in the
 * snapshot, unless some of its changes are `skipped`.
 */
export async function plannedStates(
  { repo, entries }: { repo: Repository; entries(): Entry[] },
  { commits, skipped = [] }: { commits: { changes?: Piece[] }[]; skipped?: Change[] },
): Promise<PathStates[]> {
  const entryOf = new Map(entries().map((entry) => [entry.gitPath, entry]));
  const stateOf = (path: string, side: "before" | "after"): string => (entryOf.get(path) as Entry)[side];
  const fileOf = ({ gitPaths }: Change): string => gitPaths[0] as string;
  const completedBy = new Map(
    [...commits.map(({ changes = [] }) => changes), skipped].flatMap((changes, index) =>
      changes.map((change) => [fileOf(change), index] as const),
    ),
  );

  const piecesSoFar = new Map<string, Piece[]>();
  const partial: (PartialFile & { states: PathStates })[] = [];
  const planned = commits.map(({ changes = [] }, index) => {
    for (const piece of changes)
      if (!piecesSoFar.get(fileOf(piece))?.push(piece)) piecesSoFar.set(fileOf(piece), [piece]);
    const states: PathStates = new Map();
    for (const [path, { gitPaths }] of new Map(changes.map((piece) => [fileOf(piece), piece]))) {
      if (completedBy.get(path) === index) {
        for (const each of gitPaths) states.set(each, stateOf(each, "after"));
        continue;
      }
      const oldPath = gitPaths.at(-1) as string;
      partial.push({
        states,
        before: { gitPath: oldPath, state: stateOf(oldPath, "before") },
        after: { gitPath: path, state: stateOf(path, "after") },
        pieces: [...(piecesSoFar.get(path) ?? [])],
      });
    }
    return states;
  });

  for (const [index, { gitPath, state }] of (await storePartialFiles(repo, partial)).entries()) {
    const { states, before } = partial[index] as (typeof partial)[number];
    if (gitPath !== before.gitPath) states.set(before.gitPath, stateOf(before.gitPath, "after"));
    states.set(gitPath, state);
  }
  return planned;
}
