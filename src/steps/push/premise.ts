import { Failure } from "../../domain/failure.ts";
import { type Repository, readPosition } from "../../git/repository.ts";
import { isAncestor } from "../../git/revisions.ts";
import type { Context } from "../context.ts";
import { workAtRefusalSlot } from "../journal/push.ts";
import { stagePrivately } from "../snapshot/staging.ts";

/** A commit that was amended, rebased or undone is abandoned, and must not leave. `isRetry`: a push of it has failed. */
export async function assertStillWanted(
  ctx: Context,
  repo: Repository,
  branch: string,
  sha: string,
  isRetry: boolean,
): Promise<void> {
  const refuse = (cause: string): Failure =>
    new Failure(
      "REPOSITORY_MOVED",
      `${cause} Nothing was pushed.`,
      `To push the branch's commits as they are now, run ${ctx.spell("push")}. To include uncommitted work: ${ctx.spell("ship")}`,
    );
  const now = await readPosition(repo);
  const commit = sha.slice(0, 7);
  if (now.branch !== branch) throw refuse(`The branch changed from ${branch} to ${now.branch ?? "a detached HEAD"}.`);
  if (now.head !== sha && !(now.head && (await isAncestor(repo, sha, now.head))))
    throw refuse(`The commit ${commit} is no longer on ${branch}.`);
  if (isRetry && (await hasPrePushHook(repo)) && (now.head !== sha || (await isEditedSince(ctx, repo, sha)))) {
    throw refuse(
      `Files have changed since the push failed, so the pre-push hook would test other code than that of ${commit}.`,
    );
  }
  if (now.head !== sha)
    ctx.warn(`The commits on ${branch} after ${commit} are not part of this run, and were not pushed.`);
}

/** Lets a resume tell a fix that was never committed from edits that were there all along. */
export async function noteFailedPush(ctx: Context, repo: Repository, sha: string): Promise<void> {
  if (await hasPrePushHook(repo)) ctx.session.record(workAtRefusalSlot(repo), await readUncommitted(repo, sha));
}

async function isEditedSince(ctx: Context, repo: Repository, sha: string): Promise<boolean> {
  const raw = await readUncommitted(repo, sha);
  return raw !== "" && raw !== (ctx.session.recall(workAtRefusalSlot(repo)) ?? raw);
}

async function readUncommitted(repo: Repository, sha: string): Promise<string> {
  return (await stagePrivately(repo, sha, undefined, false)).raw;
}

async function hasPrePushHook(repo: Repository): Promise<boolean> {
  return (await (await import("../../git/hooks.ts")).loadHooks(repo)).has("pre-push");
}
