import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEntries } from "../../domain/diff/entries.ts";
import { configError, Failure } from "../../domain/failure.ts";
import { shorten } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit, firstMergeBase } from "../../git/revisions.ts";
import { findTarget } from "../branch/target.ts";
import type { Context } from "../context.ts";
import { blockedRoundSlot, rangeSlot } from "../journal/review.ts";
import { selectPaths } from "../snapshot/selection.ts";
import { type PathTest, stagePrivately, withoutExcluded } from "../snapshot/staging.ts";
import { diffEntries, type Round } from "./sections.ts";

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

/** The round for a range. After a block it takes in the fix, committed or not, if the range ended at HEAD. */
export async function rangeRound(
  ctx: Context,
  repo: Repository,
  typed: string | undefined,
  paths: string[],
): Promise<Round> {
  const { isExcluded } = await selectPaths(ctx, repo, paths, []);
  let range = await ctx.session.read(rangeSlot(repo), async () => {
    const { base, tip } = await resolveRange(ctx, repo, typed);
    const raw = withoutExcluded(await readRawDiff(repo, { from: base, to: tip }), isExcluded);
    if (raw === "" && isExcluded)
      throw configError("No file that those commits change matches the paths.", "Check their spelling.");
    if (raw === "") throw new Failure("NO_CHANGES", "Those commits change nothing.", "Name other commits to review.");
    return { base, raw, endsAtHead: tip === repo.head, round: 1 };
  });
  const keyOf = (): string => `${repo.root}:range-${range.round}`;
  if (ctx.session.recall(blockedRoundSlot(repo))?.key === keyOf()) {
    const raw = range.endsAtHead
      ? await rawWithFix(ctx, repo, range.base, isExcluded)
      : withoutExcluded(
          await readRawDiff(repo, { from: range.base, to: (await resolveRange(ctx, repo, typed)).tip }),
          isExcluded,
        );
    if (raw !== range.raw) range = ctx.session.record(rangeSlot(repo), { ...range, raw, round: range.round + 1 });
  }
  const { base, raw } = range;
  return {
    key: keyOf(),
    repo,
    commits: { title: "diff of the commits", base, trusted: base, raw: async () => raw },
    isGiven: { commits: true },
  };
}

async function rawWithFix(ctx: Context, repo: Repository, base: string, isExcluded: PathTest): Promise<string> {
  const { raw } = await stagePrivately(repo, base, isExcluded, !ctx.isDryRun);
  // Read now, since a file's name can hold a secret and the names are about to be recorded.
  await diffEntries(ctx, repo, base, parseEntries(raw));
  return raw;
}
