import { Failure } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { type CommitRefusal, commit } from "../../git/commit.ts";
import { waitForIndexLock } from "../../git/index-file.ts";
import { commitFromReflogFile } from "../../git/ref-files.ts";
import { type PrivateIndex, readPosition, rebasedAuthor } from "../../git/repository.ts";
import { gitFailure, isWriteDenied, withEnv, writeDenied } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { commitEffect, type LandedCommit, refusalsSlot, type Series } from "../journal/commit.ts";
import { type MessageWriter, rewordAfterRefusals } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { awaitFix, fixWording } from "../snapshot/work.ts";
import { assertUnmoved, commitTag, findOwnCommit } from "./series.ts";

export interface CommitStep {
  series: Series;
  /** Null keeps git's own message. */
  message: string | null;
  /** Present when the agent wrote the message, and so may be asked to correct it. */
  writer: MessageWriter | undefined;
  isLast: boolean;
  /** Called once the branch is known to be where it should. */
  stage(): Promise<void>;
  /** A private index that holds exactly what to commit. */
  prepareIndex(): Promise<PrivateIndex>;
}

const SHOWN_OUTPUT_CHARS = 6000;

class MessageRefused extends Error {}

/** Makes one commit, once. When a commit-msg hook refuses the agent's message, asks for another. */
export async function commitOnce(ctx: Context, snapshot: Snapshot, step: CommitStep): Promise<LandedCommit> {
  const { repo } = snapshot;
  const refusals = ctx.session.recall(refusalsSlot(repo, step.series)) ?? [];
  const message = step.writer
    ? await rewordAfterRefusals(
        ctx,
        `${snapshot.key}:reword-${step.series.step}`,
        step.writer,
        step.message as string,
        refusals,
      )
    : step.message;
  try {
    return await ctx.session.effect(commitEffect(repo, step.series), {
      probe: () => findOwnCommit(ctx, repo, step.series),
      act: () => runGitCommit(ctx, snapshot, { ...step, message }),
    });
  } catch (error) {
    if (!(error instanceof MessageRefused)) throw error;
    ctx.session.record(refusalsSlot(repo, step.series), [...refusals, error.message]);
    return commitOnce(ctx, snapshot, step);
  }
}

async function runGitCommit(ctx: Context, snapshot: Snapshot, step: CommitStep): Promise<LandedCommit> {
  const { repo, branch } = snapshot;
  const { series, message, isLast } = step;
  const guard = async (): Promise<void> => assertUnmoved({ branch, head: series.parent }, await readPosition(repo));
  await waitForIndexLock(repo);
  const [index] = await Promise.all([step.prepareIndex(), guard()]);
  await step.stage();

  const author = snapshot.operation ? rebasedAuthor(repo) : {};
  const { refusal, isUndisturbed } = await commit(withEnv(index, author), {
    message,
    tag: commitTag(ctx, series),
    isFollowed: !isLast,
  });
  if (isUndisturbed && series.parent && message !== null && !snapshot.operation) {
    const sha = commitFromReflogFile(repo, commitTag(ctx, series), series.parent);
    if (sha) return { sha, parents: [series.parent], message: await maskSecrets(message.trimEnd()), isUndisturbed };
  }
  // Looked for after a failure too: git may have been stopped in a post-commit hook.
  const landed = await findOwnCommit(ctx, { ...repo, signal: undefined }, series);
  if (landed) return { ...landed, isUndisturbed };
  await guard();
  throw await explainRefusal(ctx, snapshot, refusal ?? { output: "the new commit is not in the reflog" }, step);
}

async function explainRefusal(
  ctx: Context,
  snapshot: Snapshot,
  refusal: CommitRefusal,
  { writer }: CommitStep,
): Promise<Error> {
  const { hook } = refusal;
  const output = (await maskSecrets(refusal.output)).slice(-SHOWN_OUTPUT_CHARS);
  if (hook === "commit-msg" && writer) return new MessageRefused(output);
  if (!hook && !refusal.isSignerFailed && !/failed to (?:sign|write commit object)/.test(output)) {
    return isWriteDenied(output) ? writeDenied(output) : gitFailure(["commit"], output);
  }
  if (hook) awaitFix(ctx, snapshot);
  const resume = ctx.spellResume();
  return new Failure(
    "COMMIT_REJECTED",
    `${hook ? `The ${hook} hook refused the commit` : "The commit could not be signed"}:\n${output}`,
    hook
      ? `${fixWording(ctx, snapshot.repo, "what the hook reports")}, and run: ${resume}`
      : `Have the user unlock the signing key, then run: ${resume}`,
  );
}
