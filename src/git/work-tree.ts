import type { Stats } from "node:fs";
import { isAbsent, type PathStates } from "../domain/diff/entries.ts";
import { foldersAbove } from "../domain/diff/paths.ts";
import { pathBytes } from "../domain/sync/path-bytes.ts";
import { lstatIfPresent } from "../system/files.ts";
import { absentState, readIndexEntries } from "./index-entries.ts";
import { updateIndex, withIndexCopy } from "./index-file.ts";
import type { Repository } from "./repository.ts";
import { runGit } from "./run.ts";

/** Where a path lies under `root`. `name` is the path's bytes as latin1, and stays bytes unless it is UTF-8. */
export function placeOf(root: string, name: string): string | Buffer {
  const place = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
  const text = place.toString();
  return text.includes("\ufffd") ? place : text;
}

/** Looks at paths as git does: one that lies behind a link or a file is not there. It remembers what it has seen. */
export function statsReader(root: string): (name: string) => Stats | undefined {
  const seen = new Map<string, Stats | undefined>();
  const statsAt = (name: string): Stats | undefined => {
    if (seen.has(name)) return seen.get(name);
    const [folder] = foldersAbove(name);
    const stats = !folder || statsAt(folder)?.isDirectory() ? lstatIfPresent(placeOf(root, name)) : undefined;
    seen.set(name, stats);
    return stats;
  };
  return statsAt;
}

interface FileStates {
  /** What `git add` would stage at each path. A folder counts as absent. */
  states: PathStates;
  /** Tracked paths that a sparse checkout keeps off the disk. */
  offDisk: Set<string>;
}

/** Reads files whatever the index says to assume of them. Untracked content is hashed, but not stored. */
export async function readFileStates(repo: Repository, gitPaths: string[]): Promise<FileStates> {
  if (gitPaths.length === 0) return { states: new Map(), offDisk: new Set() };
  const statsAt = statsReader(repo.root);
  const index = withIndexCopy(repo);
  const { states: staged, marks } = await readIndexEntries(index, gitPaths);
  const isFile = (gitPath: string): boolean => statsAt(pathBytes(gitPath))?.isDirectory() === false;
  const files = gitPaths.filter(isFile);
  await updateIndex(index, new Map(marks.map(([gitPath]) => [gitPath, staged.get(gitPath) as string])));
  for (const isTracked of [true, false]) {
    const chosen = files.filter((gitPath) => isAbsent(staged.get(gitPath) as string) !== isTracked);
    if (chosen.length === 0) continue;
    await runGit(index, ["update-index", "--add", "--replace", ...(isTracked ? [] : ["--info-only"]), "--stdin"], {
      input: `${chosen.join("\n")}\n`,
      config: ["core.safecrlf=false"],
    });
  }
  const { states } = await readIndexEntries(index, files);
  return {
    states: new Map(gitPaths.map((gitPath) => [gitPath, states.get(gitPath) ?? absentState(repo)])),
    offDisk: new Set(marks.flatMap(([gitPath, mark]) => (mark === "skip-worktree" && !isFile(gitPath) ? gitPath : []))),
  };
}
