import { gitPathsOf, parseEntries, statesAfter, updatesToReach } from "../../domain/diff/entries.ts";
import { plural } from "../../domain/text.ts";
import { moveHead } from "../../git/commit.ts";
import { readEntries, readRawDiff } from "../../git/diff.ts";
import { restoreIndex } from "../../git/index-entries.ts";
import { waitForIndexLock } from "../../git/index-file.ts";
import { type Repository, readOperation } from "../../git/repository.ts";
import { runGit, tryGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { type CommitUndoPoint, forgetUndoPoint } from "./undo-point.ts";
import { assertOnBranch, cannotUndo, movedOn, readUnpushedCommits, stagedSince, type Undoable } from "./undoable.ts";

export async function checkCommitsUndo(ctx: Context, repo: Repository, point: CommitUndoPoint): Promise<Undoable> {
  const { tip, parent } = point;
  assertOnBranch(repo, point.branch);
  if (![tip, parent].includes(repo.head) || readOperation(repo)?.mergeHeads) throw movedOn();
  const commits = await readUnpushedCommits(repo, point, parent ? [parent] : []);
  if (point.isMerge)
    throw cannotUndo("that run concluded a merge, cherry-pick or the like, whose state cannot be restored");
  const base = parent ?? repo.emptyTree;
  const rawBefore = point.rawBefore ?? (await readRawDiff(repo, { from: base, to: tip }));
  await assertNothingStagedSince(repo, tip, `${rawBefore}\n${point.rawCommitted ?? ""}`);

  return {
    commits,
    subject: plural(commits.length, "commit"),
    async perform() {
      // The branch moves first. If we stop before the index follows, the changes are staged and a second undo finishes.
      await waitForIndexLock(repo);
      if (repo.head === tip) await moveHead(repo, tip, parent, "scha: undo");
      const staged = await readEntries(repo, { from: base });
      await restoreIndex(repo, updatesToReach(staged, statesAfter(rawBefore)), point.intended);
      const place = await leaveNewBranch(ctx, repo, point);
      forgetUndoPoint(repo);
      return { head: parent, note: `${place}The index is as it was before that run, and no file was changed.` };
    },
  };
}

// What a refused commit or an exclusion left staged is the run's own, and not new.
async function assertNothingStagedSince(repo: Repository, tip: string, ownRaw: string): Promise<void> {
  const own = new Set(parseEntries(ownRaw).map(({ gitPath, after }) => `${after} ${gitPath}`));
  const added = (await readEntries(repo, { from: tip })).filter(
    ({ gitPath, after }) => !own.has(`${after} ${gitPath}`),
  );
  if (added.length > 0) throw repo.head === tip ? stagedSince(gitPathsOf(added)) : movedOn();
}

/** Goes back to where `--branch` started, if that takes no change of a file, and deletes the emptied branch. */
async function leaveNewBranch(ctx: Context, repo: Repository, point: CommitUndoPoint): Promise<string> {
  const { branch, parent, startedOn } = point;
  if (!branch || startedOn === undefined) return "";
  if (startedOn === null)
    await runGit(repo, ["update-ref", "--no-deref", "-m", "scha: undo", "HEAD", parent as string]);
  else {
    const ref = `refs/heads/${startedOn}`;
    const found = await runGit(repo, ["for-each-ref", "--format=%(objectname)%(worktreepath)", "--", ref]);
    if (found.trim() !== (parent ?? "")) {
      ctx.warn(`Still on ${branch}, because ${startedOn} has moved since or is checked out elsewhere.`);
      return "";
    }
    await runGit(repo, ["symbolic-ref", "-m", "scha: undo", "HEAD", ref]);
  }
  if (parent) await runGit(repo, ["update-ref", "-d", `refs/heads/${branch}`, parent]);
  await tryGit(repo, ["config", "--remove-section", `branch.${branch}`]);
  return `Deleted ${branch}, and went back to ${startedOn ?? "the detached HEAD"}. `;
}
