import { showPath } from "../../domain/diff/paths.ts";
import { Failure, runtimeError } from "../../domain/failure.ts";
import type { Review } from "../../domain/review/answer.ts";
import { passes } from "../../domain/review/findings.ts";
import { listSome } from "../../domain/text.ts";
import { isStatus } from "../../forge/error.ts";
import type { Forge, PullRequest } from "../../forge/types.ts";
import type { EffectSlot } from "../../session/slot.ts";
import type { Context, Report } from "../context.ts";
import { type ReviewActions, verdictEffect } from "../journal/pull-request.ts";
import { postComments } from "./comment.ts";
import { isSameChange } from "./fetch.ts";
import { type PullUnderReview, voidReview } from "./review.ts";

/** Acts on an answered review, and reports each action as it is done. Without a forge it only warns. */
export async function concludeReview(
  ctx: Context,
  forge: Forge | undefined,
  subject: PullUnderReview,
  review: Review,
  report: Report<ReviewActions>,
): Promise<void> {
  const { autoApprove, autoMerge, threshold } = ctx.config.pullRequestReview;
  const { pull } = subject;
  const obstacle = obstacleOf(subject);
  const wouldAct = (autoApprove || autoMerge) && passes(review, threshold);
  if (obstacle) ctx.warn(`${pull.url} ${obstacle}${wouldAct ? ", so it is not approved or merged" : ""}.`);
  if (!forge) return;

  await readUnmoved(ctx, forge, subject);
  if (ctx.isDryRun) return;
  await postComments(ctx, forge, subject, review, report);
  if (!wouldAct || obstacle) return;
  const approved = autoApprove && (await approve(ctx, forge, subject));
  report({ approved });
  if (autoMerge) report({ merged: await merge(ctx, forge, subject) });
  // GitHub and Gitea accept the approval of a commit that has just been replaced. The user must hear of that.
  else if (approved) await readUnmoved(ctx, forge, subject);
}

function obstacleOf({ unread, secretFindings }: PullUnderReview): string | undefined {
  if (secretFindings.length > 0) return "holds what looks like a credential";
  return unread.length > 0 ? `has changes that were not read (${listSome(unread.map(showPath))})` : undefined;
}

/** The guard before each effect. The review of a head that has been replaced is void. */
async function readUnmoved(ctx: Context, forge: Forge, subject: PullUnderReview): Promise<PullRequest> {
  const now = await forge.read(subject.pull);
  if (isSameChange(subject.pull, now)) return now;
  voidReview(ctx, subject);
  throw new Failure(
    "REPOSITORY_MOVED",
    `${now.url} has changed since it was read: it now merges ${now.headSha.slice(0, 12)} into ${now.targetBranch}. The review no longer applies.`,
    `Have it reviewed as it is now: ${ctx.spell("resume", ctx.session.folder())}`,
  );
}

/** True, or the reason why the effect does not apply. */
type Done = true | string;

async function settle(
  ctx: Context,
  slot: EffectSlot<Done>,
  hasHappened: () => Promise<boolean>,
  act: () => Promise<Done>,
): Promise<boolean> {
  const done = await ctx.session.effect(slot, { probe: async () => (await hasHappened()) || undefined, act });
  if (done !== true) ctx.warn(done);
  return done === true;
}

function approve(ctx: Context, forge: Forge, subject: PullUnderReview): Promise<boolean> {
  const { pull } = subject;
  return settle(
    ctx,
    verdictEffect(subject, "approve"),
    () => forge.hasApproved(pull),
    async () => {
      if (await forge.hasApproved(pull)) return true;
      const { state } = await readUnmoved(ctx, forge, subject);
      if (state !== "open") return `${pull.url} is ${state}, so it is not approved.`;
      ctx.progress(`Approving ${pull.url}`);
      try {
        await forge.approve(pull);
      } catch (error) {
        if (isStatus(error, 403, 422) && (await isOwn(forge, pull)))
          return `${pull.url} is your own, so it is not approved.`;
        if (isStatus(error, 409)) await readUnmoved(ctx, forge, subject);
        throw error;
      }
      return true;
    },
  );
}

function merge(ctx: Context, forge: Forge, subject: PullUnderReview): Promise<boolean> {
  const { pull } = subject;
  const isMerged = async (): Promise<boolean> => (await readUnmoved(ctx, forge, subject)).state === "merged";
  return settle(ctx, verdictEffect(subject, "merge"), isMerged, async () => {
    const { state, draft } = await readUnmoved(ctx, forge, subject);
    if (state !== "open" || draft)
      return `${pull.url} is ${state === "open" ? "a draft" : state}, so it is not merged now.`;
    ctx.progress(`Merging ${pull.url}`);
    await forge.merge(pull, await removesBranch(ctx, forge, pull)).catch(async (error: unknown) => {
      if (isStatus(error, 409)) await readUnmoved(ctx, forge, subject);
      throw error;
    });
    if (await isMerged()) return true;
    throw runtimeError(`The forge accepted the merge of ${pull.url}, but has not made it.`, "Resume to look again.");
  });
}

/** The setting is the user's wish for their own branches. It never deletes someone else's, or a trunk. */
async function removesBranch(ctx: Context, forge: Forge, pull: PullRequest): Promise<boolean> {
  const { removeSourceBranch, skipBranches } = ctx.config.pullRequestCreation;
  return removeSourceBranch && !pull.fromFork && !skipBranches.includes(pull.sourceBranch) && isOwn(forge, pull);
}

async function isOwn(forge: Forge, { author }: PullRequest): Promise<boolean> {
  return author === (await forge.account()).login;
}
