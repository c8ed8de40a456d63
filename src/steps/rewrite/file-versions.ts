import { modeOf } from "../../domain/diff/entries.ts";
import { carry, isSameVersion, type PlacedPiece, stretchesOf, type Timeline } from "../../domain/rewrite/timelines.ts";
import type { FileVersion, PartialFile } from "../../domain/split/changes.ts";
import { mergeBlobs } from "../../git/merge-blobs.ts";
import type { Repository } from "../../git/repository.ts";
import { storePartialFiles } from "../commit/partial-files.ts";

/** A file with only some pieces of its timeline. */
interface WantedVersion {
  timeline: Timeline;
  isTaken(piece: PlacedPiece): boolean;
}

interface Carry {
  current: FileVersion;
  from: FileVersion;
  to: FileVersion;
}

/**
 * Each wanted version, or undefined if a taken piece builds on one that is not taken. Every version is made from the
 * old history and none from another, so they are merged side by side, and a file with nothing left out is exact.
 */
export async function buildVersions(repo: Repository, wanted: WantedVersion[]): Promise<(FileVersion | undefined)[]> {
  const stretches = wanted.map(({ timeline, isTaken }) => stretchesOf(timeline, isTaken));
  const endOf = await storeEnds(
    repo,
    stretches.flat().map(({ to }) => to),
  );
  const versions: (FileVersion | undefined)[] = wanted.map(({ timeline }) => timeline[0].before);
  const checks: (Carry & { index: number; expected: FileVersion })[] = [];
  for (let round = 0; stretches.some(({ length }) => length > round); round++) {
    const carries = stretches.flatMap(({ [round]: stretch }, index) => {
      const current = versions[index];
      return stretch && current ? { index, current, from: stretch.from, to: endOf(stretch.to) } : [];
    });
    const results = await carryAll(repo, carries);
    for (const [at, { index, current, from, to }] of carries.entries()) {
      const result = results[at];
      versions[index] = result;
      if (result && !isSameVersion(current, from))
        checks.push({ index, current: result, from: current, to: from, expected: to });
    }
  }

  // git sees no conflict when a change removes a line that was never added. Putting back what was left out shows that.
  const restored = await carryAll(repo, checks);
  for (const [at, { index, expected }] of checks.entries())
    if (!isSameVersion(restored[at], expected)) versions[index] = undefined;
  return versions;
}

/** Stores the partial files among `ends`, each once however many stretches end there. */
async function storeEnds(
  repo: Repository,
  ends: (FileVersion | PartialFile)[],
): Promise<(end: FileVersion | PartialFile) => FileVersion> {
  const keyOf = ({ before, pieces }: PartialFile): string =>
    `${before.gitPath} ${(pieces as PlacedPiece[]).map(({ id, step, part }) => `${id}.${step}.${part?.isLast}`)}`;
  const partial = new Map(ends.flatMap((end) => ("pieces" in end ? [[keyOf(end), end] as const] : [])));
  const stored = await storePartialFiles(repo, [...partial.values()]);
  const byKey = new Map([...partial.keys()].map((key, index) => [key, stored[index]]));
  return (end) => ("pieces" in end ? (byKey.get(keyOf(end)) as FileVersion) : end);
}

async function carryAll(repo: Repository, carries: Carry[]): Promise<(FileVersion | undefined)[]> {
  const carried = carries.map(({ current, from, to }) => carry(current, from, to));
  const merged = await mergeBlobs(
    repo,
    carried.flatMap((version) => version?.contents ?? []),
  );
  let next = 0;
  return carried.map((version) => {
    if (!version?.contents) return version;
    const id = merged[next++];
    return id ? { gitPath: version.gitPath, state: `${modeOf(version.state)} ${id}` } : undefined;
  });
}
