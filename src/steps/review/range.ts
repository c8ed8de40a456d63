import { existsSync } from "node:fs";
import { join } from "node:path";
import { formatEntries, parseEntries, statesOf } from "../../domain/diff/entries.ts";
import { configError, Failure } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { shorten } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit, firstMergeBase, isAncestor } from "../../git/revisions.ts";
import { findTarget } from "../branch/target.ts";
import { assertUnmoved } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { blockedRoundSlot, type ReviewedRange, rangeSlot } from "../journal/review.ts";
import { selectPaths } from "../snapshot/selection.ts";
import { type PathTest, stagePrivately, withoutExcluded } from "../snapshot/staging.ts";
import { entriesSince } from "./fix.ts";
import type { Round } from "./sections.ts";

const RANGE = /^(.*?)(\.{2,3})(.*)$/s;

/** The commits to review: those that `typed` names, or the branch since it left its target. */
async function resolveRange(
  ctx: Context,
  repo: Repository,
  typed: string | undefined,
): Promise<{ base: string; tip: string }> {
  if (typed === undefined) {
    const target = repo.head ? await findTarget(ctx, repo) : undefined;
    if (target && target.forkPoint !== repo.head)
      return { base: target.forkPoint ?? repo.emptyTree, tip: repo.head as string };
    throw new Failure(
      "NO_CHANGES",
      `Nothing is uncommitted, and ${target ? `the branch has no commit that ${target.name} lacks` : "the branch's target is not known"}.`,
      "Make a change, or name the commits to review, as in HEAD~3..HEAD.",
    );
  }
  const [, from, dots, to] = RANGE.exec(typed) ?? [];
  const tip = await commitNamed(repo, dots ? to || "HEAD" : typed);
  if (!dots) return { base: (await readCommits(repo, ["-n1", tip]))[0]?.parents[0] ?? repo.emptyTree, tip };
  // Both spellings mean the commits that the right side adds. Other work on the left would read as deleted.
  return { base: (await firstMergeBase(repo, tip, [await commitNamed(repo, from || "HEAD")])) ?? repo.emptyTree, tip };
}

async function commitNamed(repo: Repository, name: string): Promise<string> {
  const sha = name !== "" && !/^[-^]|\0/.test(name) && (await findCommit(repo, name));
  if (sha && /^\w+$/.test(sha)) return sha;
  const hint = existsSync(join(repo.root, name)) && name ? "Paths go after --." : "Give A..B, A...B or one commit.";
  throw configError(`${JSON.stringify(shorten(name, 100))} names no commit.`, hint);
}

/** The round for a range. After a block it takes in the fix, committed or not. */
export async function rangeRound(
  ctx: Context,
  repo: Repository,
  typed: string | undefined,
  paths: string[],
): Promise<Round> {
  const { isExcluded } = await selectPaths(ctx, repo, paths, []);
  const request = { ctx, repo, typed, isExcluded };
  let range = await ctx.session.read(rangeSlot(repo), async () => ({ ...(await readRange(request)), round: 1 }));
  const keyOf = (): string => `${repo.root}:range-${range.round}`;
  if (ctx.session.recall(blockedRoundSlot(repo))?.key === keyOf()) {
    const fixed = await withFix(request, range);
    if (fixed.raw !== range.raw) range = ctx.session.record(rangeSlot(repo), { ...fixed, round: range.round + 1 });
  }
  const { base, raw } = range;
  const commits = { title: "diff of the commits", shas: [], base, trusted: base, raw: async () => raw };
  return { key: keyOf(), repo, commits, isGiven: { commits: true } };
}

interface RangeRequest {
  ctx: Context;
  repo: Repository;
  typed: string | undefined;
  isExcluded: PathTest;
}

type RangeContent = Omit<ReviewedRange, "round">;

async function readRange(request: RangeRequest): Promise<RangeContent> {
  const { ctx, repo, typed, isExcluded } = request;
  const { base, tip } = await resolveRange(ctx, repo, typed);
  const raw = withoutExcluded(await readRawDiff(repo, { from: base, to: tip }), isExcluded);
  if (raw === "" && isExcluded)
    throw configError("The paths match no changed file, committed or not.", "Check their spelling.");
  if (raw === "") throw new Failure("NO_CHANGES", "Those commits change nothing.", "Name other commits to review.");
  const { branch, head } = repo;
  if (!head || !(await isAncestor(repo, tip, head))) return { base, raw };
  // With no range typed, nothing was uncommitted.
  const uncommitted = typed === undefined ? "" : await readWorkTree(request, head, false).catch(() => "");
  return { base, raw, checkout: { branch, head, raw: await maskSecrets(uncommitted) } };
}

async function readWorkTree({ repo, isExcluded }: RangeRequest, base: string, mayStore: boolean): Promise<string> {
  return (await stagePrivately(repo, base, isExcluded, mayStore)).raw;
}

/** The range with each file that has been edited since in its present state. */
async function withFix(request: RangeRequest, range: RangeContent): Promise<RangeContent> {
  const { ctx, repo } = request;
  const { checkout } = range;
  if (!checkout) return readRange(request);
  assertUnmoved({ branch: checkout.branch, head: repo.head }, repo);
  const isRewritten = !(await isAncestor(repo, checkout.head as string, repo.head as string));
  if (isRewritten || request.typed === undefined) {
    const afresh = await readRange(request);
    // After a rebase or a merge of the target, the edits since would include other people's.
    if (afresh.base !== range.base) return afresh;
  }

  const now = await readWorkTree(request, checkout.head as string, !ctx.isDryRun);
  const entries = new Map(parseEntries(range.raw).map((entry) => [entry.gitPath, entry]));
  const atHead = statesOf(parseEntries(now + checkout.raw), "before");
  for (const { gitPath, after } of entriesSince(checkout.raw, new Set(), await maskSecrets(now))) {
    entries.set(gitPath, { gitPath, before: entries.get(gitPath)?.before ?? atHead.get(gitPath) ?? after, after });
  }
  const changed = [...entries.values()].filter(({ before, after }) => before !== after);
  const isSame = formatEntries(changed) === formatEntries(parseEntries(range.raw));
  return isSame
    ? range
    : { base: range.base, raw: formatEntries(changed), checkout: { ...checkout, raw: await maskSecrets(now) } };
}
