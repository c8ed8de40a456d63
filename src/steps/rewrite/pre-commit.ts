import { type PathStates, updatesBetween, updatesToReach } from "../../domain/diff/entries.ts";
import { Failure } from "../../domain/failure.ts";
import { listGitPaths } from "../../domain/text.ts";
import { readEntries, readRawDiff } from "../../git/diff.ts";
import { type Hooks, hookRefused } from "../../git/hooks.ts";
import { updateIndex, withIndexCopy, withScratchObjects } from "../../git/index-file.ts";
import type { PrivateIndex, Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../context.ts";

interface Rejection {
  failure: Failure;
  /** What the hook staged in place of the content that it was given. */
  restaged: PathStates;
}

/**
 * Runs pre-commit once, with only `taken` staged on top of `head`. The new content may be spread over many commits,
 * and nothing says which of them a hook's edit belongs to, so an edit stops the run as a refusal does.
 */
export async function runPreCommit(
  ctx: Context,
  repo: Repository,
  hooks: Hooks,
  head: string,
  taken: PathStates,
): Promise<Rejection | undefined> {
  if (taken.size === 0 || !hooks.has("pre-commit")) return undefined;
  const index = withIndexCopy(repo);
  await updateIndex(index, updatesToReach(await readEntries(index, { from: head }), taken));
  const before = await readStagedAndOnDisk(index, head);
  const output = await hooks.run("pre-commit", [], { repo: index });
  const after = await readStagedAndOnDisk(index, head);

  const restaged = updatesBetween(before.staged, after.staged);
  const changed = new Set([...restaged.keys(), ...updatesBetween(before.onDisk, after.onDisk).keys()]);
  if (output === undefined && changed.size === 0) return undefined;
  const resume = ctx.spellResume();
  const failure =
    output === undefined
      ? new Failure(
          "COMMIT_REJECTED",
          `The pre-commit hook changed ${listGitPaths([...changed])}, so no commit was made.`,
          `Check its changes, then go on from them: ${resume}`,
        )
      : hookRefused("pre-commit", output, `No commit was made. Fix what the hook reports, then run: ${resume}`);
  return { failure, restaged };
}

/** The raw diffs from `head` to the index and to its files on disk. */
async function readStagedAndOnDisk(index: PrivateIndex, head: string): Promise<{ staged: string; onDisk: string }> {
  const files = withIndexCopy(withScratchObjects(index));
  await runGit(files, ["add", "--update"]);
  const [staged, onDisk] = await Promise.all([readRawDiff(index, { from: head }), readRawDiff(files, { from: head })]);
  return { staged, onDisk };
}
