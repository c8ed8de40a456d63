import { describeFinding } from "../../../domain/review/prompt.ts";
import { joinLines, plural } from "../../../domain/text.ts";
import type { Command, Completion } from "../../../engine/command.ts";
import { checksState } from "../../../forge/checks.ts";
import type { PullRequest, Standing } from "../../../forge/types.ts";
import { findCommit, listCommits } from "../../../git/revisions.ts";
import { rememberTarget } from "../../../steps/branch/target.ts";
import type { Context, Report } from "../../../steps/context.ts";
import { MERGE_EFFECT } from "../../../steps/journal/pull-request.ts";
import { checkedOutBranch, type FoundPull, findPullRequest } from "../../../steps/pull-request/find.ts";
import type { PushedBranch } from "../../../steps/pull-request/forge-access.ts";
import { findPushedTip, holdsReplaced } from "../../../steps/pull-request/local-branch.ts";
import {
  askStatus,
  mergeOutcome,
  mergeThroughGate,
  NotMergeable,
  reasonsAgainstMerge,
  retireOwnBranch,
} from "../../../steps/pull-request/merge.ts";
import { baseAfterParent } from "../../../steps/pull-request/target.ts";
import { awaitStanding, hasPendingCheck, waitDeadline } from "../../../steps/pull-request/wait.ts";
import type { mergePullRequest } from "./definition.ts";
import { keepAnswer, requireReview } from "./review.ts";
import type { MergeFields } from "./schema.ts";

export const command: Command<typeof mergePullRequest, MergeFields> = {
  blank: () => ({
    url: null,
    headSha: null,
    checks: null,
    merged: false,
    queued: false,
    reasons: [],
    reviewedBy: null,
    score: null,
    reviewDetails: [],
    branchDeleted: false,
    retargeted: [],
    dryRun: false,
  }),
  async run(ctx, flags, report) {
    report({ dryRun: ctx.isDryRun });
    const deadline = waitDeadline(flags);
    const found = await findPullRequest(ctx, flags.url);
    const { forge, ref } = found;
    await keepAnswer(ctx, found);
    let wasWaiting = false;
    const standing = await awaitStanding(ctx, forge, ref, deadline, (now) => {
      // A forge's verdict lags a moment behind the last check, so its objection gets a second look.
      const mayBeStale = wasWaiting && now.blockers.length > 0;
      wasWaiting = isWorthWaiting(now);
      return wasWaiting || mayBeStale;
    });
    const { pull } = standing;
    const checks = checksState(standing.checks);
    report({ url: pull.url, headSha: pull.headSha, checks });

    let outcome = mergeOutcome(standing);
    const isNews = !outcome || (await ctx.session.recover(MERGE_EFFECT, async () => outcome)) !== undefined;
    // "Merged already" would be the wrong news for commits that were made since.
    if (!isNews && outcome === "merged" && found.pull && found.repo?.head !== pull.headSha) {
      const reason = `it was merged without the later commits of ${found.repo?.branch}`;
      throw new NotMergeable(pull.url, [reason], `Run ${ctx.spell("sync")}, then open a new one: ${ctx.spell("ship")}`);
    }
    if (!outcome && ctx.session.recall(MERGE_EFFECT)) throw droppedByQueue(ctx, standing);
    if (!outcome) {
      await assertMergeable(ctx, found, standing, flags.url !== undefined);
      await requireReview(ctx, found, standing, report);
      if (ctx.isDryRun)
        return { status: "ok", summary: `Would merge ${pull.url} into ${pull.targetBranch}. Nothing was changed.` };
      outcome = await ctx.session.effect(MERGE_EFFECT, {
        act: () => mergeThroughGate(ctx, forge, standing, flags.method),
      });
    }
    if (outcome === "queued" && !(await leavesQueueMerged(ctx, found, deadline))) {
      report({ queued: true });
      const later = `Once it is, this deletes its branch: ${ctx.spell("pull-request", "merge", pull.url)}`;
      return { status: "ok", summary: `${pull.url} is in the merge queue, and is not merged yet. ${later}` };
    }
    report({ merged: true });
    const merged = isNews
      ? `Merged ${pull.url} into ${pull.targetBranch}${checks === "none" ? ". It had no checks" : ""}`
      : `${pull.url} was merged already`;
    return ctx.isDryRun ? { status: "ok", summary: `${merged}.` } : cleanUp(ctx, found, pull, merged, report);
  },
  text: ({ error, summary, reviewDetails, retargeted }) =>
    joinLines(
      !error && summary,
      ...retargeted.map((url) => `Retargeted ${url}`),
      ...reviewDetails.map(describeFinding),
    ),
};

