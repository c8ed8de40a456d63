import { unquotePath } from "../../../domain/diff/paths.ts";
import type { ReviewRules } from "../../../domain/review/prompt.ts";
import { listPaths } from "../../../domain/text.ts";
import type { PullRequest, Standing } from "../../../forge/types.ts";
import { readRawDiff } from "../../../git/diff.ts";
import { findCommit, firstMergeBase } from "../../../git/revisions.ts";
import type { Context, Report } from "../../../steps/context.ts";
import { fetchPullRequest } from "../../../steps/pull-request/fetch.ts";
import type { FoundPull } from "../../../steps/pull-request/find.ts";
import { NotMergeable } from "../../../steps/pull-request/merge.ts";
import {
  assertPullPasses,
  assertSameChange,
  loadForReview,
  loadPullRequestRules,
  offerPullReview,
  type PullReview,
  recallForReview,
} from "../../../steps/pull-request/review.ts";
import { findUnreviewed } from "../../../steps/receipts/unreviewed.ts";
import type { MergeFields } from "./schema.ts";

const NAME = "pull-request";

async function loadMergeRules(ctx: Context, { repo, source }: FoundPull): Promise<ReviewRules> {
  const rules = await loadPullRequestRules(ctx, repo?.root ?? ctx.cwd, source !== undefined);
  return { ...rules, threshold: Math.max(rules.threshold, ctx.config.review.threshold) };
}

/** Records a resume's answer before the forge is asked anything, so that a refusal does not lose it. */
export async function keepAnswer(ctx: Context, found: FoundPull): Promise<void> {
  const subject = recallForReview(ctx, NAME);
  if (!subject) return;
  await offerPullReview(ctx, subject, await loadMergeRules(ctx, found));
  ctx.turns.withdraw(subject.key);
}

/** Returns once this head has an approval of its own, receipts, or a passed review. It may pause for that. */
export async function requireReview(
  ctx: Context,
  found: FoundPull,
  standing: Standing,
  report: Report<MergeFields>,
): Promise<void> {
  const { pull, approvals } = standing;
  let unreviewed: string[] | undefined;
  // A review that has begun counts whatever happens meanwhile, or a late approval would hide its findings.
  if (!recallForReview(ctx, NAME)) {
    if (approvals.some(({ counts, sha, login }) => counts && sha === pull.headSha && login !== pull.author))
      return report({ reviewedBy: "approval" });
    unreviewed = await pathsWithoutReceipt(ctx, found, pull);
    if (unreviewed?.length === 0) return report({ reviewedBy: "receipts" });
  }
  const subject = await loadForReview(ctx, NAME, async () => {
    const fetched = await fetchPullRequest(ctx, found.forge, pull);
    const isUnreviewed = (path: string): boolean =>
      unreviewed?.includes(path) !== false || fetched.pull.headSha !== pull.headSha;
    const files = fetched.files.filter(({ path, oldPath }) => isUnreviewed(path) || isUnreviewed(oldPath));
    return { ...fetched, files, unread: fetched.unread.filter(isUnreviewed) };
  });
  assertSameChange(ctx, subject, pull);
  if (subject.secretFindings.length > 0) {
    report({ reviewDetails: subject.secretFindings });
    throw new NotMergeable(
      pull.url,
      ["it holds what looks like a credential"],
      "Revoke it, and take it out of the branch's history.",
    );
  }
  if (subject.withheld.some((path) => subject.unread.includes(path))) {
    const reason = `the forge does not show all of it (${listPaths(subject.withheld)})`;
    throw new NotMergeable(
      pull.url,
      [reason],
      `Have it approved, or check out its branch and run: ${ctx.spell("review")}`,
    );
  }
  const rules = await loadMergeRules(ctx, found);
  const review = (await offerPullReview(ctx, subject, rules)) as PullReview;
  ctx.turns.pauseIfWaiting();
  report({ reviewedBy: "review", score: review.score, reviewDetails: review.details });
  assertPullPasses(review, rules.threshold);
}

/** Undefined if this clone cannot tell, because it lacks the head or the target. */
async function pathsWithoutReceipt(
  ctx: Context,
  { repo, source }: FoundPull,
  pull: PullRequest,
): Promise<string[] | undefined> {
  if (!repo || !(await findCommit(repo, pull.headSha))) return undefined;
  const remote = pull.fromFork ? source?.access.upstreamRemote : source?.destination.remote;
  const base = await firstMergeBase(
    repo,
    pull.headSha,
    [pull.baseSha, `refs/remotes/${remote}/${pull.targetBranch}`].filter(Boolean),
  );
  if (!base) return undefined;
  const { entries } = await findUnreviewed(ctx, repo, await readRawDiff(repo, { from: base, to: pull.headSha }));
  return entries.map(({ gitPath }) => unquotePath(gitPath));
}
