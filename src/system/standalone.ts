/** Where the standalone executable keeps its git, a gzipped tar archive. */
export interface EmbeddedArchive {
  path: string;
  /** Set when the archive is one stretch of a larger file. */
  range?: { start: number; length: number };
  sha256: string;
}

/** Defined only in the standalone executable, whose entry module sets it before the CLI loads. */
export function embeddedGit(): EmbeddedArchive | undefined {
  return (globalThis as { schaEmbeddedGit?: EmbeddedArchive }).schaEmbeddedGit;
}

/** The standalone executable has no files beside it, so its entry module offers its chunks' source maps, by name. */
export async function embeddedSourceMaps(): Promise<Record<string, string> | undefined> {
  return (globalThis as { schaSourceMaps?: () => Promise<Record<string, string>> }).schaSourceMaps?.();
}
