import { diffArrays } from "diff";
import { splitLines } from "../text.ts";

// Decides how much of a file's change was reviewed when its object ids no longer match, as after a rebase.

/** A file's mode and its bytes as latin1, so that any encoding compares exactly. */
export interface Version {
  mode: string;
  text: string;
}

export interface VersionChange {
  before: Version;
  after: Version;
}

/** The lines from `start` up to `end` of the old version, and what takes their place. */
interface Block {
  start: number;
  end: number;
  lines: string[];
}

/** Past these, the file is simply reviewed again. */
const MOST_EDITS = 2000;
const MOST_VERSIONS = 24;

const toLines = ({ text }: Version): string[] => splitLines(text);
const isFile = ({ mode }: Version): boolean => mode.startsWith("100");
export const isSameVersion = (a: Version, b: Version): boolean => a.mode === b.mode && a.text === b.text;

/**
 * The version nearest to `change.after` that reviewed changes make of `change.before`. What lies between that one and
 * `change.after` is what nobody has read. `reviewed` is oldest first, and any of it may since have been given up.
 */
export function nearestReviewedVersion({ before, after }: VersionChange, reviewed: VersionChange[]): Version {
  let versions = [before];
  for (const change of reviewed) {
    const replayed = versions.flatMap((version) => replay(change, version) ?? []);
    if (replayed.some((version) => isSameVersion(version, after))) return after;
    const fresh = replayed.filter((version) => !versions.some((other) => isSameVersion(version, other)));
    versions = [before, ...[...versions.slice(1), ...fresh].slice(-MOST_VERSIONS)];
  }
  const trimmed = versions.map((version) => withoutDroppedBlocks(before, version, after));
  const candidates = [before, ...trimmed.filter((version) => !isSameVersion(version, before))];
  const distances = candidates.map((version) => distance(version, after));
  return candidates[distances.indexOf(Math.min(...distances))] as Version;
}

/** Makes a reviewed change to another version. A block applies only where its lines and both neighbours are the same. */
function replay({ before, after }: VersionChange, version: Version): Version | undefined {
  if (isSameVersion(version, before)) return after;
  const own = [before, after, version].every(isFile) && blocksBetween(before, after);
  const others = own && blocksBetween(before, version);
  if (!own || !others) return undefined;
  const apart = own.filter((block) => !others.some((other) => touch(block, other)));
  if (apart.length === 0 && before.mode === after.mode) return undefined;
  const moved = apart.map((block) => {
    const shift = others.reduce(
      (sum, { start, end, lines }) => (end < block.start ? sum + lines.length - (end - start) : sum),
      0,
    );
    return { ...block, start: block.start + shift, end: block.end + shift };
  });
  return { mode: version.mode === before.mode ? after.mode : version.mode, text: applyBlocks(version, moved) };
}

/** A reviewed block that the change no longer holds, as after a split, needs no review of its absence. */
function withoutDroppedBlocks(before: Version, reviewed: Version, after: Version): Version {
  const own = [before, reviewed, after].every(isFile) && blocksBetween(before, reviewed);
  const wanted = own && blocksBetween(before, after);
  if (!own || !wanted) return reviewed;
  const kept = own.filter((block) => wanted.some((other) => touch(block, other)));
  return { mode: after.mode === before.mode ? before.mode : reviewed.mode, text: applyBlocks(before, kept) };
}

const touch = (a: Block, b: Block): boolean => a.start <= b.end && b.start <= a.end;

function distance(from: Version, to: Version): number {
  const lines = blocksBetween(from, to)?.reduce((sum, { start, end, lines }) => sum + end - start + lines.length, 0);
  return (lines ?? Number.MAX_SAFE_INTEGER) + (from.mode === to.mode ? 0 : 0.5);
}

const knownBlocks = new WeakMap<Version, WeakMap<Version, Block[] | undefined>>();

function blocksBetween(from: Version, to: Version): Block[] | undefined {
  const known = knownBlocks.get(from) ?? new WeakMap();
  if (!known.has(to)) knownBlocks.set(from, known.set(to, findBlocks(from, to)));
  return known.get(to);
}

function findBlocks(from: Version, to: Version): Block[] | undefined {
  const pieces = diffArrays(toLines(from), toLines(to), { maxEditLength: MOST_EDITS });
  if (!pieces) return undefined;
  const blocks: Block[] = [];
  let line = 0;
  for (const { added, removed, value } of pieces) {
    if ((added || removed) && blocks.at(-1)?.end !== line) blocks.push({ start: line, end: line, lines: [] });
    if (!added) line += value.length;
    const block = blocks.at(-1) as Block;
    if (added) block.lines = value;
    if (removed) block.end = line;
  }
  return blocks;
}

function applyBlocks(version: Version, blocks: Block[]): string {
  const lines = toLines(version);
  const pieces = blocks.map((block, at) =>
    [...lines.slice(blocks[at - 1]?.end ?? 0, block.start), ...block.lines].join(""),
  );
  return pieces.join("") + lines.slice(blocks.at(-1)?.end ?? 0).join("");
}
