import type { Hunk } from "../diff/parse.ts";

/** The byte-order mark of each encoding whose characters are two bytes wide. */
const WIDE_MARKS = [Buffer.from([0xff, 0xfe]), Buffer.from([0xfe, 0xff])];

/** The file with only some of its hunks applied. It copies whole lines of both versions, so any encoding survives. */
export function applyHunks(before: Buffer, after: Buffer, hunks: Hunk[]): Buffer {
  const versions = [before, after].filter(({ length }) => length > 0);
  const mark = WIDE_MARKS.find((mark) => versions.every((content) => content.subarray(0, 2).equals(mark)));
  const [oldLines, newLines] = [lineReader(before, mark), lineReader(after, mark)];
  // A range with no lines is numbered by the line before it.
  const linesBefore = ({ oldStart, oldCount }: Hunk): number => oldStart - Math.sign(oldCount);
  const inOrder = [...hunks].sort(
    (a, b) => linesBefore(a) - linesBefore(b) || a.oldCount - b.oldCount || a.newStart - b.newStart,
  );

  const runs: Run[] = [];
  let copied = 0;
  for (const hunk of inOrder) {
    const from = Math.max(copied, linesBefore(hunk));
    runs.push(oldLines(copied, from));
    if (hunk.newCount > 0) runs.push(newLines(hunk.newStart - 1, hunk.newStart - 1 + hunk.newCount));
    copied = Math.max(from, linesBefore(hunk) + hunk.oldCount);
  }
  runs.push(oldLines(copied));

  const usesCrlf = versions.some((content) => content.includes(encode("\r\n", mark)));
  const kept = runs.filter(({ bytes }) => bytes.length > 0);
  // A last line with no line break needs one if it is no longer last.
  const joined = kept.flatMap(({ bytes, isUnended }, index) =>
    isUnended && index < kept.length - 1 ? [bytes, encode(usesCrlf ? "\r\n" : "\n", mark)] : [bytes],
  );
  return Buffer.concat(mark && versions.length > 0 ? [mark, ...joined] : joined);
}

interface Run {
  bytes: Buffer;
  isUnended: boolean;
}

/** Gives the lines from one index up to another, or to the end. */
function lineReader(content: Buffer, mark: Buffer | undefined): (from: number, to?: number) => Run {
  // git ends a line at the byte 10, which in UTF-16 can be the first half of a character.
  const starts = [mark?.length ?? 0];
  for (let at = content.indexOf(10); at >= 0; at = content.indexOf(10, at + 1))
    starts.push(mark ? at + 2 - (at % 2) : at + 1);
  const lineBreak = encode("\n", mark);
  const isEnded = content.subarray(-lineBreak.length).equals(lineBreak);
  return (from, to = starts.length) => {
    const end = starts[to] ?? content.length;
    return {
      bytes: content.subarray(starts[from] ?? content.length, end),
      isUnended: end === content.length && !isEnded,
    };
  };
}

function encode(text: string, mark: Buffer | undefined): Buffer {
  if (!mark) return Buffer.from(text);
  const littleEndian = Buffer.from(text, "utf16le");
  return mark[0] === 0xff ? littleEndian : littleEndian.swap16();
}
