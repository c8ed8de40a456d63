import { once } from "../../domain/text.ts";
import { askRemote, type Destination, type RemoteRefs } from "../../git/push.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import type { Outgoing } from "../journal/push.ts";
import { type PushPlan, planPush } from "./destination.ts";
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