/** Only if pending checks are all that stands against the merge. */
function isWorthWaiting(standing: Standing): boolean {
  const settled = { ...standing, checks: standing.checks.filter(({ state }) => state !== "pending"), blockers: [] };
  return hasPendingCheck(standing) && standing.queue !== "joined" && reasonsAgainstMerge(settled).length === 0;
}

async function assertMergeable(ctx: Context, found: FoundPull, standing: Standing, isNamed: boolean): Promise<void> {
  const { pull } = standing;
  const doubts = await findDoubts(ctx, found, pull);
  if (isNamed) for (const { reason } of doubts) ctx.warn(`Take care: ${reason}.`);
  const reasons = [...reasonsAgainstMerge(standing), ...(isNamed ? [] : doubts.map(({ reason }) => reason))];
  if (reasons.length === 0) return;
  const again = ["pull-request", "merge", ...(isNamed || doubts[0] ? [pull.url] : [])];
  const hint =
    doubts[0] && !isNamed
      ? `Run ${doubts[0].remedy} first, or name it to merge it as it is: ${ctx.spell(...again)}`
      : isWorthWaiting(standing)
        ? `Wait for the checks: ${ctx.spell(...again, "--wait")}`
        : askStatus(ctx, pull);
  throw new NotMergeable(pull.url, reasons, hint);
}

/** What the forge allows, but the user is unlikely to mean. Giving the pull request's URL makes each a warning. */
async function findDoubts(
  ctx: Context,
  found: FoundPull,
  pull: PullRequest,
): Promise<{ reason: string; remedy: string }[]> {
  if (pull.state !== "open") return [];
  const [source, base] = await Promise.all([checkedOutBranch(found, pull), baseAfterParent(ctx, found.forge, pull)]);
  const unpushed = source ? await countUnpushed(source, pull) : 0;
  const leftBehind = `${source?.repo.branch} has ${plural(unpushed, "commit")} that it lacks`;
  const isRewound = source && unpushed === 0 && (await holdsReplaced(source.repo, pull.headSha));
  const takenOff = `it still has commits that a rewrite took off ${source?.repo.branch}`;
  const deadEnd = `its target, ${pull.targetBranch}, has been merged into ${base} already`;
  return [
    ...(unpushed > 0 ? [{ reason: leftBehind, remedy: ctx.spell("push") }] : []),
    ...(isRewound ? [{ reason: takenOff, remedy: ctx.spell("push") }] : []),
    ...(base ? [{ reason: deadEnd, remedy: ctx.spell("pull-request", "update", "--target-branch", base) }] : []),
  ];
}

async function countUnpushed(source: PushedBranch, { headSha }: PullRequest): Promise<number> {
  const { repo } = source;
  const tip = (await findCommit(repo, headSha)) ?? (await findPushedTip(repo, source.destination));
  return repo.head && tip ? (await listCommits(repo, [repo.head], [tip])).length : 0;
}

async function leavesQueueMerged(
  ctx: Context,
  { forge, ref }: FoundPull,
  deadline: number | undefined,
): Promise<boolean> {
  if (deadline === undefined) return false;
  const standing = await awaitStanding(ctx, forge, ref, deadline, (now) => mergeOutcome(now) === "queued");
  const outcome = mergeOutcome(standing);
  if (outcome) return outcome === "merged";
  throw droppedByQueue(ctx, standing);
}

function droppedByQueue(ctx: Context, standing: Standing): NotMergeable {
  const reasons = ["the merge queue has dropped it", ...reasonsAgainstMerge(standing)];
  return new NotMergeable(standing.pull.url, reasons, askStatus(ctx, standing.pull));
}

async function cleanUp(
  ctx: Context,
  { forge, source }: FoundPull,
  pull: PullRequest,
  merged: string,
  report: Report<MergeFields>,
): Promise<Completion> {
  const { isDeleted, retargeted } = await retireOwnBranch(ctx, forge, pull);
  report({ branchDeleted: isDeleted, retargeted: retargeted.map(({ url }) => url) });
  for (const { branch } of retargeted) {
    if (source?.access.project === pull.project && branch && (await findCommit(source.repo, `refs/heads/${branch}`)))
      await rememberTarget(source.repo, branch, source.destination.remote, pull.targetBranch);
  }
  return { status: "ok", summary: `${merged}.${isDeleted ? ` ${pull.sourceBranch} is deleted on the forge.` : ""}` };
}
