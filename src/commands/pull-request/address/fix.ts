import { Failure } from "../../../domain/failure.ts";
import { poll } from "../../../forge/shared/poll.ts";
import type { Forge, PullRequest } from "../../../forge/types.ts";
import { holdsChangeOf } from "../../../git/held-commits.ts";
import { isAncestor } from "../../../git/push.ts";
import { readStoredCommits } from "../../../git/write-commits.ts";
import { commitsMade } from "../../../steps/commit/series.ts";
import type { Context } from "../../../steps/context.ts";
import { ANSWERED_HEAD, IS_SHIPPING, type OfferedFeedback } from "../../../steps/journal/address.ts";
import { editsSince } from "../../../steps/pull-request/edits-since.ts";
import type { PushedBranch } from "../../../steps/pull-request/forge-access.ts";
import { findCommit } from "../../../steps/pull-request/local-branch.ts";
import { askRemoteTip } from "../../../steps/pull-request/route.ts";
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
  const settled = ctx.session.recall(ANSWERED_HEAD);
  const head = repo.head as string;
  const narrow = (raw: string): Promise<string> => editsSince(ctx, repo, uncommittedRaw, raw);
  if (!ctx.session.recall(IS_SHIPPING)) {
    if (settled) return settled;
    const edits = await narrow((await stagePrivately(repo, head, undefined, !ctx.isDryRun)).raw);
    if (edits === "" && (await isAncestor(repo, head, pull.headSha))) return ctx.session.record(ANSWERED_HEAD, head);
    ctx.session.record(IS_SHIPPING, true);
  } else if (await wasPushedByHand(job, pull)) return ctx.session.record(ANSWERED_HEAD, head);

  const { sha } = await shipChange(job, {
    take: { stage: "always", narrow },
    split: "off",
    pushes: true,
    force: "own-rewrites",
    toTrunk: false,
    opensPullRequest: false,
  }).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.code !== "REPOSITORY_MOVED" || commitsMade(ctx, repo).length === 0)
      throw error;
    const hint = `${error.hint} Once the fix is pushed, post the replies: ${ctx.spell("resume", ctx.session.folder())}`;
    throw new Failure(error.code, error.message, hint, error.fields);
  });
  return sha && ctx.session.record(ANSWERED_HEAD, sha);
}

/** After a refused push the user syncs and pushes, which gives our commits new ids. The replies are then still due. */
async function wasPushedByHand({ ctx, repo }: Job, pull: PullRequest): Promise<boolean> {
  const made = commitsMade(ctx, repo).map(({ sha }) => sha);
  const head = repo.head as string;
  if (made.length === 0 || made.at(-1) === head || !(await isAncestor(repo, head, pull.headSha))) return false;
  const commits = await readStoredCommits(repo, ["--no-walk", ...made]);
  const held = await Promise.all(
    commits.map(async (commit) => (await isAncestor(repo, commit.sha, head)) || holdsChangeOf(repo, head, commit)),
  );
  return held.every(Boolean);
}

/** The pull request, once it shows the fix. "Fixed" must not be posted on a branch that has lost it again. */
export async function awaitFix(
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
  const resume = ctx.spell("resume", ctx.session.folder());
  const isKnown = !tip || (await findCommit(repo, tip));
  throw new Failure(
    "REPOSITORY_MOVED",
    `${pull.url} ${isKnown ? "no longer holds the fix" : "has new commits, and may not hold the fix"}, so no more replies were posted.`,
    `Run ${ctx.spell("sync")} and ${ctx.spell("push")}, then post the replies: ${resume}`,
  );
}
