import { Failure } from "../../domain/failure.ts";
import { firstLine, joinLines } from "../../domain/text.ts";
import type { Command } from "../../engine/command.ts";
import { finishInterruptedMove } from "../../steps/move/finish-move.ts";
import { checkCommitsUndo } from "../../steps/undo/commits.ts";
import { loadUndoPoint } from "../../steps/undo/load-point.ts";
import { checkMoveUndo } from "../../steps/undo/moves.ts";
import type { undo } from "./definition.ts";
import type { UndoFields } from "./schema.ts";

export const command: Command<typeof undo, UndoFields> = {
  blank: () => ({ repositoryPath: null, undoneCommits: [], headSha: null }),
  async run(ctx, _flags, report) {
    const repo = await ctx.repository();
    report({ repositoryPath: repo.root, headSha: repo.head });
    if ((await finishInterruptedMove(ctx, repo))?.kind === "undo")
      return { status: "ok", summary: "Finished the undo." };
    const point = loadUndoPoint(repo);
    if (!point) {
      throw new Failure(
        "NO_CHANGES",
        "There is no run to undo here.",
        "Only the last run that committed, rewrote or synced can be undone, once.",
      );
    }
    const undoable = await ("move" in point ? checkMoveUndo(ctx, repo, point) : checkCommitsUndo(ctx, repo, point));
    const undoneCommits = undoable.commits.map(({ sha, message }) => ({ sha, message }));
    if (ctx.isDryRun) {
      report({ undoneCommits });
      return { status: "ready", summary: `Would take back ${undoable.subject}.` };
    }
    const { head, note } = await undoable.perform();
    report({ undoneCommits, headSha: head });
    return { status: "ok", summary: `Took back ${undoable.subject}. ${note}` };
  },
  text: ({ summary, error, undoneCommits }) =>
    error
      ? ""
      : joinLines(summary, ...undoneCommits.map(({ sha, message }) => `${sha.slice(0, 7)} ${firstLine(message)}`)),
};
