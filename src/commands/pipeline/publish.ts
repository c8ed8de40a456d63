import { showPath } from "../../domain/diff/paths.ts";
import { listSome } from "../../domain/text.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import type { Destination } from "../../git/push.ts";
import type { Position } from "../../git/repository.ts";
import { listUncommitted } from "../../git/stage.ts";
import { assertUnmoved, commitsMade } from "../../steps/commit/series.ts";
import type { CreationReport } from "../../steps/journal/pull-request.ts";
import { earlierCommitsSlot, type Outgoing, pushNoteSlot, startSlot } from "../../steps/journal/push.ts";
import { blockedRoundSlot } from "../../steps/journal/review.ts";
import { type PullRequestStage, preparePullRequest } from "../../steps/pull-request/prepare.ts";
import type { PushPlan } from "../../steps/push/destination.ts";
import { baseOf, listOutgoing, ownPart, revisionsOf } from "../../steps/push/outgoing.ts";
import { type PushRequest, pushCommit } from "../../steps/push/push.ts";
import { type PushRoute, previewOutgoing, routeFor } from "../../steps/push/route.ts";
import { listUnreviewedCommits, type NamedCommit } from "../../steps/receipts/commits.ts";
import { parentsOf, type Snapshot } from "../../steps/snapshot/snapshot.ts";
import { expectedBranch } from "../../steps/snapshot/work.ts";
import type { Job } from "./job.ts";
import { reviewBeforePush } from "./review.ts";

// The stages from commits to a pull request.

export interface PublishOptions {
  /** The branch that will be pushed, if it is not the current one. `UNNAMED_BRANCH` while its name is asked for. */
  newBranch?: string;
  toTrunk?: boolean;
  force?: PushRequest["force"];
  opensPullRequest: boolean;
  isDraft?: boolean;
}

export interface Publishing extends PublishOptions {
  route: PushRoute;
  pullRequest?: PullRequestStage;
}

/** git refuses this as a branch's name, so no setting can be about it. */
export const UNNAMED_BRANCH = "HEAD";

export async function planPublishing({ ctx, repo, report }: Job, options: PublishOptions): Promise<Publishing> {
  const { newBranch, toTrunk, opensPullRequest, isDraft } = options;
  const route = routeFor(ctx, repo, newBranch ?? repo.branch, toTrunk);
  if (!opensPullRequest || ctx.isDryRun) return { ...options, route };
  const reportCreation = (creation: CreationReport): void =>
    report({
      pullRequestCreation: { ...creation, enabled: true },
      ...(creation.status !== "skipped" && { phase: "pull-request" }),
    });
  const pullRequest = await preparePullRequest(ctx, repo, route.plan, reportCreation, {
    isNewBranch: newBranch !== undefined,
    isDraft,
  });
  return { ...options, route, pullRequest };
}

/** Scans the unpushed commits at `head`, and returns those that are to be reviewed with the change. */
export async function findEarlierCommits(
  { ctx, repo }: Job,
  publishing: Publishing | undefined,
  head: string | null,
  snapshot?: Snapshot,
): Promise<Outgoing | undefined> {
  if (!publishing) return undefined;
  const tips = snapshot ? parentsOf(snapshot) : head ? [head] : [];
  const earlier = await ctx.session.read(earlierCommitsSlot(repo, tips), async () => {
    const outgoing = await previewOutgoing(ctx, repo, publishing.route, tips);
    return outgoing && ctx.config.review.unpushed ? ownPart(ctx, repo, outgoing, await publishing.route.plan()) : null;
  });
  return earlier ?? undefined;
}

interface Commits {
  branch: string | null;
  sha: string;
  /** Where the branch was before this run's commits. */
  head: string | null;
  /** What this run has had reviewed already: the earlier commits, and its own as they were planned. */
  reviewed?: { commits: string[]; skipsNothing: boolean };
}

export interface Pushed {
  destination: Destination;
  /** False if the remote had all of it already. */
  addsCommits: boolean;
  /** False if each commit was on a remote already, so that none was reviewed. */
  hasOwnCommits: boolean;
  hasUnreviewed: boolean;
}

