import { checksState } from "../../forge/checks.ts";
import { ForgeError } from "../../forge/error.ts";
import type { CheckState, Feedback, PullRequest, Standing } from "../../forge/types.ts";
import { findCommit } from "../../git/revisions.ts";
import type { Context } from "../../steps/context.ts";
import { listAddressed } from "../../steps/pull-request/addressed.ts";
import { lastAnswerTime, needsAnswer } from "../../steps/pull-request/feedback.ts";
import { checkedOutBranch, type FoundPull, findBranchPull } from "../../steps/pull-request/find.ts";
import type { PushedBranch } from "../../steps/pull-request/forge-access.ts";
import { findPushedTip } from "../../steps/pull-request/local-branch.ts";
import { QUICK_LOOK } from "../../steps/pull-request/route.ts";
import { baseAfterParent } from "../../steps/pull-request/target.ts";
import { awaitStanding, hasPendingCheck } from "../../steps/pull-request/wait.ts";
import type { PullStatus } from "./schema.ts";

const MOST_STALE_LOOKS = 3;

/** Empty if the forge has no pull request of the branch. */
export interface ForgeStatus {
  pull?: PullRequest;
  status?: PullStatus;
  hasNewFeedback?: boolean;
  /** Where it belongs, if it is stacked on a branch that has been merged. */
  betterBase?: string;
  isCheckedOut?: boolean;
}

export async function readBranchStatus(
  ctx: Context,
  source: PushedBranch,
  deadline: number | undefined,
): Promise<ForgeStatus> {
  const forge = await source.access.connect(deadline === undefined ? QUICK_LOOK : {});
  const pull = await findBranchPull(ctx, forge, source);
  return pull ? readPullStatus(ctx, { forge, ref: pull, pull, repo: source.repo, source }, deadline) : {};
}

export async function readPullStatus(
  ctx: Context,
  found: FoundPull,
  deadline: number | undefined,
): Promise<ForgeStatus> {
  const { forge, ref } = found;
  const waited = awaitStanding(ctx, forge, ref, deadline, await waitsFor(found));
  // With no wait the feedback is read at the same time, which saves a round trip.
  const known = deadline === undefined && found.pull ? Promise.resolve(found.pull) : waited.then(({ pull }) => pull);
  const [standing, feedback, betterBase] = await Promise.all([
    waited,
    known.then((pull) => forge.feedback(pull).catch(doWithout)),
    known.then((pull) => baseAfterParent(ctx, forge, pull).catch(doWithout)),
  ]);
  const { pull } = standing;
  const source = await checkedOutBranch(found, pull);
  const addressed = source && standing.changesRequestedBy.length > 0 ? await listAddressed(source.repo) : [];
  return {
    pull,
    status: toStatus(standing),
    hasNewFeedback: feedback ? hasNewFeedback(standing, feedback, addressed) : standing.openThreads > 0,
    betterBase,
    isCheckedOut: source !== undefined,
  };
}

/** These reads only refine the suggested next command, so their failure is ignored. */
function doWithout(error: unknown): undefined {
  if (!(error instanceof ForgeError)) throw error;
}

/** Just after a push a forge can still show the previous head, whose checks are all done. That gets a few more looks. */
async function waitsFor({ source, pull }: FoundPull): Promise<(standing: Standing) => Promise<boolean>> {
  const tip = source && pull?.state === "open" ? await findPushedTip(source.repo, source.destination) : undefined;
  let looks = 0;
  return async (standing) => {
    const { headSha } = standing.pull;
    const isBehindPush =
      source && tip && tip !== headSha && looks++ < MOST_STALE_LOOKS && (await findCommit(source.repo, headSha));
    return hasPendingCheck(standing) || Boolean(isBehindPush);
  };
}

function toStatus({
  pull,
  checks,
  approvals,
  changesRequestedBy,
  openThreads,
  hasConflicts,
  blockers,
  queue,
}: Standing): PullStatus {
  const named = (wanted: CheckState): string[] => checks.flatMap(({ name, state }) => (state === wanted ? name : []));
  const { url, state, draft, targetBranch, headSha } = pull;
  return {
    url,
    state,
    draft,
    targetBranch,
    checks: checksState(checks),
    failedChecks: named("failing"),
    pendingChecks: named("pending"),
    approvedBy: approvals.flatMap(({ login, sha }) => ((sha ?? headSha) === headSha ? login : [])),
    changesRequestedBy,
    openThreads,
    hasConflicts,
    blockers,
    queued: queue === "joined",
  };
}

/** A thread that we have answered stays open until its reviewer is back, and so does a request for changes. */
function hasNewFeedback({ changesRequestedBy }: Standing, feedback: Feedback, addressed: string[]): boolean {
  const answeredAt = lastAnswerTime(feedback);
  return (
    feedback.threads.some(needsAnswer) ||
    feedback.summaries.some(
      ({ id, verdict, author, createdAt }) =>
        verdict === "changes-requested" &&
        changesRequestedBy.includes(author) &&
        Date.parse(createdAt) > answeredAt &&
        !addressed.includes(id),
    )
  );
}
