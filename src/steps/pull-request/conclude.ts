import { Failure } from "../../domain/failure.ts";
import { passes } from "../../domain/review/findings.ts";
import { listPaths } from "../../domain/text.ts";
import { isStatus } from "../../forge/error.ts";
import { poll } from "../../forge/shared/poll.ts";
import type { Forge, PullRequest, Standing } from "../../forge/types.ts";
import type { EffectSlot } from "../../session/slot.ts";
import type { Context, Report } from "../context.ts";
import { type ReviewActions, verdictEffect } from "../journal/pull-request.ts";
import { postComments } from "./comment.ts";
import { isOwn, mergeOutcome, mergeThroughGate, NotMergeable, retireOwnBranch } from "./merge.ts";
import { assertSameChange, type PullReview, type PullUnderReview } from "./review.ts";

/** A forge takes a moment to count the approval that has just been given. */
const LOOKS_AFTER_APPROVAL = 3;

/** Acts on an answered review, and reports each action as it is done. Without a forge it only warns. */
export async function concludeReview(
  ctx: Context,
  forge: Forge | undefined,
  subject: PullUnderReview,
  review: PullReview,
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
  const merged = autoMerge && (await merge(ctx, forge, subject));
  report({ merged });
  if (merged) await retireOwnBranch(ctx, forge, pull);
  // GitHub and Gitea accept the approval of a commit that has just been replaced. The user must hear of that.
  else if (approved) await readUnmoved(ctx, forge, subject);
}

function obstacleOf({ unread, secretFindings }: PullUnderReview): string | undefined {
  if (secretFindings.length > 0) return "holds what looks like a credential";
  return unread.length > 0 ? `has changes that were not read (${listPaths(unread)})` : undefined;
}

/** The guard before each effect. The review of a head that has been replaced is void. */
async function readUnmoved(ctx: Context, forge: Forge, subject: PullUnderReview): Promise<PullRequest> {
  const now = await forge.read(subject.pull);
  assertSameChange(ctx, subject, now);
  return now;
}

/** True, or the reason why the effect does not apply. */
type Done = true | string;

async function settle(
  ctx: Context,
  slot: EffectSlot<Done>,
  probe: () => Promise<Done | undefined>,
  act: () => Promise<Done>,
): Promise<boolean> {
  const done = await ctx.session.effect(slot, { probe, act });
  if (done !== true) ctx.warn(done);
  return done === true;
}

function approve(ctx: Context, forge: Forge, subject: PullUnderReview): Promise<boolean> {
  const { pull } = subject;
  return settle(
    ctx,
    verdictEffect(subject, "approve"),
    async () => (await forge.hasApproved(pull)) || undefined,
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

async function merge(ctx: Context, forge: Forge, subject: PullUnderReview): Promise<boolean> {
  const { pull } = subject;
  const look = async (): Promise<Standing> => {
    const standing = await forge.standing(pull);
    assertSameChange(ctx, subject, standing.pull);
    return standing;
  };
  const asDone = (outcome: "merged" | "queued"): Done =>
    outcome === "merged" || `${pull.url} has joined the merge queue, and is not merged yet.`;
  return settle(
    ctx,
    verdictEffect(subject, "merge"),
    async () => {
      const outcome = mergeOutcome(await look());
      return outcome && asDone(outcome);
    },
    async () =>
      mergeThroughGate(
        ctx,
        forge,
        await poll(look, ({ blockers }) => blockers.length === 0, LOOKS_AFTER_APPROVAL),
      ).then(asDone, async (error: unknown) => {
        if (error instanceof NotMergeable) return error.message;
        if (error instanceof Failure && error.code === "REPOSITORY_MOVED") await readUnmoved(ctx, forge, subject);
        throw error;
      }),
  );
}
