import { accessSync, constants } from "node:fs";
import { Failure, messageOf } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { findTaggedCommit, moveHead } from "../../git/commit.ts";
import type { LoggedCommit } from "../../git/log.ts";
import { type Position, patchCommandUnderway, type Repository, readPosition } from "../../git/repository.ts";
import { writeDenied } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { type MadeCommit, madeSlot, type Series } from "../journal/commit.ts";

export const commitTag = (ctx: Context, series: Series): string =>
  `commit (scha ${ctx.session.id}.${series.snapshotNumber}.${series.step})`;

/** Every commit that this session has made in the repository. */
export function commitsMade(ctx: Context, repo: Repository): MadeCommit[] {
  return ctx.session.recall(madeSlot(repo)) ?? [];
}

/** The commit of the series' current step, if it has landed. */
export async function findOwnCommit(ctx: Context, repo: Repository, series: Series): Promise<LoggedCommit | undefined> {
  const found = await findTaggedCommit(repo, commitTag(ctx, series), series.parent);
  const parent = found?.parents[0] ?? null;
  if (!found) return undefined;
  // A hook may have written anything into the message, and it is about to be recorded and shown.
  if (parent === series.parent) return { ...found, message: await maskSecrets(found.message) };
  // Someone committed between our guard and git's start. Our tree would revert their work, so our commit goes.
  if ((await readPosition(repo)).head === found.sha)
    await moveHead(repo, found.sha, parent, "scha: take back a raced commit");
  throw moved("Another commit landed first.");
}

export function assertUnmoved(expected: Position, actual: Position): void {
  const name = ({ branch }: Position): string => branch ?? "a detached HEAD";
  if (actual.branch !== expected.branch) throw moved(`The branch changed from ${name(expected)} to ${name(actual)}.`);
  if (actual.head !== expected.head)
    throw moved(`${name(actual)} is no longer at the commit that the change was made on.`);
}

export function moved(cause: string): Failure {
  return new Failure(
    "REPOSITORY_MOVED",
    `${cause} The answers no longer apply.`,
    "Run the command again without the session.",
  );
}

export function assertWritable({ gitDir }: Repository): void {
  try {
    accessSync(gitDir, constants.W_OK);
  } catch (error) {
    throw writeDenied(messageOf(error));
  }
}

export function assertNoPatchUnderway(repo: Repository): void {
  const command = patchCommandUnderway(repo);
  if (!command) return;
  throw new Failure(
    "UNRESOLVED_CONFLICTS",
    `${command} is applying a patch, whose author and message another commit would lose.`,
    `Stage the resolution, then run: ${command} --continue`,
  );
}
