import { wrapLongLines } from "../pages.ts";
import { foldedLineCount, withoutEncodedData } from "./encoded-data.ts";
import { type FileDiff, linesOf, type ShownFile } from "./parse.ts";
import { showPath } from "./paths.ts";

export interface ShowOptions {
  lineNumbers?: boolean;
  /** Change ids by path: one for a whole file, or one for each hunk. */
  labels?: Map<string, string[]>;
}

/** A part of a review: its text, and the files that have any of their diff in it. */
export interface Part {
  text: string;
  paths: string[];
}

const KIND_OF_MODE = new Map<string | undefined, string>([
  ["100755", "executable"],
  ["120000", "symlink"],
  ["160000", "submodule"],
]);
/** git captions a hunk with a nearby line, cut short, so a secret there may be too broken for the scan to know it. */
const LONG_WORD_IN_CAPTION = / @@ (?:[^\n]{0,80}?[^\w+/=\n-])?[\w+/=-]{20}/;
const HUNK_CAPTION = /(?<=^|\n)@@ [^\n]*/g;
const TOKEN_LIKE = /(?=[A-Za-z_+/=-]*\d)[\w+/=-]{20,}/g;

export function showFiles(files: FileDiff[], { labels, lineNumbers = false }: ShowOptions = {}): ShownFile[] {
  const plain = files.map((file) => file.shown ?? showFile(file));
  if (!labels && !lineNumbers) return plain;
  return plain.map(({ path, heading, body }) => {
    const ids = labels?.get(path) ?? [];
    const range = ids.length > 1 ? ` [${ids[0]} to ${ids.at(-1)}]` : ids.length > 0 ? ` [${ids[0]}]` : "";
    return { path, heading: heading + range, body: markLines(body, ids, lineNumbers) };
  });
}

export function showFile(file: FileDiff): ShownFile {
  const facts = fileFacts(file);
  return {
    path: file.path,
    heading: `=== ${showPath(file.path)}${facts && ` (${facts})`}`,
    body: file.summarizedAs ? "" : readableBody(withoutEncodedData(file)),
  };
}

function fileFacts({ status, oldPath, oldMode, newMode, summarizedAs, added, removed }: FileDiff): string {
  const isModeChanged = oldMode && newMode && oldMode !== newMode;
  const kind = isModeChanged ? `mode ${oldMode} to ${newMode}` : KIND_OF_MODE.get(newMode ?? oldMode);
  let facts = status === "modified" ? "" : status === "renamed" ? `, renamed from ${showPath(oldPath)}` : `, ${status}`;
  if (kind) facts += `, ${kind}`;
  if (summarizedAs) facts += `, ${summarizedAs}`;
  if (summarizedAs && added + removed > 0) facts += `, +${added} -${removed}`;
  return facts.slice(2);
}

/** A body that is safe to print: no control characters, no token in a hunk's caption, no line too long. */
function readableBody(body: string): string {
  const text = showControls(body);
  if (!LONG_WORD_IN_CAPTION.test(text)) return wrapLongLines(text);
  return wrapLongLines(text.replace(HUNK_CAPTION, (caption) => caption.replace(TOKEN_LIKE, "...")));
}

function markLines(body: string, labels: string[], lineNumbers: boolean): string {
  if (!lineNumbers && labels.length <= 1) return body;
  let [hunk, folded] = [0, 0];
  return Array.from(linesOf(body), ({ kind, raw, newLine }) => {
    folded = kind === "hunk" ? 0 : folded + (kind === "note" ? foldedLineCount(raw) : 0);
    const number = String(newLine + folded);
    if (kind === "hunk") return labels.length > 1 ? `[${labels[hunk++]}] ${raw}` : raw;
    if (!lineNumbers || kind === "note") return raw;
    return `${kind === "removed" ? " ".repeat(number.length) : number} ${raw}`;
  }).join("\n");
}

// Control characters could redraw a terminal and hide a line. A carriage return is shown only where line ends are mixed.
function showControls(body: string): string {
  if (/^[\t\n -\uffff]*$/.test(body)) return body;
  const hasBareLineEnd = /(?:^|\n)[-+ ](?:[^\n]*[^\r\n])?\n(?!\\)/.test(body);
  const text = hasBareLineEnd ? body : body.replace(/\r(?=\n|$)/g, "");
  return text.replace(/[^\t\n -\uffff]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
}

/** All of the files, in parts of about `partChars`. A file is cut only when it is larger than a part. */
export function packParts(files: ShownFile[], partChars: number): Part[] {
  let part = { lines: [] as string[], paths: [] as string[], chars: 0 };
  const parts = [part];
  for (const { path, heading, body } of files) {
    for (let title = heading, rest = body; ; title = `=== ${showPath(path)} (continued)`) {
      const piece = leadingLines(rest, partChars - title.length - 1) || firstLineOf(rest);
      const chars = title.length + 1 + (piece ? piece.length + 1 : 0);
      if (part.chars > 0 && part.chars + chars - 2 >= partChars) {
        part = { lines: [], paths: [], chars: 0 };
        parts.push(part);
      }
      part.lines.push(title);
      if (piece) part.lines.push(piece);
      part.paths.push(path);
      part.chars += chars;
      rest = rest.slice(piece.length + 1);
      if (rest === "") break;
    }
  }
  return parts.map(({ lines, paths }) => ({ text: lines.join("\n"), paths }));
}

/** Names every file and shares the rest of `budget` evenly, so that a small change survives beside a huge one. */
export function digest(files: ShownFile[], budget: number): string {
  let room = Math.max(budget - files.reduce((sum, { heading }) => sum + heading.length + 2, 0), budget / 2);
  const sizes = new Uint32Array(files.map(({ body }) => body.length)).sort();
  let share = Number.POSITIVE_INFINITY;
  for (let index = 0; index < sizes.length; index++) {
    const size = sizes[index] as number;
    if (size * (sizes.length - index) > room) {
      share = Math.floor(room / (sizes.length - index));
      break;
    }
    room -= size;
  }
  const lines: string[] = [];
  for (const file of files) {
    const kept = leadingLines(file.body, share);
    lines.push(file.heading);
    if (kept) lines.push(kept);
    if (kept.length < file.body.length) lines.push("...");
  }
  return lines.join("\n");
}

function leadingLines(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, Math.max(0, text.lastIndexOf("\n", maxChars)));
}

function firstLineOf(text: string): string {
  const end = text.indexOf("\n");
  return end < 0 ? text : text.slice(0, end);
}
