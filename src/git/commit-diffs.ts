import type { FileDiff } from "../domain/diff/parse.ts";
import { PATCH_CONFIG, PATCH_OPTIONS, parseStream } from "./diff.ts";
import { type Git, runGit, streamGit } from "./run.ts";

export const DIFF_EACH = ["diff-tree", "--stdin", "-r", "--root", "--ignore-submodules=none"];
export const RAW = ["--raw", "--no-renames", "--no-abbrev"];

/** What each commit changed, for `parseEntries`. None may be a merge. */
export async function readRawDiffs(git: Git, shas: string[]): Promise<string[]> {
  const args = [...DIFF_EACH, "--always", ...RAW];
  return (await runGit(git, args, { input: `${shas.join("\n")}\n` })).split(/^\w+\n/m).slice(1);
}

/** The diff of each commit in turn, all from one git process. Read each to its end before asking for the next. */
export async function* streamEachDiff(
  git: Git,
  shas: string[],
  raws: string[],
): AsyncGenerator<AsyncGenerator<FileDiff[]>> {
  const batches = streamCommitDiffs(git, shas, ["--ignore-submodules=none"]);
  let unread: FileDiff[] = [];
  // The patch does not mark where a commit ends, so its files are counted off against the raw diff. A rename stands
  // for two of those entries, and a change of kind is printed as two files.
  async function* filesOf(raw: string): AsyncGenerator<FileDiff[]> {
    for (let left = (raw.match(/^:| T(?=\t)/gm) ?? []).length; left > 0;) {
      while (unread.length === 0) {
        const { value, done } = await batches.next();
        if (done) throw new Error("git's patch lacks files that its raw diff lists.");
        unread = value;
      }
      let count = 0;
      while (left > 0 && count < unread.length) left -= unread[count++]?.status === "renamed" ? 2 : 1;
      yield unread.splice(0, count);
    }
  }
  try {
    for (const raw of raws) yield filesOf(raw);
  } finally {
    await batches.return(undefined);
  }
}

/** What each of the commits changed. By default a merge gives what it holds that no parent did. */
export function streamCommitDiffs(git: Git, shas: string[], options = ["--cc"]): AsyncGenerator<FileDiff[]> {
  const args = ["diff-tree", "--stdin", "-r", "--root", ...options, "--no-commit-id", ...PATCH_OPTIONS];
  return parseStream(streamGit(git, args, { config: PATCH_CONFIG, input: `${shas.join("\n")}\n` }));
}
