import type { PathStates } from "../../domain/diff/entries.ts";
import type { WrongAnswer } from "../../domain/prompt.ts";
import type { History } from "../../domain/rewrite/history.ts";
import { statesBySteps, wrongOrder } from "../../domain/rewrite/steps.ts";
import { type PlacedPiece, type Timeline, timelinesOf } from "../../domain/rewrite/timelines.ts";
import type { FileVersion, Selection } from "../../domain/split/changes.ts";
import type { Repository } from "../../git/repository.ts";
import { buildVersions } from "./file-versions.ts";

interface Placement {
  commits: Selection[];
  left: Selection;
}

const piecesIn = (timeline: Timeline): PlacedPiece[] => timeline.flatMap(({ pieces }) => pieces);

/** The paths that each planned commit sets. Throws WrongAnswer, naming two changes, if the order cannot apply. */
export async function plannedSteps(
  repo: Repository,
  history: History,
  { commits, left }: Placement,
): Promise<PathStates[]> {
  return statesAtEachStep(repo, timelinesOf(history, commits, left), commits.length);
}

/** The paths that turn the old tip into itself plus the uncommitted content that the plan takes. */
export async function takenStates(repo: Repository, history: History, placement: Placement): Promise<PathStates> {
  const timelines = timelinesOf(history, placement.commits, placement.left);
  for (const piece of timelines.flatMap(piecesIn)) {
    if (piece.commit) piece.step = 0;
    else if (Number.isFinite(piece.step)) piece.step = 1;
  }
  return (await statesAtEachStep(repo, timelines, 2))[1] as PathStates;
}

async function statesAtEachStep(repo: Repository, timelines: Timeline[], count: number): Promise<PathStates[]> {
  const wanted = timelines
    .flatMap((timeline) =>
      [...new Set(piecesIn(timeline).map(({ step }) => step))]
        .filter(Number.isFinite)
        .map((step) => ({ timeline, step, isTaken: (piece: PlacedPiece) => piece.step <= step })),
    )
    .sort((one, other) => one.step - other.step);
  const versions = await buildVersions(repo, wanted);
  const changed = Array.from({ length: count }, () => new Map<Timeline, FileVersion>());
  for (const [index, { timeline, step }] of wanted.entries()) {
    const version = versions[index];
    if (!version) throw await findWrongOrder(repo, timeline, step);
    changed[step]?.set(timeline, version);
  }
  return statesBySteps(timelines, changed);
}

/** Finds the oldest taken piece that does not apply, and then the missing piece that lets it. */
async function findWrongOrder(repo: Repository, timeline: Timeline, step: number): Promise<WrongAnswer> {
  const applies = async (pieces: PlacedPiece[]): Promise<boolean> => {
    const taken = new Set(pieces);
    return (await buildVersions(repo, [{ timeline, isTaken: (piece) => taken.has(piece) }]))[0] !== undefined;
  };
  const taken = piecesIn(timeline).filter((piece) => piece.step <= step);
  const upToCulprit = await shortestStart(taken, async (start) => !(await applies(start)));
  const culprit = upToCulprit.at(-1) as PlacedPiece;
  const ownEdit = timeline.findIndex(({ pieces }) => pieces.includes(culprit));
  const missing = timeline.slice(0, ownEdit).flatMap(({ pieces }) => pieces.filter((piece) => piece.step > step));
  const upToNeeded = await shortestStart(missing, (start) => applies([...upToCulprit, ...start]));
  return wrongOrder(culprit, upToNeeded.at(-1) as PlacedPiece);
}

/** By bisection. `test` must fail for none of the items, and hold for all of them. */
async function shortestStart<T>(items: T[], test: (start: T[]) => Promise<boolean>): Promise<T[]> {
  let [fails, holds] = [0, items.length];
  while (holds - fails > 1) {
    const middle = Math.floor((fails + holds) / 2);
    if (await test(items.slice(0, middle))) holds = middle;
    else fails = middle;
  }
  return items.slice(0, holds);
}
