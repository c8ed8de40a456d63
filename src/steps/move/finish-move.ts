import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gitPathsOf } from "../../domain/diff/entries.ts";
import { messageOf, runtimeError } from "../../domain/failure.ts";
import { listGitPaths } from "../../domain/text.ts";
import type { FileUpdate } from "../../git/file-update.ts";
import { readIndexEntries, writeIndexEntries } from "../../git/index-entries.ts";
import { updateReplacements } from "../../git/replacements.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit, isAncestor } from "../../git/revisions.ts";
import { tryGit, writeDenied } from "../../git/run.ts";
import { readNote, writeNote } from "../../system/files.ts";
import { waitForLock } from "../../system/lock.ts";
import { writeCutFromNote } from "../branch/target.ts";
import type { Context } from "../context.ts";
import { forgetUndoPoint, storeUndoPoint } from "../undo/undo-point.ts";
import type { Move } from "./move.ts";

const FORMAT = 1;
const LOCK_PATIENCE_MS = 10_000;

// A killed run may have printed no session to resume, so the move under way is noted in the repository itself.
const notePath = ({ gitDir }: Repository): string => join(gitDir, "smart-commit-move.json");

export function noteMove(repo: Repository, move: Move): void {
  writeNote(notePath(repo), FORMAT, { move });
}

export function forgetMove(repo: Repository): void {
  rmSync(notePath(repo), { force: true });
  rmSync(waitingRoom(repo), { recursive: true, force: true });
}

/** Where new files wait until the branch has moved. It is on the work tree's disk, as a rule. */
export const waitingRoom = ({ gitDir }: Repository): string => join(gitDir, "smart-commit-files");

/** One process at a time moves a work tree's branch, so a note that the holder finds is a dead run's. */
export async function withMoveLock<T>(repo: Repository, work: () => Promise<T>): Promise<T> {
  const release = await waitForLock(join(repo.gitDir, "smart-commit-lock"), LOCK_PATIENCE_MS).catch(
    (error: unknown) => {
      throw /^E(?:ACCES|ROFS|PERM)/.test(messageOf(error)) ? writeDenied(messageOf(error)) : error;
    },
  );
  if (!release) throw runtimeError("Another run is moving this branch.", "Let it finish, then run this again.");
  try {
    return await work();
  } finally {
    release();
  }
}

export const movedRef = ({ branch }: Pick<Move, "branch">): string => (branch ? `refs/heads/${branch}` : "HEAD");

/** Where the branch is now, and whether it has made the move at all. */
export async function locateBranch(
  repo: Repository,
  move: Pick<Move, "branch" | "from" | "to">,
): Promise<"unmoved" | "moved" | "moved-on"> {
  const tip = await findCommit(repo, movedRef(move));
  if (tip === move.to) return "moved";
  if (!tip || tip === move.from) return "unmoved";
  const holds = (sha: string): Promise<boolean> => isAncestor(repo, sha, tip);
  return (await holds(move.to)) && !(await holds(move.from)) ? "moved-on" : "unmoved";
}

/** Brings the index and the files after a branch that a killed run had moved. Otherwise it costs one look at the disk. */
export async function finishInterruptedMove(ctx: Context, repo: Repository): Promise<Move | undefined> {
  if (!existsSync(notePath(repo))) return undefined;
  if (ctx.isDryRun) {
    throw runtimeError(
      "An earlier run was cut short while it moved the branch, and a dry run cannot finish that.",
      "Run that command again without --dry-run.",
    );
  }
  return withMoveLock(repo, async () => {
    const move = readNote<{ move: Move }>(notePath(repo), FORMAT)?.move;
    const state = move && (await locateBranch(repo, move));
    if (move && state === "moved" && repo.branch === move.branch) {
      ctx.warn(`An earlier ${move.kind} was cut short, and has now been finished.`);
      await followBranch(ctx, repo, move);
      return move;
    }
    if (move && state !== "unmoved") {
      const gitPaths = gitPathsOf(move.index);
      if (gitPaths.length > 0)
        ctx.warn(
          `An earlier ${move.kind} was cut short, and the work has gone on since. Check ${listGitPaths(gitPaths)}.`,
        );
      rememberReplacements(repo, move);
    }
    forgetMove(repo);
    return undefined;
  });
}

/** Everything that comes after the branch's own move. Each part is safe to repeat, and none overwrites newer work. */
export async function followBranch(
  ctx: Context,
  interruptible: Repository,
  move: Move,
  ready?: FileUpdate,
): Promise<void> {
  // The branch has moved, so an interruption must not leave the index behind.
  const repo = { ...interruptible, signal: undefined };
  const left = [...(await followWithFiles(repo, move, ready)), ...(await followWithIndex(repo, move))];
  if (left.length > 0) {
    ctx.warn(
      `Changed during the ${move.kind}, and so left as they were: ${listGitPaths([...new Set(left)])}. Check them with git diff HEAD.`,
    );
  }
  // Files that are new on disk may lie outside a sparse checkout.
  if (move.files.length > 0 && existsSync(join(repo.gitDir, "info", "sparse-checkout")))
    await tryGit(repo, ["sparse-checkout", "reapply"]);
  rememberReplacements(repo, move);
  if (move.branch && move.cutFrom) await writeCutFromNote(repo, move.branch, move.cutFrom.after);
  if (move.kind === "undo") forgetUndoPoint(repo);
  else storeUndoPoint(repo, { tip: move.to, move });
  forgetMove(repo);
}

async function followWithFiles(repo: Repository, { files }: Move, ready: FileUpdate | undefined): Promise<string[]> {
  if (files.length === 0) return [];
  const update = ready?.isCurrent()
    ? ready
    : await (await import("../../git/file-update.ts")).prepareFileUpdate(repo, files, waitingRoom(repo));
  try {
    update.apply();
  } catch (error) {
    throw runtimeError(
      `The branch has moved, but its files could not all be updated: ${messageOf(error)}`,
      "Remove the cause, then run this again to finish.",
    );
  }
  return [...update.blocked, ...update.unwritable];
}

async function followWithIndex(repo: Repository, { index, marks }: Move): Promise<string[]> {
  const { states } = await readIndexEntries(repo, gitPathsOf(index));
  const left: string[] = [];
  for (const { gitPath, before, after } of index) {
    if ([before, after].includes(states.get(gitPath) as string)) states.set(gitPath, after);
    else if (states.delete(gitPath)) left.push(gitPath);
  }
  await writeIndexEntries(repo, { states, marks });
  return left;
}

function rememberReplacements(repo: Repository, { kind, replacements }: Move): void {
  updateReplacements(repo, kind === "undo" ? "remove" : "add", replacements);
}
