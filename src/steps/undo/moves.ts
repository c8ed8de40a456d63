import { type Entry, gitPathsOf } from "../../domain/diff/entries.ts";
import { planFileUpdate } from "../../git/file-update-plan.ts";
import { readIndexEntries } from "../../git/index-entries.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { assertNoOperation, assertOnlyCheckout } from "../move/guards.ts";
import type { Move } from "../move/move.ts";
import { assertFilesFit, performMove } from "../move/move-branch.ts";
import type { MoveUndoPoint } from "./undo-point.ts";
import { assertOnBranch, movedOn, readUnpushedCommits, stagedSince, type Undoable } from "./undoable.ts";

const reversed = (entries: Entry[]): Entry[] =>
  entries.map(({ gitPath, before, after }) => ({ gitPath, before: after, after: before }));

/** Undoing a rewrite, an amend or a sync is the same move in reverse. What was staged or edited since is kept. */
export async function checkMoveUndo(ctx: Context, repo: Repository, point: MoveUndoPoint): Promise<Undoable> {
  const { move } = point;
  assertNoOperation(repo);
  assertOnBranch(repo, move.branch);
  if (repo.head !== move.to) throw movedOn();
  await assertOnlyCheckout(repo);
  const commits = await readUnpushedCommits(repo, point, [move.from, ...move.sources]);

  const { states, marks } = await readIndexEntries(repo, gitPathsOf(move.index));
  const restaged = move.index.filter(
    ({ gitPath, before, after }) => ![before, after].includes(states.get(gitPath) as string),
  );
  if (restaged.length > 0) throw stagedSince(gitPathsOf(restaged));

  const back: Move = {
    ...move,
    kind: "undo",
    from: move.to,
    to: move.from,
    index: reversed(move.index),
    marks: [...move.marks, ...marks],
    files: reversed(move.files),
    cutFrom: move.cutFrom && { before: move.cutFrom.after, after: move.cutFrom.before },
  };
  if (ctx.isDryRun) assertFilesFit(await planFileUpdate(repo, back.files), "undo");
  return {
    commits,
    subject: `the ${move.kind}`,
    async perform() {
      await performMove(ctx, repo, back);
      const note =
        move.files.length > 0
          ? "The branch, the index and the files are as before it, with any edits made since."
          : "The branch and the index are as before it, and no file was changed.";
      return { head: move.from, note };
    },
  };
}
