import { splitLines } from "../text.ts";

export type Side = "target" | "branch";

export interface Sides<T> {
  target: T;
  ancestor: T;
  branch: T;
}

/** An answer to one conflict. `bytes` is latin1, already in the file's encoding and line ending. */
export type Resolution = { take: Side } | { bytes: string };

interface Located {
  /** The same on every run that meets this conflict. */
  key: string;
  /** Every name that the file has on either side. The first is the one to show. */
  paths: string[];
}

/** Lines that both sides changed. All text is bytes read as latin1. */
export interface LineConflict extends Located {
  lines: Sides<string>;
  /** The file as a row of texts, with the target's, the ancestor's and the branch's lines for each conflict. */
  file: string[];
  /** Where in `file` this conflict's three texts start. Settled text lies just before and after them. */
  place: number;
  lineNumber: number;
  isUtf8: boolean;
}

/** A deletion, a rename, a binary or the like, where only one side's file can be taken. */
export interface FileConflict extends Located {
  kinds: string[];
  /** What each side has, by path, as "<mode> <object id>". */
  states: Sides<[path: string, state: string][]>;
}

export type Conflict = LineConflict | FileConflict;

/** Stands in a file for lines that have no resolution yet. A later conflict that holds it depends on them. */
export const OPEN_MARK = "\x01scha: unresolved ";
const UTF8_BOM = "\xef\xbb\xbf";

export function isUtf8(bytes: string): boolean {
  // Deno 1 drops a byte-order mark when it decodes, so one cannot make the round trip.
  const unmarked = bytes.startsWith(UTF8_BOM) ? bytes.slice(UTF8_BOM.length) : bytes;
  return Buffer.from(Buffer.from(unmarked, "latin1").toString()).toString("latin1") === unmarked;
}

/** Text to show. Other encodings than UTF-8 are read as Latin-1, which keeps every byte. */
export function decode(bytes: string, { isUtf8 }: Pick<LineConflict, "isUtf8">): string {
  const text = isUtf8
    ? Buffer.from(bytes, "latin1")
        .toString()
        .replace(/^\ufeff/, "")
    : bytes;
  return text.replaceAll("\r\n", "\n");
}

/** The agent's text as the file would hold it: in its encoding, with its line ending, mark and final line break. */
export function encode(text: string, { lines, file, place, isUtf8 }: LineConflict): string {
  const { target, ancestor, branch } = lines;
  const [before = "", after = ""] = [file[place - 1], file[place + 3]];
  const sample = [branch, target, splitLines(before).at(-1), after].find((bytes) => bytes?.includes("\n")) ?? "";
  const ending = /^[^\n]*\r\n/.test(sample) ? "\r\n" : "\n";
  // The side that changed such a trait wins, as in any merge.
  const merged = (trait: (bytes: string) => boolean): boolean =>
    trait(trait(branch) === trait(ancestor) ? target : branch);
  const isUnended = after === "" && merged((bytes) => /[^\n]$/.test(bytes));
  const bare = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const ended = bare === "" || bare.endsWith("\n") || isUnended ? bare : `${bare}\n`;
  const bytes = Buffer.from(ended.replaceAll("\n", ending), isUtf8 ? "utf8" : "latin1").toString("latin1");
  return (before === "" && merged((side) => side.startsWith(UTF8_BOM)) ? UTF8_BOM : "") + bytes;
}

const CONTEXT_LINES = 3;

/** The settled lines next to a conflict, from its file's texts. They stop at lines that another conflict holds open. */
export function contextOf(file: string[], place: number): { before: string[]; after: string[] } {
  const nearest = (lines: string[]): string[] => {
    const open = lines.findIndex((line) => line.includes(OPEN_MARK));
    return lines.slice(0, open < 0 ? CONTEXT_LINES : Math.min(open, CONTEXT_LINES));
  };
  return {
    before: nearest(splitLines(file[place - 1] ?? "").reverse()).reverse(),
    after: nearest(splitLines(file[place + 3] ?? "")),
  };
}
