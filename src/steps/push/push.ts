import { messageOf, runtimeError } from "../../domain/failure.ts";
import { blobSizes } from "../../git/objects.ts";
import { type Destination, fetchObjects, push, remoteMoved, trackDestination } from "../../git/push.ts";
import { upstreamOf } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { isAncestor } from "../../git/revisions.ts";
import { cutFromNote, rememberCutFrom } from "../branch/target.ts";
import { isSharedBranch } from "../branch/trunk.ts";
import type { Context } from "../context.ts";
import { type Outgoing, pushEffect } from "../journal/push.ts";
import { markPushed } from "../undo/undo-point.ts";
import { isPushChosen, type PushPlan } from "./destination.ts";
import { findOutgoing, scanOutgoing } from "./outgoing.ts";
import { assertCleanBranchName } from "./outgoing-secrets.ts";
import { assertStillWanted, noteFailedPush } from "./premise.ts";
import { type PushRoute, routeFor } from "./route.ts";

export interface PushRequest {
  branch: string | null;
  sha: string;
  route?: PushRoute;
  /** Whether remote commits may be replaced: where our own rewrite replaced them, or also as the user has asked. */
  force?: "own-rewrites" | "requested";
  /** The last check, made only when the push is really about to happen. It may pause. */
  gate?(plan: PushPlan, outgoing: Outgoing): Promise<void>;
}

/** Pushes `sha` once. Returns where it went, or null, with a warning, when the rules say not to push. */
export async function pushCommit(ctx: Context, repo: Repository, request: PushRequest): Promise<Destination | null> {
  const { branch, sha, route = routeFor(ctx, repo, branch) } = request;
  const pushed = ctx.session.recall(pushEffect(repo, sha));
  if (pushed) return pushed;

  const plan = await route.finalPlan();
  const { destination, skipReason, settings } = plan;
  if (branch && !destination && isPushChosen(ctx))
    throw runtimeError(`Cannot push: ${skipReason}.`, "Add the remote, then resume.");
  if (!branch || !destination || skipReason) {
    ctx.warn(`Not pushed: ${skipReason}.`);
    return null;
  }

  const refs = await route.refs();
  const remoteTip = destination.ref ? undefined : refs.tips.get(destination.branch);
  let isRetry = false;
  const hasArrived = async (): Promise<Destination | undefined> => {
    isRetry = true;
    const isUnknown =
      remoteTip && remoteTip !== sha && Number.isNaN((await blobSizes(repo, [remoteTip])).get(remoteTip));
    if (isUnknown) await fetchObjects(repo, refs.address, [destination.branch], ctx.config.git.pushTimeoutMs);
    return remoteTip && (await isAncestor(repo, sha, remoteTip)) ? destination : undefined;
  };
  if (!(await ctx.session.recover(pushEffect(repo, sha), hasArrived))) {
    await assertStillWanted(ctx, repo, branch, sha, isRetry);
    await assertCleanBranchName(ctx, destination.branch);
    const [outgoing, lease] = await Promise.all([
      findOutgoing(ctx, repo, destination, refs, [sha]),
      leaseFor(ctx, repo, request, plan, remoteTip),
    ]);
    await scanOutgoing(ctx, repo, outgoing);
    await request.gate?.(plan, outgoing);
    if (ctx.isDryRun) return destination;
    await ctx.session.effect(pushEffect(repo, sha), {
      async act() {
        ctx.progress(`Pushing to ${destination.remote}/${destination.branch}`);
        await push(
          repo,
          { sha, destination, settings, timeoutMs: ctx.config.git.pushTimeoutMs, lease },
          ctx.spell("sync"),
        ).catch(async (error: unknown) => {
          await noteFailedPush(ctx, repo, sha).catch(() => {});
          throw error;
        });
        return destination;
      },
    });
    if (lease) await (await import("../../git/replacements.ts")).spendReplacements(repo, sha).catch(() => {});
  }
  await notePush(ctx, repo, branch, sha, plan);
  return destination;
}

async function leaseFor(
  ctx: Context,
  repo: Repository,
  { branch, sha, force }: PushRequest,
  plan: PushPlan,
  remoteTip: string | undefined,
): Promise<string | undefined> {
  if (!remoteTip || remoteTip === sha || (await isAncestor(repo, remoteTip, sha))) return undefined;
  const destination = plan.destination as Destination;
  if (!force || isSharedBranch(ctx, destination.branch, plan.defaultBranch))
    throw remoteMoved(destination, ctx.spell("sync"));
  const { decideLease } = await import("./lease.ts");
  return decideLease(ctx, repo, {
    branch: branch as string,
    destination,
    sha,
    remoteTip,
    isForceAsked: force === "requested",
  });
}

/** Conveniences for `undo` and the user's next `git push`. The push has landed, so no failure here may hide that. */
async function notePush(
  ctx: Context,
  repo: Repository,
  branch: string,
  sha: string,
  { destination, settings }: PushPlan,
): Promise<void> {
  try {
    markPushed(repo, sha);
    const upstream = upstreamOf(branch, settings);
    if (
      !destination ||
      destination.ref ||
      (upstream && (upstream.remote !== destination.remote || upstream.branch === destination.branch))
    )
      return;
    if (upstream && !cutFromNote(branch, settings))
      await rememberCutFrom(repo, branch, upstream.remote, upstream.branch);
    await trackDestination(repo, branch, destination);
  } catch (error) {
    ctx.debug(`The push could not be noted: ${messageOf(error)}`);
  }
}
