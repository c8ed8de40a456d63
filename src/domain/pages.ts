import { wholeCharacterEnd } from "./text.ts";

/** Agents cut lines at 2,000 characters. */
const LINE_CHARS = 1900;
/** Room for the number that a line may get after it was wrapped. */
const LINE_NUMBER_CHARS = 20;
const CONTINUATION = "\n↪";
const PAGE_HEADING_BYTES = 40;
const NEWLINE = 10;

/** Breaks each over-long line, marking where it goes on. Nothing is dropped. */
export function wrapLongLines(text: string, lineChars: number = LINE_CHARS): string {
  const pieces: string[] = [];
  let kept = 0;
  // Jumps a line's width at a time: a window that holds a line break has no long line starting before that break.
  for (let start = 0; start + lineChars < text.length;) {
    const lineEnd = text.slice(start, start + lineChars + 1).lastIndexOf("\n");
    if (lineEnd >= 0) {
      start += lineEnd + 1;
      continue;
    }
    start = wholeCharacterEnd(text, start + lineChars - 1);
    pieces.push(text.slice(kept, start));
    kept = start;
  }
  return kept === 0 ? text : [...pieces, text.slice(kept)].join(CONTINUATION);
}

/** Cuts pieces of text, each of which ends a line, into pages of at most `pageBytes`, each headed "n of N". */
export function paginate(pieces: string[], pageBytes: number): Buffer[] {
  const room = pageBytes - PAGE_HEADING_BYTES;
  // A UTF-16 unit takes at most three bytes, so every wrapped line fits a page.
  const lineChars = Math.min(LINE_CHARS + LINE_NUMBER_CHARS, Math.floor(room / 3) - 2);
  let page = { texts: [] as string[], bytes: 0 };
  const pages = [page];
  for (const piece of pieces) {
    for (let rest = wrapLongLines(piece, lineChars); ;) {
      const { end, bytes } = linesWithin(rest, room - page.bytes);
      if (end >= 0) page.texts.push(rest.slice(0, end));
      page.bytes += bytes;
      if (end === rest.length) break;
      rest = rest.slice(end + 1);
      page = { texts: [], bytes: 0 };
      pages.push(page);
    }
  }
  return pages.map(({ texts, bytes }, index) => {
    const heading = `Page ${index + 1} of ${pages.length}`;
    const buffer = Buffer.alloc(heading.length + 1 + bytes, NEWLINE);
    [heading, ...texts].reduce((at, text) => at + buffer.write(text, at) + 1, 0);
    return buffer;
  });
}

/** Where the last line ends that fits into `room` bytes with its line break, or -1. */
function linesWithin(text: string, room: number): { end: number; bytes: number } {
  for (let most = room - 1; most >= 0;) {
    const end = text.length <= most ? text.length : text.lastIndexOf("\n", most);
    if (end < 0) break;
    const bytes = Buffer.byteLength(text.slice(0, end)) + 1;
    if (bytes <= room) return { end, bytes };
    most = end - Math.ceil((bytes - room) / 3);
  }
  return { end: -1, bytes: 0 };
}
