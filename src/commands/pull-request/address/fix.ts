import { configError, Failure } from "../../../domain/failure.ts";
import { poll } from "../../../forge/shared/poll.ts";
import type { Forge, PullRequest } from "../../../forge/types.ts";
import { holdsChangeOf } from "../../../git/held-commits.ts";
import type { Repository } from "../../../git/repository.ts";
import { findCommit, isAncestor } from "../../../git/revisions.ts";
import { readStoredCommits } from "../../../git/write-commits.ts";
import { commitsMade } from "../../../steps/commit/series.ts";
import type { Context } from "../../../steps/context.ts";
import { ANSWERED_HEAD, type OfferedFeedback, SHIPPING_FROM } from "../../../steps/journal/address.ts";
import { editedSince, editsSince } from "../../../steps/pull-request/edits-since.ts";
import type { PushedBranch } from "../../../steps/pull-request/forge-access.ts";
import { askRemoteTip } from "../../../steps/pull-request/route.ts";
import { planPush } from "../../../steps/push/destination.ts";
import { stagePrivately } from "../../../steps/snapshot/staging.ts";
import type { Job } from "../../pipeline/job.ts";
import { shipChange } from "../../pipeline/ship.ts";

/** Reviews, commits and pushes what has changed since the first call. Returns the pushed head, if the branch is pushed. */
export async function shipFix(
  job: Job,
  { uncommittedRaw }: OfferedFeedback,
  pull: PullRequest,
): Promise<string | undefined> {
  const { ctx, repo } = job;
  const head = repo.head as string;
  const [settled, shippingFrom] = [ctx.session.recall(ANSWERED_HEAD), ctx.session.recall(SHIPPING_FROM)];
  if (settled && !shippingFrom) return settled;
  const settle = (sha: string): string => (ctx.isDryRun ? sha : ctx.session.record(ANSWERED_HEAD, sha));
  const narrow = (raw: string): Promise<string> => editsSince(ctx, repo, uncommittedRaw, raw);
  const hasEdits = async (): Promise<boolean> =>
    (await narrow((await stagePrivately(repo, head, undefined, !ctx.isDryRun)).raw)) !== "";
  const made = commitsMade(ctx, repo).map(({ sha }) => sha);
  // There was nothing to fix, or the user has pushed the fix by other means, as after a refused push and a sync.
  const isPushedByUser = head !== shippingFrom && head !== made.at(-1) && (await isAncestor(repo, head, pull.headSha));
  if (isPushedByUser && (made.length > 0 ? await holdsAll(repo, head, made) : !(await hasEdits()))) return settle(head);
  const { skipReason } = await planPush(ctx, repo, repo.branch, { toTrunk: false });
  if (skipReason) {
    const byHand = `If the user wants that, run ${ctx.spell("ship", "--to-trunk")}`;
    throw configError(
      `The fix cannot be pushed: ${skipReason}.`,
      `${byHand}, then post the replies: ${ctx.spellResume()}`,
    );
  }
  if (!shippingFrom) ctx.session.record(SHIPPING_FROM, head);

  const { sha } = await shipChange(job, {
    take: { stage: "always", narrow },
    split: "off",
    pushes: true,
    force: "own-rewrites",
    toTrunk: false,
    opensPullRequest: false,
  }).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.code !== "REPOSITORY_MOVED") throw error;
    throw error.advising(`Once the fix is pushed, post the replies: ${ctx.spellResume()}`);
  });
  return sha && settle(sha);
}

/** True if files were edited since the first call, and none of it could be told from the work that lay there before. */
export async function isFixLeftOut({ ctx, repo }: Job, { uncommittedRaw }: OfferedFeedback): Promise<boolean> {
  if (uncommittedRaw === "" || ctx.session.recall(SHIPPING_FROM)) return false;
  const { raw } = await stagePrivately(repo, repo.head as string, undefined, false);
  return editedSince(uncommittedRaw, raw).length > 0;
}

/** Whether `head` has the commits, or their changes under other ids. */
async function holdsAll(repo: Repository, head: string, shas: string[]): Promise<boolean> {
  for (const commit of await readStoredCommits(repo, ["--no-walk", ...shas]))
    if (!(await isAncestor(repo, commit.sha, head)) && !(await holdsChangeOf(repo, head, commit))) return false;
  return true;
}

/** The pull request, once it shows the fix. "Fixed" must not be posted on a branch that has lost it again. */
export async function confirmFixIsPushed(
  ctx: Context,
  forge: Forge,
  source: PushedBranch,
  before: PullRequest,
  sha: string,
): Promise<PullRequest> {
  const { repo } = source;
  if (await isAncestor(repo, sha, before.headSha)) return before;
  // A forge takes a moment to notice a push.
  const pull = await poll(
    () => forge.read(before),
    ({ headSha }) => headSha !== before.headSha,
    6,
  );
  if (await isAncestor(repo, sha, pull.headSha)) return pull;
  const tip = await askRemoteTip(ctx, source);
  if (tip && (await isAncestor(repo, sha, tip))) return pull;
  const resume = ctx.spellResume();
  const isKnown = !tip || (await findCommit(repo, tip));
  throw new Failure(
    "REPOSITORY_MOVED",
    `${pull.url} ${isKnown ? "no longer holds the fix" : "has new commits, and may not hold the fix"}, so no more replies were posted.`,
    `Run ${ctx.spell("sync")} and ${ctx.spell("push")}, then post the replies: ${resume}`,
  );
}
