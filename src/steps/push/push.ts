import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Failure, messageOf, runtimeError } from "../../domain/failure.ts";
import { once } from "../../domain/text.ts";
import { blobSizes } from "../../git/objects.ts";
import {
  askRemote,
  type Destination,
  fetchObjects,
  push,
  type RemoteRefs,
  remoteMoved,
  trackDestination,
} from "../../git/push.ts";
import { upstreamOf } from "../../git/remotes.ts";
import { type Repository, readPosition } from "../../git/repository.ts";
import { isAncestor } from "../../git/revisions.ts";
import { runGit } from "../../git/run.ts";
import { cutFromNote, rememberCutFrom } from "../branch/target.ts";
import { isSharedBranch } from "../branch/trunk.ts";
import type { Context } from "../context.ts";
import { type Outgoing, pushEffect } from "../journal/push.ts";
import { markPushed } from "../undo/undo-point.ts";
import { isPushChosen, type PushPlan, planPush } from "./destination.ts";
import { findOutgoing, outgoingAsLastFetched, scanOutgoing } from "./outgoing.ts";
import { assertCleanBranchName } from "./outgoing-secrets.ts";

/** A place to push to. It is planned without the network, and the remote is asked at most once in a run. */
export interface PushRoute {
  plan(): Promise<PushPlan>;
  refs(): Promise<RemoteRefs>;
  /** The plan once the remote has named its default branch, which one that was added by hand has no note of. */
  finalPlan(): Promise<PushPlan>;
}

export function routeFor(ctx: Context, repo: Repository, branch: string | null, toTrunk?: boolean): PushRoute {
  const plan = once(() => planPush(ctx, repo, branch, { toTrunk }));
  const refs = once(async () => {
    const { destination, settings } = await plan();
    return askRemote(repo, (destination as Destination).remote, settings, ctx.config.git.pushTimeoutMs);
  });
  const finalPlan = once(async () => {
    const first = await plan();
    if (!first.destination || first.skipReason) return first;
    const askedDefault = (await refs()).defaultBranch;
    const names = [branch, first.destination.branch];
    if (askedDefault === first.defaultBranch || !askedDefault) return first;
    return names.includes(askedDefault)
      ? planPush(ctx, repo, branch, { toTrunk, askedDefault })
      : { ...first, defaultBranch: askedDefault };
  });
  return { plan, refs, finalPlan };
}

/**
 * Scans what a push of `tips` would publish, before anything is shown. The remote is asked only if the clone knows of
 * such commits, and one that does not answer holds nothing up: the push itself looks again.
 */
export async function previewOutgoing(
  ctx: Context,
  repo: Repository,
  route: PushRoute,
  tips: string[],
): Promise<Outgoing | undefined> {
  const { destination, skipReason } = await route.plan();
  if (!destination || skipReason) return undefined;
  await assertCleanBranchName(ctx, destination.branch);
  if (tips.length === 0) return undefined;
  let outgoing = await outgoingAsLastFetched(repo, destination, tips);
  const refs = outgoing.commits.length > 0 ? await route.refs().catch(() => undefined) : undefined;
  if (refs && (await route.finalPlan()).skipReason) return undefined;
  if (refs) outgoing = await findOutgoing(ctx, repo, destination, refs, tips);
  await scanOutgoing(ctx, repo, outgoing);
  return outgoing;
}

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
    await assertStillOnBranch(ctx, repo, branch, sha, isRetry);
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
        );
        return destination;
      },
    });
  }
  await notePush(ctx, repo, branch, sha, plan);
  return destination;
}

/** A commit that was amended, rebased or undone is abandoned, and must not leave. */
async function assertStillOnBranch(
  ctx: Context,
  repo: Repository,
  branch: string,
  sha: string,
  isRetry: boolean,
): Promise<void> {
  const now = await readPosition(repo);
  if (now.branch === branch && now.head === sha) return;
  const refuse = (cause: string): Failure =>
    new Failure(
      "REPOSITORY_MOVED",
      `${cause} Nothing was pushed.`,
      `To publish the branch as it is now, run on it: ${ctx.spell("ship")}`,
    );
  if (now.branch !== branch) throw refuse(`The branch changed from ${branch} to ${now.branch ?? "a detached HEAD"}.`);
  if (!now.head || !(await isAncestor(repo, sha, now.head)))
    throw refuse(`The commit ${sha.slice(0, 7)} is no longer on ${branch}.`);
  const hook = (await runGit(repo, ["rev-parse", "--git-path", "hooks/pre-push"])).trimEnd();
  if (isRetry && existsSync(resolve(repo.root, hook))) {
    throw refuse(
      `${branch} has newer commits, so the pre-push hook would test other files than those of ${sha.slice(0, 7)}.`,
    );
  }
  ctx.warn(`The commits on ${branch} after ${sha.slice(0, 7)} are not part of this run, and were not pushed.`);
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
