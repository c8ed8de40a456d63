import { readFileSync } from "node:fs";
import { readPart } from "./files.ts";

/** Where the standalone executable keeps a file. */
export interface EmbeddedFile {
  path: string;
  /** Set when the file is one stretch of a larger one. */
  range?: { start: number; length: number };
}

/** The executable's git, a gzipped tar archive. */
export interface EmbeddedArchive extends EmbeddedFile {
  sha256: string;
}

/** Defined only in the standalone executable, whose entry module sets them before the CLI loads. */
const embedded = globalThis as { schaEmbeddedGit?: EmbeddedArchive; schaSourceMaps?: EmbeddedFile };

export function embeddedGit(): EmbeddedArchive | undefined {
  return embedded.schaEmbeddedGit;
}

/** The source map of each chunk, by the chunk's name. */
export function embeddedSourceMaps(): Record<string, string> | undefined {
  return embedded.schaSourceMaps && JSON.parse(readEmbedded(embedded.schaSourceMaps).toString());
}

export function readEmbedded({ path, range }: EmbeddedFile): Buffer {
  return range ? readPart(path, range.start, range.length) : readFileSync(path);
}
