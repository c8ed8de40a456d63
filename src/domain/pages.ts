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

/** Cuts text at line ends into pages of at most `pageBytes`, each headed "n of N". */
export function paginate(text: string, pageBytes: number): Buffer[] {
  const room = pageBytes - PAGE_HEADING_BYTES;
  // A UTF-16 unit takes at most three bytes, so every wrapped line fits a page.
  const wrapped = wrapLongLines(text, Math.min(LINE_CHARS + LINE_NUMBER_CHARS, Math.floor(room / 3) - 2));
  const bytes = Buffer.alloc(Buffer.byteLength(wrapped) + 1, NEWLINE);
  bytes.write(wrapped);
  const bodies: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.lastIndexOf(NEWLINE, start + room - 1) + 1;
    bodies.push(bytes.subarray(start, end));
    start = end;
  }
  return bodies.map((body, index) => Buffer.concat([Buffer.from(`Page ${index + 1} of ${bodies.length}\n`), body]));
}
