import { type FileDiff, linesOf } from "./parse.ts";

const BUILD_OUTPUT =
  /(?:[.-]min|(?:^|[/.-])(?:bundle|chunk)(?:[.-][^/]*)?|(?:^|\/)(?:dist|build|vendor)\/[^\n]*)\.(?:[cm]?js|css)$|\.(?:[cm]?js|css|d\.[cm]?ts)\.map$/;
/** Some minifiers break their lines at 500 characters. */
const SHORTEST_MACHINE_LINE = 300;
const MAX_SHARE_OF_SPACES = 0.2;
/** People indent, and put spaces around an assignment. */
const HANDWRITTEN_START = /^(?:\s\s|\t|[^"'`]{0,60} = )/;
/** A licence, or the address of a source map. Nothing may follow the comment's end. */
const COMMENT_OR_BLANK = /^\s*(?:\/\/.*|(?:\/\*|\*(?=[\s/]|$))(?:(?!\*\/).)*(?:\*\/)?|\*\/)?\s*$/;

/**
 * True where a build's output is expected and every changed line is a minifier's. The name alone would hide a line
 * that someone wrote there, and long lines alone would let ordinary source hide behind one.
 */
export function isMinified({ path, body }: FileDiff): boolean {
  if (body.length < SHORTEST_MACHINE_LINE || !BUILD_OUTPUT.test(path)) return false;
  let hasMachineLine = false;
  for (const { kind, text } of linesOf(body)) {
    if (kind !== "added" && kind !== "removed") continue;
    if (isMachineLine(text)) hasMachineLine = true;
    else if (text.length > 10_000 || !COMMENT_OR_BLANK.test(text.trim())) return false;
  }
  return hasMachineLine;
}

function isMachineLine(text: string): boolean {
  if (text.length < SHORTEST_MACHINE_LINE || HANDWRITTEN_START.test(text)) return false;
  // A source map holds its sources, indentation and all.
  if (/^\{"version": ?3,/.test(text)) return true;
  return text.replace(/\S+/g, "").length < text.length * MAX_SHARE_OF_SPACES;
}
