import { isAbsent, isRegularFile, modeOf, objectOf } from "../diff/entries.ts";
import { type FileVersion, type PartialFile, type Piece, piecesOf, type Selection } from "../split/changes.ts";
import type { Versions } from "../sync/markers.ts";
import type { History, HistoryChange } from "./history.ts";

/** `step` is the index of the planned commit that takes the piece, or infinite if none does. */
export type PlacedPiece = Piece<HistoryChange> & { step: number };

interface PlacedEdit extends PartialFile {
  pieces: PlacedPiece[];
}

/** The edits of one file, oldest first, followed through its renames. */
export type Timeline = [PlacedEdit, ...PlacedEdit[]];

/** A stretch of a timeline with nothing left out, except perhaps from its last edit. */
interface Stretch {
  from: FileVersion;
  to: FileVersion | PartialFile;
}

/** `steps` and `left` together hold every change once. */
export function timelinesOf({ changes, edits }: History, steps: Selection[], left: Selection): Timeline[] {
  const byId = new Map(changes.map((change) => [change.id, change]));
  const placed = new Map<string, PlacedPiece[]>(changes.map(({ id }) => [id, []]));
  for (const [index, selection] of [...steps, left].entries()) {
    const step = index < steps.length ? index : Number.POSITIVE_INFINITY;
    for (const piece of piecesOf(selection, byId)) placed.get(piece.id)?.push({ ...piece, step });
  }

  const timelines: Timeline[] = [];
  const byPath = new Map<string, Timeline>();
  for (const { before, after, changeIds } of edits) {
    const edit = { before, after, pieces: changeIds.flatMap((id) => placed.get(id) ?? []) };
    const earlier = byPath.get(before.gitPath);
    if (earlier) earlier.push(edit);
    else timelines.push([edit]);
    byPath.delete(before.gitPath);
    byPath.set(after.gitPath, earlier ?? (timelines.at(-1) as Timeline));
  }
  return timelines;
}

/** The stretches that hold exactly the taken pieces. Content must be merged only across the gaps between them. */
export function stretchesOf(timeline: Timeline, isTaken: (piece: PlacedPiece) => boolean): Stretch[] {
  const stretches: Stretch[] = [];
  let open: Stretch | undefined;
  for (const { before, after, pieces } of timeline) {
    const taken = pieces.filter(isTaken);
    const isWhole = taken.length === pieces.length;
    if (taken.length > 0) {
      if (!open) stretches.push({ from: before, to: after });
      open = stretches.at(-1) as Stretch;
      open.to = isWhole ? after : { before, after, pieces: taken };
    }
    if (!isWhole) open = undefined;
  }
  return stretches;
}

/** A file's version with the change from `from` to `to` made to it. */
interface Carried {
  gitPath: string;
  /** With `contents`, only the mode of this state is known yet. */
  state: string;
  /** Both sides changed the content, so git has to merge these blobs. */
  contents?: Versions;
}

/** Undefined if the change needs something that `current` lacks. */
export function carry(current: FileVersion, from: FileVersion, to: FileVersion): Carried | undefined {
  // Both sides making the same change is no agreement here: it means that this change takes back a missing one.
  const choose = (read: (version: FileVersion) => string): FileVersion | undefined =>
    read(current) === read(from) ? to : read(to) === read(from) ? current : undefined;
  const states = [current.state, from.state, to.state];
  if (states.some(isAbsent)) return choose(({ gitPath, state }) => `${state} ${gitPath}`);

  const gitPath = choose((version) => version.gitPath)?.gitPath;
  const whole = choose(({ state }) => state);
  if (gitPath && whole) return { gitPath, state: whole.state };
  const mode = states.every(isRegularFile) && choose(({ state }) => modeOf(state));
  if (!gitPath || !mode) return undefined;
  const content = choose(({ state }) => objectOf(state));
  if (content) return { gitPath, state: `${modeOf(mode.state)} ${objectOf(content.state)}` };
  const [ours, base, theirs] = states.map(objectOf) as [string, string, string];
  return { gitPath, state: mode.state, contents: { base, ours, theirs } };
}

export function isSameVersion(one: FileVersion | undefined, other: FileVersion): boolean {
  return one?.state === other.state && one.gitPath === other.gitPath;
}
