import { showPath } from "../diff/paths.ts";
import type { Prompt } from "../prompt.ts";
import { scanText } from "../secrets/gate.ts";
import { joinLines, plural, shorten, splitLines } from "../text.ts";
import { type Conflict, contextOf, decode, type FileConflict, type LineConflict, type Side } from "./conflict.ts";
import task from "./task.md";

export interface ShownConflict {
  conflict: Conflict;
  subjects: Record<Side, string>;
  /** For a whole file, what a side did to the ancestor's text, as a masked diff. */
  edits?: Partial<Record<Side, string>>;
}

/** Past this size the lines are machine output, and an agent could not write them back either. */
const SHOWN_CONFLICT_BYTES = 100_000;
const SHOWN_LINE_CHARS = 200;
const SHOWN_EDIT_CHARS = 3000;
const KINDS_OF_FILE: Record<string, string> = { "100755": "executable", "120000": "link", "160000": "submodule" };

export const conflictId = (place: number): string => `x${place + 1}`;

export function acceptsText(conflict: Conflict): conflict is LineConflict {
  return "lines" in conflict && Object.values(conflict.lines).join("").length <= SHOWN_CONFLICT_BYTES;
}

export async function conflictsPrompt(shown: ShownConflict[], knownSecrets: string[]): Promise<Prompt> {
  const maskedFiles = new Map<string[], string[]>();
  const blocks: string[] = [];
  for (const [place, { conflict, subjects, edits }] of shown.entries()) {
    const mask = async (subject: string): Promise<string> =>
      JSON.stringify(shorten((await scanText(subject, "", knownSecrets)).masked, SHOWN_LINE_CHARS));
    const titles = { target: `target ${await mask(subjects.target)}`, branch: `branch ${await mask(subjects.branch)}` };
    const heading = `[${conflictId(place)}] ${showPath(conflict.paths[0] as string)}`;
    if (!("lines" in conflict)) blocks.push(showWholeFile(heading, conflict, titles, edits));
    else if (!acceptsText(conflict)) blocks.push(showSizes(heading, conflict, titles));
    else {
      if (!maskedFiles.has(conflict.file)) maskedFiles.set(conflict.file, await maskFile(conflict, knownSecrets));
      blocks.push(showLines(heading, conflict, titles, maskedFiles.get(conflict.file) as string[]));
    }
  }
  return {
    task: task.trim(),
    answerShape: '{"resolutions": [{"id": "<id>", "text": "..."}, {"id": "<id>", "take": "branch|target"}]}',
    materials: [{ title: "conflicts", subject: "conflicts", text: blocks.join("\n\n") }],
    fields: { conflicts: shown.map(({ conflict }, place) => ({ id: conflictId(place), filePath: conflict.paths[0] })) },
  };
}

// The file is scanned whole, because a private key's first line may lie far above the conflict.
async function maskFile(conflict: LineConflict, knownSecrets: string[]): Promise<string[]> {
  const texts = conflict.file.map((bytes) => decode(bytes, conflict).replace(/(?<=[^\n])$/, "\n"));
  const lines = splitLines((await scanText(texts.join(""), conflict.paths[0] as string, knownSecrets)).masked);
  let done = 0;
  return texts.map((text) => {
    const start = done;
    done += splitLines(text).length;
    return lines.slice(start, done).join("");
  });
}

function showLines(heading: string, conflict: LineConflict, titles: Record<Side, string>, file: string[]): string {
  const [target, ancestor, branch] = file.slice(conflict.place);
  const { before, after } = contextOf(file, conflict.place);
  const around = (lines: string[]): string =>
    lines.map((line) => `${shorten(line.slice(0, -1), SHOWN_LINE_CHARS)}\n`).join("");
  return [
    `${heading}:${conflict.lineNumber}${conflict.isUtf8 ? "" : " (not UTF-8: shown and saved as Latin-1)"}\n`,
    around(before),
    `<<<<<<< ${titles.target}\n${target}||||||| ancestor\n${ancestor}=======\n${branch}>>>>>>> ${titles.branch}\n`,
    around(after),
  ]
    .join("")
    .slice(0, -1);
}

function showSizes(heading: string, { lines, lineNumber }: LineConflict, titles: Record<Side, string>): string {
  const size = (bytes: string): string => plural(splitLines(bytes).length, "line");
  return joinLines(
    `${heading}:${lineNumber} (too large to show; take only)`,
    `ancestor: ${size(lines.ancestor)}`,
    `${titles.target}: ${size(lines.target)}`,
    `${titles.branch}: ${size(lines.branch)}`,
  );
}

function showWholeFile(
  heading: string,
  { kinds, states }: FileConflict,
  titles: Record<Side, string>,
  edits: ShownConflict["edits"] = {},
): string {
  const holding = (side: keyof FileConflict["states"]): string =>
    states[side]
      .map(([path, state]) => `${KINDS_OF_FILE[state.slice(0, 6)] ?? "file"} ${showPath(path)} (${state.slice(7, 14)})`)
      .join(", ") || (kinds.includes("file/directory") && side !== "ancestor" ? "a folder" : "no file");
  return joinLines(
    `${heading} (${[...new Set(kinds)].join(", ")}; take only)`,
    `ancestor: ${holding("ancestor")}`,
    ...(["target", "branch"] as const).flatMap((side) => [
      `${titles[side]}: ${holding(side)}`,
      shorten(edits[side] ?? "", SHOWN_EDIT_CHARS),
    ]),
  );
}
