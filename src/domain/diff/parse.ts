import { unquotePath } from "./paths.ts";

export interface FileDiff {
  path: string;
  /** The same as `path` unless the file was renamed. */
  oldPath: string;
  /** Both paths as git quoted them. */
  gitPath: string;
  oldGitPath: string;
  status: "added" | "deleted" | "modified" | "renamed";
  /** Present only where the diff states them. */
  oldMode?: string;
  newMode?: string;
  oldId?: string;
  newId?: string;
  /** git printed no lines: the file is binary, huge or hidden by an attribute. */
  isOpaque: boolean;
  /** The hunks, from the first `@@` on, or "". */
  body: string;
  added: number;
  removed: number;
  /** What `showFile` gives, where that is known already. */
  shown?: ShownFile;
  /** Why one line stands for this file instead of its body. */
  summarizedAs?: string;
}

export interface ShownFile {
  path: string;
  heading: string;
  body: string;
}

export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

export interface DiffLine {
  kind: "added" | "removed" | "context" | "hunk" | "note";
  /** The line as it stands in the diff, and without its marker. */
  raw: string;
  text: string;
  /** Where the line is on each side or, on a side that lacks it, the line that comes next. */
  oldLine: number;
  newLine: number;
}

/** Every line of a body starts with a marker, so a line that starts like this starts a file. */
export const FILE_START = "\ndiff --";
const INDEX_LINE = /\nindex (\w+)(?:,\w+)*\.\.(\w+)(?: (\d+))?/;
const HUNK_START = /^(@@+) -(\d+)(?:,(\d+))?(?: -[\d,]+)* \+(\d+)(?:,(\d+))? @/;

/** Parses a git-style unified diff. */
export function parseDiff(patch: string): FileDiff[] {
  const sections = patch.split(FILE_START);
  const first = sections.shift() as string;
  if (first.startsWith(FILE_START.slice(1))) sections.unshift(first.slice(FILE_START.length - 1));
  return sections.map(parseFile);
}

function parseFile(section: string): FileDiff {
  const bodyStart = section.indexOf("\n@@");
  const body = bodyStart < 0 ? "" : section.slice(bodyStart + 1, section.endsWith("\n") ? -1 : undefined);
  const header = bodyStart < 0 ? section : section.slice(0, bodyStart);
  const title = restOfLine(header, 0);
  const index = INDEX_LINE.exec(header);
  // Renames and modes stand between the title and the index line, and most files have neither.
  const extras = index?.index === title.length ? "" : header;

  const gitPath = field(extras, "\nrename to ") ?? field(extras, "\ncopy to ") ?? pathInTitle(title);
  const oldGitPath = field(extras, "\nrename from ") ?? gitPath;
  const addedMode = field(extras, "\nnew file mode ");
  const deletedMode = field(extras, "\ndeleted file mode ");
  return {
    path: unquotePath(gitPath),
    oldPath: unquotePath(oldGitPath),
    gitPath,
    oldGitPath,
    status: addedMode ? "added" : deletedMode ? "deleted" : oldGitPath === gitPath ? "modified" : "renamed",
    oldMode: deletedMode ?? field(extras, "\nold mode ") ?? index?.[3],
    newMode: addedMode ?? field(extras, "\nnew mode ") ?? index?.[3],
    oldId: index?.[1],
    newId: index?.[2],
    isOpaque: body === "" && (header.includes("\nBinary files ") || header.includes("\nGIT binary patch")),
    body,
    added: occurrences(body, "\n+"),
    removed: occurrences(body, "\n-"),
  };
}

function field(header: string, lineStart: string): string | undefined {
  const at = header ? header.indexOf(lineStart) : -1;
  return at < 0 ? undefined : restOfLine(header, at + lineStart.length);
}

function restOfLine(text: string, from: number): string {
  const end = text.indexOf("\n", from);
  return text.slice(from, end < 0 ? undefined : end);
}

// Without a rename, "git a/X b/X" names one path twice, so its second half is unambiguous even with spaces.
function pathInTitle(title: string): string {
  const names = title.slice(title.indexOf(" ") + 1);
  if (!title.startsWith("git ")) return names;
  const second = names.slice((names.length + 1) / 2);
  return second.startsWith("b/") ? second.slice(2) : second.replace(/^"b\//, '"');
}

function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

export function hunksOf(body: string): Hunk[] {
  return (body.match(/(?<=^|\n)@@ [^@]*@/g) ?? []).flatMap((header) => {
    const [, , oldStart, oldCount = "1", newStart, newCount = "1"] = HUNK_START.exec(header) ?? [];
    if (oldStart === undefined) return [];
    return {
      oldStart: Number(oldStart),
      oldCount: Number(oldCount),
      newStart: Number(newStart),
      newCount: Number(newCount),
    };
  });
}

/** Walks a body with both line numbers. In a merge's combined diff, only a line new to every parent is "added". */
export function* linesOf(body: string): Generator<DiffLine> {
  let [oldLine, newLine, width] = [0, 0, 1];
  for (let start = 0; start < body.length;) {
    const end = body.indexOf("\n", start);
    const raw = body.slice(start, end < 0 ? undefined : end);
    start += raw.length + 1;
    const header = raw.startsWith("@") ? HUNK_START.exec(raw) : null;
    if (header) [oldLine, newLine, width] = [Number(header[2]), Number(header[4]), (header[1]?.length ?? 2) - 1];
    const kind = header ? "hunk" : kindOf(raw.slice(0, width));
    yield { kind, raw, text: raw.slice(header ? 0 : width), oldLine, newLine };
    if (kind === "context" || kind === "removed") oldLine++;
    if (kind === "context" || kind === "added") newLine++;
  }
}

function kindOf(marker: string): DiffLine["kind"] {
  // git's remark on a missing final line break, or the rest of a line that we wrapped.
  if (marker.startsWith("\\") || marker.startsWith("↪")) return "note";
  if (marker.includes("-")) return "removed";
  return marker !== "" && !marker.includes(" ") ? "added" : "context";
}

/** How many characters start each line of a body: one, or one for each parent of a merge. */
export function markerWidth(body: string): number {
  return Math.max(1, body.indexOf(" ") - 1);
}

/** The lines of one side without their markers, and the hunks' captions. Far cheaper than `linesOf`. */
export function sideOf(body: string, side: "old" | "new"): string {
  const width = markerWidth(body);
  const otherSide = side === "new" ? `[ +]{0,${width - 1}}-` : `\\+{${width}}`;
  return body.replace(new RegExp(`\\n(?:${otherSide}|\\\\)[^\\n]*|(\\n)[ +-]{${width}}`, "g"), "$1");
}
