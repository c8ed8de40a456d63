import { isAbsent, modeOf, objectOf } from "../../domain/diff/entries.ts";
import { applyHunks } from "../../domain/split/apply-hunks.ts";
import type { FileVersion, PartialFile } from "../../domain/split/changes.ts";
import { readBlobs, writeBlobs } from "../../git/objects.ts";
import type { Git } from "../../git/run.ts";

/** Stores each file's content, with two git processes for all of them. */
export async function storePartialFiles(git: Git, files: PartialFile[]): Promise<FileVersion[]> {
  const states = files.flatMap(({ before, after }) => [before.state, after.state]);
  const blobs = await readBlobs(git, [...new Set(states.filter((state) => !isAbsent(state)).map(objectOf))]);
  const contentOf = ({ state }: FileVersion): Buffer => blobs.get(objectOf(state)) ?? Buffer.alloc(0);
  const ids = await writeBlobs(
    git,
    files.map(({ before, after, pieces }) => {
      const hunks = pieces.flatMap(({ part, hunk }) => part?.hunks ?? hunk ?? []);
      return applyHunks(contentOf(before), contentOf(after), hunks);
    }),
  );
  return files.map(({ before, after, pieces }, index) => {
    // A new file exists from its first line on, and a deleted one until its last line has gone.
    const { gitPath, state } = isAbsent(before.state) || pieces.some(({ part }) => part?.hasHeader) ? after : before;
    return { gitPath, state: `${modeOf(state)} ${ids[index]}` };
  });
}
