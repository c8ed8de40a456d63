import { accessSync, constants } from "node:fs";
import { Failure, messageOf } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { type CommitRefusal, commit } from "../../git/commit.ts";
import { waitForIndexLock } from "../../git/index-file.ts";
import type { LoggedCommit } from "../../git/log.ts";
import { type Repository, readPosition } from "../../git/repository.ts";
import { gitFailure, isWriteDenied, writeDenied } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { messageTurn, type Wording } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { awaitFix } from "../snapshot/work.ts";
import { assertUnmoved, commitKey, commitTag, findOwnCommit, type Series } from "./series.ts";

export interface CommitStep {
  series: Series;
  /** Null keeps git's own message. */
  message: string | null;
  /** Present when the agent wrote the message, and so may be asked to correct it. */
  wording: Wording | undefined;
  isLast: boolean;
  /** A private index that holds exactly what to commit. */
  prepareIndex(): Promise<Repository>;
}

/** `isUndisturbed` is unknown for a commit that was found after a crash. */
type Landed = LoggedCommit & { isUndisturbed?: boolean };

const SHOWN_OUTPUT_CHARS = 6000;
const FRESH_MS = 50;
/** Where no hook ran, the commit is at the top of the reflog or very near it. */
const RECENT_ENTRIES = 20;

class MessageRefused extends Error {}

export function assertWritable({ gitDir }: Repository): void {
  try {
    accessSync(gitDir, constants.W_OK);
  } catch (error) {
    throw writeDenied(messageOf(error));
  }
}

/** Makes one commit, once. When a commit-msg hook refuses the agent's message, asks for another. */
export async function commitOnce(ctx: Context, snapshot: Snapshot, step: CommitStep): Promise<Landed> {
  const { repo } = snapshot;
  const key = commitKey(repo, step.series);
  const refusalsKey = `${key}:refusals`;
  const refusals = ctx.session.recall<string[]>(refusalsKey) ?? [];
  const message = await reworded(ctx, snapshot, step, refusals);
  try {
    return await ctx.session.effect<Landed>(key, {
      probe: () => findOwnCommit(ctx, repo, step.series),
      act: () => attempt(ctx, snapshot, { ...step, message }),
    });
  } catch (error) {
    if (!(error instanceof MessageRefused)) throw error;
    ctx.session.record(refusalsKey, [...refusals, error.message]);
    return commitOnce(ctx, snapshot, step);
  }
}

async function reworded(
  ctx: Context,
  { key }: Snapshot,
  { message, wording, series }: CommitStep,
  refusals: string[],
): Promise<string | null> {
  let text = message;
  for (const [index, output] of refusals.entries()) {
    const turn = messageTurn(`${key}:reword-${series.step}-${index}`, wording as Wording, {
      author: "agent",
      text: text ?? "",
    });
    const reason = `The commit-msg hook refused the message ${JSON.stringify(text)}, saying: ${JSON.stringify(output)}`;
    text = await ctx.turns.ask({ ...turn, retry: { attempt: index + 2, reason } });
  }
  return text;
}

async function attempt(ctx: Context, snapshot: Snapshot, step: CommitStep): Promise<Landed> {
  const { repo, branch } = snapshot;
  const { series, message, isLast } = step;
  const guard = async (): Promise<void> => assertUnmoved({ branch, head: series.parent }, await readPosition(repo));
  await waitForIndexLock(repo);
  // A position that was read an instant ago is as good as a new one: a commit that slips in is caught afterwards.
  const isFresh = repo.head === series.parent && repo.branch === branch && Date.now() - repo.openedAt < FRESH_MS;
  const [index] = await Promise.all([step.prepareIndex(), isFresh || guard()]);

  const { refusal, isUndisturbed } = await commit(index, { message, tag: commitTag(ctx, series), isFollowed: !isLast });
  // Looked for after a failure too: git may have been stopped in a post-commit hook.
  const landed = await findOwnCommit(
    ctx,
    { ...repo, signal: undefined },
    series,
    isUndisturbed ? RECENT_ENTRIES : undefined,
  );
  if (landed) return { ...landed, isUndisturbed };
  await guard();
  throw await explain(ctx, snapshot, refusal ?? { output: "the new commit is not in the reflog" }, step);
}

async function explain(
  ctx: Context,
  snapshot: Snapshot,
  refusal: CommitRefusal,
  { wording }: CommitStep,
): Promise<Error> {
  const { hook } = refusal;
  const output = (await maskSecrets(refusal.output)).slice(-SHOWN_OUTPUT_CHARS);
  if (hook === "commit-msg" && wording) return new MessageRefused(output);
  if (!hook && !refusal.isSignerFailed && !/failed to (?:sign|write commit object)/.test(output)) {
    return isWriteDenied(output) ? writeDenied(output) : gitFailure(["commit"], output);
  }
  if (hook) awaitFix(ctx, snapshot);
  const resume = ctx.spell("resume", ctx.session.folder());
  return new Failure(
    "COMMIT_REJECTED",
    `${hook ? `The ${hook} hook refused the commit` : "The commit could not be signed"}:\n${output}`,
    hook
      ? `Fix what the hook reports, stage the fix, and run: ${resume}`
      : `Have the user unlock the signing key, then run: ${resume}`,
  );
}
