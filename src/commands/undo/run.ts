import { rmSync } from "node:fs";
import { parseEntries, statesOf, updatesToReach } from "../../domain/diff/entries.ts";
import { showPath, unquotePath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { firstLine, joinLines, listSome, plural } from "../../domain/text.ts";
import type { Command } from "../../engine/command.ts";
import { moveHead } from "../../git/commit.ts";
import { readRawDiff } from "../../git/diff.ts";
import { updateUserIndex, waitForIndexLock } from "../../git/index-file.ts";
import { readCommits } from "../../git/log.ts";
import { type Repository, readOperation } from "../../git/repository.ts";
import { loadUndoPoint, type UndoPoint, undoPointPath } from "../../steps/undo/undo-point.ts";
import type { undo } from "./definition.ts";
import type { UndoFields } from "./schema.ts";

export const command: Command<typeof undo, UndoFields> = {
  blank: () => ({ repositoryPath: null, undoneCommits: [], headSha: null }),
  async run(ctx, _flags, report) {
    const repo = await ctx.repository();
    report({ repositoryPath: repo.root, headSha: repo.head });
    const point = loadUndoPoint(repo);
    if (!point)
      throw new Failure(
        "NO_CHANGES",
        "There is no run to undo here.",
        "Only the last run that committed can be undone, once.",
      );
    const range = [point.tip, "--not", ...(point.parent ? [point.parent] : [])];
    const commits = await readCommits(repo, range);
    const base = point.parent ?? repo.emptyTree;
    const rawBefore = point.rawBefore ?? (await readRawDiff(repo, { from: base, to: point.tip }));
    await assertUndoable(
      repo,
      { ...point, rawBefore },
      (await readCommits(repo, [...range, "--remotes"])).length < commits.length,
    );

    report({ undoneCommits: commits.map(({ sha, message }) => ({ sha, message })) });
    const count = plural(commits.length, "commit");
    if (ctx.isDryRun) return { status: "ready", summary: `Would take back ${count}.` };

    // The branch moves first. If we stop before the index follows, the changes are staged and a second undo finishes.
    await waitForIndexLock(repo);
    if (repo.head === point.tip) await moveHead(repo, point.tip, point.parent, "scha: undo");
    report({ headSha: point.parent });
    const staged = parseEntries(await readRawDiff(repo, { from: base }));
    await updateUserIndex(repo, updatesToReach(staged, statesOf(parseEntries(rawBefore), "after")));
    rmSync(undoPointPath(repo));
    return {
      status: "ok",
      summary: `Took back ${count}. The index is as it was before that run, and no file was changed.`,
    };
  },
  text: ({ summary, error, undoneCommits }) =>
    error
      ? ""
      : joinLines(summary, ...undoneCommits.map(({ sha, message }) => `${sha.slice(0, 7)} ${firstLine(message)}`)),
};

async function assertUndoable(repo: Repository, point: UndoPoint, isPushed: boolean): Promise<void> {
  const refuse = (cause: string, hint = "Use git revert to take a commit back."): Failure =>
    new Failure("REPOSITORY_MOVED", `Cannot undo: ${cause}.`, hint);
  const hasMoved =
    repo.branch !== point.branch || ![point.tip, point.parent].includes(repo.head) || readOperation(repo)?.mergeHeads;
  if (hasMoved) throw refuse("the branch has moved on since that run");
  if (isPushed || point.isPushed) throw refuse("the commits have been pushed");
  if (point.isMerge) throw refuse("that run concluded a merge, whose state cannot be restored");

  // What a refused commit or an exclusion left staged is the run's own, and not new.
  const own = new Set(
    parseEntries(`${point.rawBefore}\n${point.rawCommitted ?? ""}`).map(({ gitPath, after }) => `${after} ${gitPath}`),
  );
  const added = parseEntries(await readRawDiff(repo, { from: point.tip })).filter(
    ({ gitPath, after }) => !own.has(`${after} ${gitPath}`),
  );
  if (added.length > 0) {
    const names = listSome(added.map(({ gitPath }) => showPath(unquotePath(gitPath))));
    throw refuse(`changes have been staged since that run (${names})`, "Commit or unstage them first.");
  }
}
