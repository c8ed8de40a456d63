import type { Content } from "../../domain/pull-request/content.ts";
import type { Context } from "../context.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { CreationReport } from "./after-push.ts";
import { offerContent, soleSubject } from "./content.ts";
import { applyAttributes, openPullRequest } from "./open.ts";
import { findRoute, isOwnTarget, lookAhead, type Source } from "./route.ts";

// The part of `bridge` that loads only when there is a forge to reach.

export async function offerForSnapshot(ctx: Context, source: Source, snapshot: Snapshot): Promise<void> {
  const { head } = snapshot;
  // A forge that is down must not hold up the commit and the push.
  const { base, existing, targetBranch } = await lookAhead(ctx, source, head, true);
  if (!existing && !isOwnTarget(source, targetBranch))
    await offerContent(ctx, source, { targetBranch, base, head, snapshot });
}

/** Fills in `report`, and returns warnings. */
export async function openForSnapshot(
  ctx: Context,
  source: Source,
  snapshot: Snapshot,
  sha: string,
  report: CreationReport,
): Promise<string[]> {
  const forge = await source.reach.connect();
  const route = await findRoute(ctx, forge, source);
  const { targetBranch } = route;
  report.targetBranch = targetBranch;
  if (isOwnTarget(source, targetBranch)) return [`No pull request was opened: ${targetBranch} is the target branch.`];

  const opened = await openPullRequest(ctx, forge, route, async () => {
    const { head } = snapshot;
    const { base } = await lookAhead(ctx, source, head, true);
    const content = (await offerContent(ctx, source, { targetBranch, base, head, snapshot })) as Content;
    // This pauses only if the branch had a pull request, which was then merged or closed.
    ctx.turns.pauseIfWaiting();
    return { ...content, title: (await soleSubject(ctx, source.repo, base, sha)) ?? content.title, typedByUser: false };
  });
  Object.assign(report, {
    status: opened.status,
    title: opened.title,
    url: opened.url,
    targetBranch: opened.targetBranch,
  });
  return applyAttributes(ctx, forge, route, opened);
}
