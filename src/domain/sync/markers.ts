/** The three sides of a merge: trees, blobs, files or lines. Texts are bytes read as latin1, so any encoding survives. */
export interface Versions<T = string> {
  base: T;
  ours: T;
  theirs: T;
}

/** A merged file is a row of settled text and conflicting lines. */
export type Piece = string | Versions;

/**
 * Takes apart a file with git's diff3 markers, whose first and last carry the labels of the two sides. Returns
 * undefined where the file's own lines look like the markers between them, as a Markdown underline does.
 */
export function splitAtMarkers(merged: string, labels: Omit<Versions, "base">, files: Versions): Piece[] | undefined {
  const block = new RegExp(
    `(?<![^\\n])(<+) ${labels.ours}[^\\n]*\\n((?:[^\\n]*\\n)*?)>+ ${labels.theirs}[^\\n]*\\n`,
    "g",
  );
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: whole, 1: opening = "", 2: body = "", index } of merged.matchAll(block)) {
    const size = opening.length;
    const parts = body.split(new RegExp(`(?<![^\\n])(?:\\|{${size}} [^\\n]*|={${size}}\\r?)\\n`));
    if (parts.length !== 3) return undefined;
    const [ours = "", base = "", theirs = ""] = parts;
    pieces.push(merged.slice(done, index));
    done = index + whole.length;
    pieces.push(done < merged.length ? { base, ours, theirs } : withOwnEndings({ base, ours, theirs }, files));
  }
  return [...pieces, merged.slice(done)];
}

// git ends a side's last line before a marker, even where the file does not.
function withOwnEndings(lines: Versions, files: Versions): Versions {
  const restore = (side: keyof Versions): string => {
    if (files[side].endsWith("\n")) return lines[side];
    return lines[side].replace(files[side].endsWith("\r") ? /\n$/ : /\r?\n$/, "");
  };
  return { base: restore("base"), ours: restore("ours"), theirs: restore("theirs") };
}
