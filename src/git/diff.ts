import { StringDecoder } from "node:string_decoder";
import { type Entry, parseEntries } from "../domain/diff/entries.ts";
import { FILE_START, type FileDiff, parseDiff } from "../domain/diff/parse.ts";
import { unquotePath } from "../domain/diff/paths.ts";
import { LIMITS } from "../domain/limits.ts";
import { type Git, runGit, streamGit } from "./run.ts";

/** From a commit or tree to another, or to the index when `to` is absent. */
export interface Range {
  from: string;
  to?: string;
}

export const PATCH_OPTIONS = ["-p", "-M", "-U3", "--full-index", "--no-ext-diff", "--no-textconv", "--submodule=short"];
/** Over this size git calls a file binary without loading it. */
export const PATCH_CONFIG = [`core.bigFileThreshold=${LIMITS.diffedFileBytes}`];
const PATHSPEC_CHARS = 24_000;

export function diffArgs({ from, to }: Range, options: string[]): string[] {
  const verb = to ? ["diff-tree", "-r"] : ["diff-index", "--cached", "--ita-invisible-in-index"];
  return [...verb, "--ignore-submodules=none", ...options, from, ...(to ? [to] : []), "--"];
}

/** Every changed path with its modes and object ids, for `parseEntries`. */
export function readRawDiff(git: Git, range: Range): Promise<string> {
  return runGit(git, diffArgs(range, ["--raw", "--no-renames", "--no-abbrev"]));
}

export async function readEntries(git: Git, range: Range): Promise<Entry[]> {
  return parseEntries(await readRawDiff(git, range));
}

export function streamPatch(git: Git, range: Range, options: string[]): AsyncGenerator<Buffer> {
  return streamGit(git, diffArgs(range, [...PATCH_OPTIONS, ...options]), { config: PATCH_CONFIG });
}

export function streamDiff(git: Git, range: Range, options: string[] = []): AsyncGenerator<FileDiff[]> {
  return parseStream(streamPatch(git, range, options));
}

/** Diffs the given files as text, whatever their attributes or content say. */
export async function* streamDiffAsText(git: Git, range: Range, files: FileDiff[]): AsyncGenerator<FileDiff[]> {
  for (let next = 0; next < files.length;) {
    const paths = new Set<string>();
    for (let chars = 0; next < files.length && chars < PATHSPEC_CHARS; next++) {
      const { gitPath, oldGitPath } = files[next] as FileDiff;
      const [path, oldPath] = [unquotePath(gitPath), unquotePath(oldGitPath)];
      paths.add(`:(literal)${path}`).add(`:(literal)${oldPath}`);
      chars += path.length + oldPath.length + 24;
    }
    yield* parseStream(streamGit(git, [...diffArgs(range, [...PATCH_OPTIONS, "--text"]), ...paths]));
  }
}

/** Yields the files of a patch in batches, holding no more than the largest file's diff. */
export async function* parseStream(chunks: AsyncIterable<Buffer>): AsyncGenerator<FileDiff[]> {
  const decoder = new StringDecoder();
  let unfinished = "";
  for await (const chunk of chunks) {
    const text = decoder.write(chunk);
    const lastStart = text.lastIndexOf(FILE_START);
    if (lastStart >= 0) yield parseDiff(unfinished + text.slice(0, lastStart + 1));
    unfinished = lastStart >= 0 ? text.slice(lastStart + 1) : unfinished + text;
  }
  yield parseDiff(unfinished + decoder.end());
}
