import { configError, Failure } from "../../domain/failure.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit } from "../../git/revisions.ts";
import { runGit } from "../../git/run.ts";
import { readStoredCommits, type StoredCommit } from "../../git/write-commits.ts";
import { findTarget } from "../branch/target.ts";
import { assertUnmoved } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { type RangeRecord, rewriteRangeSlot } from "../journal/rewrite.ts";

export interface Range extends RangeRecord {
  /** Oldest first. There is at least one, and none is a merge. */
  commits: StoredCommit[];
}

export interface RangeStart {
  /** The user's name for the last commit to leave alone. */
  base?: string;
  /** Take every commit, the repository's first too. */
  root?: boolean;
}

/** The commits to rewrite. They are fixed by the first run, and every run checks that they may still be rewritten. */
export async function openRange(ctx: Context, repo: Repository, head: string, start: RangeStart): Promise<Range> {
  const known = ctx.session.recall(rewriteRangeSlot(repo));
  if (known) assertUnmoved(known, repo);
  const limit = known ? known.base : await findLimit(ctx, repo, start);
  const commits = await readStoredCommits(repo, limit ? [head, `^${limit}`] : [head]);
  const [oldest] = commits;
  if (!oldest) {
    throw new Failure(
      "NO_CHANGES",
      `There is no commit after ${start.base ?? "the point where this branch left its target"}.`,
      `Name the last commit to leave alone, as in: ${ctx.spell("rewrite", "HEAD~3")}`,
    );
  }
  const merge = commits.findLast(({ parents }) => parents.length > 1)?.sha.slice(0, 12);
  if (merge) {
    throw configError(
      `The commits to rewrite include the merge ${merge}.`,
      `Only the commits after it can be rewritten: ${ctx.spell("rewrite", merge)}`,
    );
  }
  const trunk = await findTrunkHolding(ctx, repo, oldest.sha);
  if (trunk) {
    throw configError(
      `${trunk} holds the commit ${oldest.sha.slice(0, 12)}, and a trunk's history is never rewritten.`,
      `Rewrite only the commits that it lacks: ${ctx.spell("rewrite", trunk)}`,
    );
  }
  const record = { branch: repo.branch, head, base: oldest.parents[0] ?? null };
  return { ...(known ?? ctx.session.record(rewriteRangeSlot(repo), record)), commits };
}

async function findLimit(ctx: Context, repo: Repository, { base, root }: RangeStart): Promise<string | null> {
  if (root) return null;
  if (base === undefined) {
    const forkPoint = (await findTarget(ctx, repo))?.forkPoint;
    if (forkPoint) return forkPoint;
    throw configError(
      "Cannot tell where this branch left its target.",
      `Name the last commit to leave alone, as in ${ctx.spell("rewrite", "HEAD~3")}, or pass --root.`,
    );
  }
  const sha = await findCommit(repo, base);
  if (sha && /^\w+$/.test(sha)) return sha;
  throw configError(
    `${JSON.stringify(base)} is not a commit.`,
    "Name one commit, the last to leave alone. To include the repository's first commit, pass --root instead.",
  );
}

/** A remote's trunk that holds the commit, as last fetched. */
export async function findTrunkHolding(ctx: Context, repo: Repository, sha: string): Promise<string | undefined> {
  const list = async (...args: string[]): Promise<string[]> =>
    (await runGit(repo, ["for-each-ref", ...args])).split("\n").filter(Boolean);
  const [remotes, defaults] = await Promise.all([
    runGit(repo, ["remote"]),
    list("--format=%(symref)", "refs/remotes/**/HEAD"),
  ]);
  const { skipBranches } = ctx.config.pullRequestCreation;
  const named = (remotes.match(/.+/g) ?? []).flatMap((remote) =>
    skipBranches.map((name) => `refs/remotes/${remote}/${name}`),
  );
  const trunks = [...defaults, ...named];
  if (trunks.length === 0) return undefined;
  // A pattern also matches the branches below it, such as main/fix.
  const holding = await list("--format=%(refname)", `--contains=${sha}`, ...trunks);
  return holding.find((ref) => trunks.includes(ref))?.slice("refs/remotes/".length);
}