/** Pushes, once everything outgoing has a receipt. Null when the rules say not to push. */
export async function pushReviewed(job: Job, publishing: Publishing, commits: Commits): Promise<Pushed | null> {
  const { ctx, repo, report } = job;
  const { branch, sha } = commits;
  const route =
    publishing.newBranch === UNNAMED_BRANCH ? routeFor(ctx, repo, branch, publishing.toTrunk) : publishing.route;
  const gate = async (plan: PushPlan, outgoing: Outgoing): Promise<void> => {
    const destination = plan.destination as Destination;
    const own = await ownPart(ctx, repo, outgoing, plan);
    const unreviewed = await gateReview(job, own, commits);
    ctx.session.record(pushNoteSlot(repo, sha), {
      unreviewed,
      hasOwnCommits: own.commits.length > 0,
      addsCommits: (await route.refs()).tips.get(destination.branch) !== sha,
    });
    report({ phase: "push" });
  };
  report({ phase: "push" });
  const destination = await pushCommit(ctx, repo, { branch, sha, route, force: publishing.force, gate });
  if (!destination) {
    report({ phase: "commit" });
    return null;
  }
  const {
    unreviewed = [],
    addsCommits = true,
    hasOwnCommits = true,
  } = ctx.session.recall(pushNoteSlot(repo, sha)) ?? {};
  report({ didPush: addsCommits && !ctx.isDryRun, unreviewedCommits: unreviewed });
  return { destination, addsCommits, hasOwnCommits, hasUnreviewed: unreviewed.length > 0 };
}

/** Returns the commits that go out with no review, which takes `review.unpushed` to be off. */
async function gateReview(job: Job, outgoing: Outgoing, { head, sha, reviewed }: Commits): Promise<NamedCommit[]> {
  const { ctx, repo } = job;
  const needed =
    ctx.config.review.unpushed || !head ? outgoing : await listOutgoing(repo, [sha], [head, ...outgoing.boundaries]);
  const own = reviewed?.skipsNothing ? commitsMade(ctx, repo).flatMap((made) => (made.hookChange ? [] : made.sha)) : [];
  const done = new Set([...own, ...(reviewed?.skipsNothing ? reviewed.commits : [])]);
  if (needed.commits.some((commit) => !done.has(commit))) await reviewBeforePush(job, needed, !reviewed);
  if (needed.commits.length === outgoing.commits.length) return [];
  const earlier = { ...outgoing, tips: [head as string] };
  return listUnreviewedCommits(
    ctx,
    withScratchObjects(repo),
    (await baseOf(repo, earlier)).base,
    head as string,
    revisionsOf(earlier),
  );
}

export function describePush(
  { destination, addsCommits, hasOwnCommits, hasUnreviewed }: Pushed,
  didCommit: boolean,
): string {
  const place = `${destination.remote}/${destination.branch}`;
  if (!addsCommits) return `${place} has every commit already.`;
  if (!hasOwnCommits) return `Pushed to ${place}. Each of its commits was on a remote already.`;
  if (hasUnreviewed)
    return `${didCommit ? "Committed and pushed" : "Pushed"} to ${place}, with earlier commits that had no review.`;
  return `Reviewed${didCommit ? ", committed" : ""} and pushed to ${place}.`;
}

/** Where the branch was at the first call, or at the first after a block. Later commits are not this run's. */
export function startingPoint({ ctx, repo }: Job): Position {
  const now = { branch: repo.branch, head: repo.head };
  const first = ctx.session.recall(startSlot(repo));
  if (!first) return ctx.session.record(startSlot(repo), now);
  if (!ctx.session.recall(blockedRoundSlot(repo))) return first;
  assertUnmoved({ ...now, branch: expectedBranch(ctx, repo, first.branch) }, now);
  return ctx.session.record(startSlot(repo), { ...first, head: now.head });
}

/** For a run that takes no uncommitted work, which the user may believe to be part of it. */
export function nameUncommitted({ ctx, repo }: Job): void {
  const warn = (paths: string[]): void => {
    if (paths.length > 0)
      ctx.warn(
        `Uncommitted, and so not pushed: ${listSome(paths.map(showPath), 50)}. To include them: ${ctx.spell("ship")}`,
      );
  };
  ctx.meanwhile(listUncommitted(repo).then(warn));
}
