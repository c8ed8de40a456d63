import { type FileDiff, linesOf } from "./parse.ts";
import { extensionOf } from "./paths.ts";

// Only media is collapsed. Any other encoded text might be a program, so the reviewer sees it.
const MEDIA = String.raw`(?:image|audio|video|font)/[\w.+-]{1,40}|application/(?:pdf|(?:x-)?font-\w{1,10})`;
const DATA_URI = new RegExp(
  String.raw`(data:(?:${MEDIA})(?:;charset=[\w-]{1,20})?;base64,)([A-Za-z0-9+/=]{200,})`,
  "g",
);
const MEDIA_FIELD = new RegExp(
  String.raw`("(?:${MEDIA})": ?")((?:[A-Za-z0-9+/=]|\\n){200}[A-Za-z0-9+/=\\]*)(?=")`,
  "g",
);
/** An output that is an image, or the data behind an interactive chart, spread over many lines. */
const OPENS_DATA = new RegExp(String.raw`^\s*"(?:${MEDIA}|application/vnd\.[\w.+-]{1,60})": ?[[{]\s*$`);
/** The middle of an image whose first line is outside the hunk. */
const BASE64_LINE = /^\s*"[A-Za-z0-9+/]{76}\\n",\s*$/;
const FOLD_NOTE = /^\\ (\d+) added, \d+ removed and (\d+) unchanged lines of encoded data$/;

export function isNotebook(path: string): boolean {
  return extensionOf(path) === "ipynb";
}

/** The body for a reader, with each piece of encoded data as one line. Only what is printed changes. */
export function withoutEncodedData({ path, body }: FileDiff): string {
  const text = body.includes(";base64,") ? body.replace(DATA_URI, shortenData) : body;
  return isNotebook(path) ? foldDataLines(text.replace(MEDIA_FIELD, shortenData)) : text;
}

/** How many lines of the new version a printed line stands for, if it is a fold's note. */
export function foldedLineCount(line: string): number {
  const [, added = 0, unchanged = 0] = FOLD_NOTE.exec(line) ?? [];
  return Number(added) + Number(unchanged);
}

function shortenData(_: string, label: string, data: string): string {
  return `${label}[${Math.ceil(data.length / 1024)} KB of encoded data]`;
}

function foldDataLines(body: string): string {
  const printed: string[] = [];
  let folded = { added: 0, removed: 0, context: 0 };
  const endFold = (): void => {
    const { added, removed, context } = folded;
    // No line of a file starts with a backslash in a diff, so content cannot pose as this note.
    if (added + removed + context > 0)
      printed.push(`\\ ${added} added, ${removed} removed and ${context} unchanged lines of encoded data`);
    folded = { added: 0, removed: 0, context: 0 };
  };
  // Brackets open inside the data, on each side apart: what was an image on one side may be code on the other.
  let depths = { old: 0, new: 0 };
  for (const { kind, raw, text } of linesOf(body)) {
    if (kind === "hunk") depths = { old: 0, new: 0 };
    const sides = SIDES_OF[kind];
    const isInside = sides.map((side) => {
      const before = depths[side];
      depths[side] = before > 0 ? depthAfter(text, before) : Number(OPENS_DATA.test(text));
      return before > 0 && depths[side] > 0;
    });
    if (kind !== "hunk" && kind !== "note" && (isInside.every(Boolean) || BASE64_LINE.test(text))) {
      folded[kind]++;
    } else {
      endFold();
      printed.push(raw);
    }
  }
  endFold();
  return printed.join("\n");
}

const SIDES_OF = { added: ["new"], removed: ["old"], context: ["old", "new"], hunk: [], note: [] } as const;

/** Zero as soon as the data's own bracket closes, whatever opens after it. */
function depthAfter(line: string, before: number): number {
  let [depth, isInString] = [before, false];
  for (let at = 0; at < line.length && depth > 0; at++) {
    const character = line[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "[" || character === "{")) depth++;
    else if (!isInString && (character === "]" || character === "}")) depth--;
  }
  return depth;
}
