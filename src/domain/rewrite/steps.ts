import { isAbsent, type PathStates } from "../diff/entries.ts";
import { foldersAbove, showPath } from "../diff/paths.ts";
import { WrongAnswer } from "../prompt.ts";
import type { FileVersion } from "../split/changes.ts";
import { isSameVersion, type PlacedPiece, type Timeline } from "./timelines.ts";

/** The correction for a plan that takes `piece` without, or before, one that it builds on. */
export function wrongOrder(piece: PlacedPiece, needed: PlacedPiece): WrongAnswer {
  const name = ({ id, part, paths, commit }: PlacedPiece): string =>
    `${part ? "part of " : ""}${id} (${showPath(paths[0] as string)}, ${commit ? `in ${commit}` : "uncommitted"})`;
  const remedy = Number.isFinite(needed.step)
    ? `Put ${piece.id} in the same commit as ${needed.id}, or in a later one.`
    : `The plan skips ${needed.id}: keep both, or leave both out.`;
  return new WrongAnswer(
    `This order cannot apply: ${name(piece)} builds on ${name(needed)}, whose lines or file it edits or adjoins. ${remedy}`,
  );
}

/** Turns the files' versions after each planned commit into the paths that the commit sets. */
export function statesBySteps(timelines: Timeline[], versions: Map<Timeline, FileVersion>[]): PathStates[] {
  const current = new Map(timelines.map((timeline) => [timeline, timeline[0].before]));
  const places = new Places();
  for (const [timeline, version] of current) places.enter(timeline, version);

  return versions.map((touched, step) => {
    const states: PathStates = new Map();
    const changed = [...touched].filter(([timeline, version]) => !isSameVersion(current.get(timeline), version));
    for (const [timeline] of changed) {
      const old = current.get(timeline) as FileVersion;
      places.leave(timeline, old);
      if (!isAbsent(old.state)) states.set(old.gitPath, old.state.replace(/\w/g, "0"));
    }
    for (const [timeline, version] of changed) {
      current.set(timeline, version);
      const occupant = places.enter(timeline, version);
      if (occupant) throw collision([timeline, occupant], step);
      if (!isAbsent(version.state)) states.set(version.gitPath, version.state);
    }
    return states;
  });
}

/** Which file is at each path. Two files cannot share one, and a file cannot have the name of a folder. */
class Places {
  private readonly files = new Map<string, Timeline>();
  private readonly folders = new Map<string, Set<Timeline>>();

  /** Returns the file that is in the way, if any. */
  enter(timeline: Timeline, version: FileVersion): Timeline | undefined {
    if (isAbsent(version.state)) return undefined;
    const path = bare(version);
    const [inside] = this.folders.get(path) ?? [];
    const occupant = inside ?? [path, ...foldersAbove(path)].map((each) => this.files.get(each)).find(Boolean);
    this.files.set(path, timeline);
    for (const folder of foldersAbove(path))
      this.folders.set(folder, (this.folders.get(folder) ?? new Set()).add(timeline));
    return occupant;
  }

  leave(timeline: Timeline, version: FileVersion): void {
    if (isAbsent(version.state)) return;
    this.files.delete(bare(version));
    for (const folder of foldersAbove(bare(version))) this.folders.get(folder)?.delete(timeline);
  }
}

// The escapes stay, since decoding them could make two names that are not UTF-8 look alike.
const bare = ({ gitPath }: FileVersion): string => gitPath.replace(/^"|"$/g, "");

/** In the old history one of the two files had moved or gone before the other came. The plan has not done that yet. */
function collision(pair: [Timeline, Timeline], step: number): WrongAnswer {
  const age = ({ id }: PlacedPiece): number => Number(id.slice(1));
  const departures = pair.flatMap((timeline) =>
    timeline
      .filter(({ before, after }) => isAbsent(after.state) || before.gitPath !== after.gitPath)
      .flatMap(({ pieces }) => pieces.filter((piece) => piece.step > step))
      .map((piece) => ({ timeline, piece })),
  );
  const first = departures.reduce((one, other) => (age(other.piece) < age(one.piece) ? other : one));
  const arrivals = pair.find((timeline) => timeline !== first.timeline)?.flatMap(({ pieces }) => pieces) ?? [];
  return wrongOrder(arrivals.findLast((piece) => piece.step <= step) ?? (arrivals[0] as PlacedPiece), first.piece);
}
