import { type DiffLine, type FileDiff, type Hunk, hunksOf, linesOf } from "../diff/parse.ts";
import { listSome, plural, shorten } from "../text.ts";
import type { Change } from "./changes.ts";

/** The added and removed lines of one change, which a plan may divide. */
export interface ChangedLines {
  /** Each line as a hunk of its own, in the diff's order. */
  edits: Hunk[];
  /** The change also renames the file or sets its mode. */
  hasHeader: boolean;
  /** The index in `edits` of a quoted line or a position, or why there is none. */
  find(name: string | number): number | string;
}

/** Undefined for a change that moves only whole. `files` is the diff that lists it. */
export function changedLinesOf({ paths, gitPaths, hunk }: Change, files: FileDiff[]): ChangedLines | undefined {
  const [file, other] = files.filter(({ gitPath }) => gitPath === gitPaths[0]);
  const isText = file?.body && !file.summarizedAs && (file.newMode ?? file.oldMode)?.startsWith("100");
  if (!isText || other || paths.length > 1) return undefined;

  const wanted = hunksOf(file.body).findIndex(({ oldStart }) => oldStart === hunk?.oldStart);
  const blocks = blocksOf(file.body, wanted);
  const indexesByQuote = new Map<string, number[]>();
  for (const [index, { raw }] of blocks.flat().entries())
    if (!indexesByQuote.get(plainQuote(raw))?.push(index)) indexesByQuote.set(plainQuote(raw), [index]);
  const edits = blocks.flatMap(editsOf);
  return {
    edits,
    hasHeader: file.status === "renamed" || (file.status === "modified" && file.oldMode !== file.newMode),
    find(name) {
      if (typeof name === "number" || /^\d+$/.test(name))
        return edits[Number(name) - 1] ? Number(name) - 1 : `has ${plural(edits.length, "changed line")}, not ${name}`;
      const indexes = indexesByQuote.get(plainQuote(name)) ?? [];
      const quote = JSON.stringify(shorten(name, 80));
      if (indexes.length === 1) return indexes[0] as number;
      if (indexes.length === 0) return `has no changed line ${quote} (quote a whole line with its + or -)`;
      return `has ${quote} more than once (give its position instead: ${listSome(indexes.map((at) => `${at + 1}`))})`;
    },
  };
}

/** A line's sign and text, without the white space around the text or our sign for a carriage return. */
function plainQuote(line: string): string {
  const signed = line.trimStart();
  return signed.slice(0, 1) + signed.slice(1).replace(/␍$/, "").trim();
}

/** The runs of changed lines in one hunk, or in all of them if `hunkIndex` is -1. */
function blocksOf(body: string, hunkIndex: number): DiffLine[][] {
  const blocks: DiffLine[][] = [];
  let block: DiffLine[] | undefined;
  let index = -1;
  for (const line of linesOf(body)) {
    if (line.kind === "hunk") index++;
    if (line.kind === "hunk" || line.kind === "context") block = undefined;
    else if (line.kind !== "note" && (hunkIndex < 0 || index === hunkIndex)) {
      if (!block) blocks.push([]);
      block = blocks.at(-1);
      block?.push(line);
    }
  }
  return blocks;
}

// An added line goes after the block's old lines. If n lines replace n, each goes after the one that it replaces.
function editsOf(block: DiffLine[]): Hunk[] {
  const removed = block.filter(({ kind }) => kind === "removed").length;
  const pairs = removed * 2 === block.length;
  return block.map(({ kind, oldLine, newLine }, index) => {
    if (kind === "removed") return { oldStart: oldLine, oldCount: 1, newStart: 0, newCount: 0 };
    const oldStart = pairs ? (block[index - removed] as DiffLine).oldLine : Math.max(0, oldLine - 1);
    return { oldStart, oldCount: 0, newStart: newLine, newCount: 1 };
  });
}

/** The same edits with each run of neighbours as one hunk, so that a recorded plan stays small. */
export function joinEdits(edits: Hunk[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const edit of edits) {
    const last = hunks.at(-1);
    if (last?.oldCount && edit.oldCount && last.oldStart + last.oldCount === edit.oldStart) last.oldCount++;
    else if (last?.newCount && last.oldStart === edit.oldStart && last.newStart + last.newCount === edit.newStart)
      last.newCount++;
    else hunks.push({ ...edit });
  }
  return hunks;
}
