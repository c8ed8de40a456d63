import type { Entry, PathStates } from "../../domain/diff/entries.ts";
import { Failure, runtimeError } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { listGitPaths, shorten } from "../../domain/text.ts";
import type { FileUpdate } from "../../git/file-update.ts";
import { readIndexEntries } from "../../git/index-entries.ts";
import { waitForIndexLock } from "../../git/index-file.ts";
import type { Replacement } from "../../git/replacements.ts";
import { type Repository, readPosition } from "../../git/repository.ts";
import { gitFailure, superviseGit } from "../../git/run.ts";
import { assertUnmoved } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { type Moved, moveEffect, plannedMoveSlot } from "../journal/sync.ts";
import {
  finishInterruptedMove,
  followBranch,
  forgetMove,
  locateBranch,
  movedRef,
  noteMove,
  waitingRoom,
  withMoveLock,
} from "./finish-move.ts";
import type { Move, MoveKind } from "./move.ts";

interface MoveRequest extends Moved {
  kind: MoveKind;
  /** What the user's index must hold afterwards, at the paths that change. */
  index: PathStates;
  /** Only a sync changes files. */
  files?: Entry[];
  /** By default, `to` replaces `from`. */
  replacements?: Replacement[];
  sources?: string[];
  cutFrom?: Move["cutFrom"];
}

/** This session's move, if it has happened. */
export function recallMove(ctx: Context, repo: Repository): Promise<Moved | undefined> {
  return ctx.session.recover(moveEffect(repo), () => findMadeMove(ctx, repo));
}

async function findMadeMove(ctx: Context, repo: Repository): Promise<Moved | undefined> {
  const planned = ctx.session.recall(plannedMoveSlot(repo));
  await finishInterruptedMove(ctx, repo);
  return planned && (await locateBranch(repo, planned)) !== "unmoved" ? planned : undefined;
}

/** Moves the current branch once, if it is still at `from`, and brings the index and the files along. */
export async function moveBranch(ctx: Context, repo: Repository, request: MoveRequest): Promise<void> {
  const { kind, from, to, files = [], replacements = [{ from, to }], sources = [], cutFrom } = request;
  const { branch } = repo;
  await ctx.session.effect(moveEffect(repo), {
    probe: () => findMadeMove(ctx, repo),
    async act() {
      ctx.session.record(plannedMoveSlot(repo), { branch, from, to });
      const { states, marks } = await readIndexEntries(repo, [...request.index.keys()]);
      const index = [...request.index]
        .map(([gitPath, after]) => ({ gitPath, before: states.get(gitPath) as string, after }))
        .filter(({ before, after }) => before !== after);
      await performMove(ctx, repo, { kind, branch, from, to, index, marks, files, replacements, sources, cutFrom });
      return { from, to };
    },
  });
}

/** Until the branch moves, a failure leaves everything as it was. From then on, any later run can finish the rest. */
export function performMove(ctx: Context, repo: Repository, wanted: Move): Promise<void> {
  return withMoveLock(repo, async () => {
    let [move, update]: [Move, FileUpdate | undefined] = [wanted, undefined];
    try {
      if (wanted.files.length > 0) {
        update = await (await import("../../git/file-update.ts")).prepareFileUpdate(
          repo,
          wanted.files,
          waitingRoom(repo),
        );
        assertFilesFit(update, wanted.kind);
        move = { ...wanted, files: update.changes };
      }
      await waitForIndexLock(repo);
      await swapBranch(repo, move);
    } catch (error) {
      forgetMove(repo);
      throw error;
    }
    await followBranch(ctx, repo, move, update);
  });
}

export function assertFilesFit(
  { blocked, unwritable }: Pick<FileUpdate, "blocked" | "unwritable">,
  kind: Move["kind"],
): void {
  if (blocked.length > 0) throw wouldLoseWork(blocked, kind);
  if (unwritable.length === 0) return;
  throw runtimeError(
    `Cannot write ${listGitPaths(unwritable)}. Nothing has changed.`,
    "Get write access to those folders, then run this again.",
  );
}

export function wouldLoseWork(gitPaths: string[], kind: Move["kind"]): Failure {
  return new Failure(
    kind === "undo" ? "REPOSITORY_MOVED" : "UNRESOLVED_CONFLICTS",
    `The ${kind} would overwrite uncommitted work at ${listGitPaths(gitPaths)}. Nothing has changed.`,
    kind === "undo"
      ? "Move that work out of the way, then run this again."
      : "Commit that work, so that it can be resolved as a conflict, or move it out of the way. Then run this again.",
  );
}

async function swapBranch(repo: Repository, move: Move): Promise<void> {
  const guard = async (): Promise<void> =>
    assertUnmoved({ branch: move.branch, head: move.from }, await readPosition(repo));
  await guard();
  noteMove(repo, move);
  const args = ["update-ref", "--no-deref", "-m", `scha: ${move.kind}`, movedRef(move), move.to, move.from];
  const { code, stdout, stderr } = await superviseGit(repo, args, {});
  // git may have been stopped in a hook that runs after the move.
  const isRefused = /cannot lock ref|aborted by/.test(stderr);
  if (code === 0 || (!isRefused && (await locateBranch({ ...repo, signal: undefined }, move)) === "moved")) return;
  await guard();
  const output = shorten(await maskSecrets(`${stdout}${stderr}`.trim()), 4000);
  if (!/aborted by/.test(output)) throw gitFailure(args, output);
  throw new Failure(
    "COMMIT_REJECTED",
    `The reference-transaction hook refused to move the branch:\n${output}`,
    "Nothing has changed. Fix what the hook reports, then run this again.",
  );
}
