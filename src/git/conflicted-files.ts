import { isRegularFile, objectOf, type PathState } from "../domain/diff/entries.ts";
import { LIMITS } from "../domain/limits.ts";
import { type Piece, splitAtMarkers, type Versions } from "../domain/sync/markers.ts";
import { blobSizes, readBlobs } from "./objects.ts";
import { type Git, tryGit } from "./run.ts";

const MOST_CONFLICTS_COUNTED = 127;

/** The bytes of each state as latin1, if it is a text file of a size that can be shown. */
export async function readTexts(git: Git, states: PathState[]): Promise<Map<PathState, string>> {
  const files = [...new Set(states.filter(isRegularFile))];
  const sizes = await blobSizes(git, files.map(objectOf));
  const small = files.filter((state) => (sizes.get(objectOf(state)) as number) <= LIMITS.diffedFileBytes);
  const blobs = await readBlobs(git, small.map(objectOf));
  const texts = small.map((state): [PathState, string] => [
    state,
    blobs.get(objectOf(state))?.toString("latin1") ?? "",
  ]);
  return new Map(texts.filter(([, text]) => !text.includes("\0")));
}

/** A file that git left with markers, as settled text and conflicts. Undefined if a merge driver left none. */
export async function splitConflictedFile(
  git: Git,
  merged: string,
  labels: Omit<Versions, "base">,
  files: Versions,
): Promise<Piece[] | undefined> {
  const pieces = splitAtMarkers(merged, labels, files);
  if (pieces) return pieces.length > 1 ? pieces : undefined;
  // Some of the file's own lines look like markers, so it is merged again with longer ones.
  const longest = (merged.match(/^[=|]+/gm) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const names = [labels.ours, "base", labels.theirs].flatMap((label) => ["-L", label]);
  const paths = [files.ours, files.base, files.theirs].map((bytes) =>
    git.scratch.file("text", Buffer.from(bytes, "latin1")),
  );
  const args = ["merge-file", "-p", "-q", "--zdiff3", `--marker-size=${longest + 1}`, ...names, ...paths];
  const { code, stdout } = await tryGit(git, args);
  return code > MOST_CONFLICTS_COUNTED ? undefined : splitAtMarkers(stdout.toString("latin1"), labels, files);
}

/** The hunks between two texts, for a reader. */
export async function diffTexts(git: Git, before: string, after: string): Promise<string> {
  const paths = [before, after].map((text) => git.scratch.file("text", text));
  const args = ["diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "-U1", "--", ...paths];
  const patch = (await tryGit(git, args)).stdout.toString();
  return patch.includes("\n@@") ? patch.slice(patch.indexOf("\n@@") + 1).trimEnd() : "";
}
