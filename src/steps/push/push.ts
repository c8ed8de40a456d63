import { runtimeError } from "../../domain/failure.ts";
import { askRemote, type Destination, isAncestor, push, trackDestination } from "../../git/push.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { outgoingScanSlot, pushEffect } from "../journal/push.ts";
import { markPushed } from "../undo/undo-point.ts";
import type { PushPlan } from "./destination.ts";
import { isPushChosen, planPush } from "./destination.ts";
import { gateCommits } from "./outgoing-secrets.ts";

/** Scans the commits up to `tip` that the remote is not known to have. */
export async function gateOutgoing(ctx: Context, repo: Repository, plan: PushPlan, tip: string | null): Promise<void> {
  if (!tip || !plan.destination || plan.skipReason) return;
  const { remote } = plan.destination;
  const published = plan.settings.names.includes(remote) ? `--remotes=${remote}` : "--remotes";
  await ctx.session.read(outgoingScanSlot(repo, remote, tip), async () => {
    await gateCommits(ctx, repo, [tip, "--not", published]);
    return true as const;
  });
}

export interface PushRequest {
  branch: string | null;
  sha: string;
  /** The last checks, made only when the push is really about to happen. They may pause. */
  gate(plan: PushPlan): Promise<void>;
}

/** Pushes `sha` once. Returns where it went, or null, with a warning, when the rules say not to push. */
export async function pushCommit(
  ctx: Context,
  repo: Repository,
  { branch, sha, gate }: PushRequest,
): Promise<Destination | null> {
  const pushed = ctx.session.recall(pushEffect(repo, sha));
  if (pushed) return pushed;

  const { pushTimeoutMs } = ctx.config.git;
  let plan = await planPush(ctx, repo, branch);
  // A remote that was added by hand has no note of its default branch, which may not be called main.
  if (
    plan.destination &&
    !plan.skipReason &&
    !plan.defaultBranch &&
    (!isPushChosen(ctx) || plan.destination.branch !== branch)
  ) {
    plan = await planPush(ctx, repo, branch, {
      askedDefault: (await askRemote(repo, plan.destination, pushTimeoutMs)).defaultBranch,
    });
  }
  const { destination, skipReason, settings } = plan;
  if (branch && !destination && isPushChosen(ctx))
    throw runtimeError(`Cannot push: ${skipReason}.`, "Add the remote, then resume.");
  if (!branch || !destination || skipReason) {
    ctx.warn(`Not pushed: ${skipReason}.`);
    return null;
  }

  await gate(plan);
  await ctx.session.effect(pushEffect(repo, sha), {
    async probe() {
      const { tip } = await askRemote(repo, destination, pushTimeoutMs);
      return tip && (await isAncestor(repo, sha, tip)) ? destination : undefined;
    },
    async act() {
      ctx.progress(`Pushing to ${destination.remote}/${destination.branch}`);
      await push(repo, sha, destination, settings, pushTimeoutMs);
      return destination;
    },
  });
  markPushed(repo, sha);
  if (!settings.get(`branch.${branch}.merge`)) await trackDestination(repo, branch, destination);
  return destination;
}
