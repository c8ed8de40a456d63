import { SUMMARY_MARKER } from "../../domain/pull-request/comments.ts";
import { parseInlineFinding, parseSummary } from "../../domain/pull-request/earlier-review.ts";
import { describeRemark } from "../../domain/pull-request/feedback.ts";
import type { Finding } from "../../domain/review/answer.ts";
import { describeFinding } from "../../domain/review/prompt.ts";
import { firstLine, joinLines, shorten } from "../../domain/text.ts";
import type { Forge, PullRequestRef } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import type { EarlierReview, FetchedPull } from "../journal/pull-request.ts";
import { maskRemarks } from "./feedback.ts";
import { fetchPullRequest, toFetchedPull } from "./fetch.ts";

const RECALLED_CHARS = 100;

/** The pull request with, if this account has reviewed an ancestor of its head, what has changed since. */
export async function fetchForReview(ctx: Context, forge: Forge, ref: PullRequestRef): Promise<FetchedPull> {
  const [fetched, comments] = await Promise.all([fetchPullRequest(ctx, forge, ref), forge.myComments(ref)]);
  const summary = comments.findLast(({ body }) => body.startsWith(SUMMARY_MARKER));
  const earlier = summary && (await findEarlierReview(ctx, forge, fetched, summary.body));
  ctx.debug(`${fetched.pull.url} is reviewed ${earlier ? `since ${earlier.headSha}` : "whole"}`);
  return { ...fetched, earlier };
}

async function findEarlierReview(
  ctx: Context,
  forge: Forge,
  { pull, files, withheld }: FetchedPull,
  summary: string,
): Promise<EarlierReview | undefined> {
  const posted = parseSummary(await ctx.mask(summary));
  // Another target brings other commits into the diff, which nobody has read.
  const isSameTarget = (posted?.targetBranch ?? pull.targetBranch) === pull.targetBranch;
  if (!posted || posted.headSha === pull.headSha || !isSameTarget) return undefined;
  const [diff, { threads, summaries }] = await Promise.all([
    forge.diffSince(pull, posted.headSha),
    forge.feedback(pull),
  ]);
  if (!diff || diff.truncated || diff.withheld.some((path) => !withheld.includes(path))) return undefined;

  const findings = [...posted.findings];
  const replies: string[] = [];
  for (const { path, line, isResolved, comments } of threads) {
    const [first, ...answers] = comments;
    const inline = first?.isMine ? parseInlineFinding(await ctx.mask(first.body)) : undefined;
    if (!inline) continue;
    const finding: Finding = { ...inline, filePath: path ?? undefined, lineNumber: line ?? undefined };
    const listed = findings.find(({ filePath, message }) => filePath === path && inline.message.startsWith(message));
    if (!listed && !isResolved) findings.push(finding);
    if (answers.length === 0 || (!listed && isResolved)) continue;
    const about = describeFinding({ ...finding, message: shorten(firstLine(inline.message), RECALLED_CHARS) });
    replies.push(joinLines(`On ${about}`, ...(await maskRemarks(ctx, answers)).map(describeRemark)));
  }
  const ownIndex = summaries.findLastIndex(({ isMine, body }) => isMine && body.startsWith(SUMMARY_MARKER));
  const byAuthor = summaries.slice(ownIndex + 1).filter(({ role, isMine }) => role === "author" && !isMine);
  if (byAuthor.length > 0)
    replies.push(joinLines("On the review", ...(await maskRemarks(ctx, byAuthor.slice(-3))).map(describeRemark)));

  // A merge from the target brings in files that are not this pull request's. One that was put back still counts.
  const paths = new Set([
    ...files.flatMap(({ path, oldPath }) => [path, oldPath]),
    ...findings.map(({ filePath }) => filePath),
  ]);
  const changed = (await toFetchedPull(ctx, pull, diff)).files.filter(
    ({ path, oldPath }) => paths.has(path) || paths.has(oldPath),
  );
  return { headSha: posted.headSha, files: changed, findings, replies: replies.join("\n") };
}
