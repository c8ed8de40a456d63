import { Failure } from "../../domain/failure.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import { blobSizes } from "../../git/objects.ts";
import { type Destination, fetchObjects, type RemoteRefs } from "../../git/push.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import { isSharedBranch, isTrunk } from "../branch/trunk.ts";
import { commitsMade } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { type Outgoing, scannedCommitsSlot } from "../journal/push.ts";
import type { PushPlan } from "./destination.ts";
import { gateCommits } from "./outgoing-secrets.ts";

export const revisionsOf = ({ tips, boundaries }: Outgoing): string[] => [...tips, "--not", ...boundaries];

export async function listOutgoing(
  repo: Repository,
  tips: string[],
  published: string[],
  options: string[] = [],
): Promise<Outgoing> {
  const input = [...tips, ...published.map((sha) => `^${sha}`)].map((revision) => `${revision}\n`).join("");
  const lines = (
    await runGit(repo, ["rev-list", "--boundary", "--ignore-missing", "--stdin", ...options, "--"], { input })
  ).split("\n");
  const commits = lines.filter((line) => /^\w/.test(line));
  const boundaries = lines.flatMap((line) => (line.startsWith("-") ? line.slice(1) : []));
  // A tip that is published itself, such as one side of a merge, is something to sit on too.
  const own = new Set(commits);
  return { tips, commits, boundaries: [...new Set([...boundaries, ...tips.filter((tip) => !own.has(tip))])] };
}

/** By the tracking refs, which may be stale. */
export function outgoingAsLastFetched(repo: Repository, { remote }: Destination, tips: string[]): Promise<Outgoing> {
  return listOutgoing(repo, tips, [], ["--not", `--remotes=${remote}`]);
}

/** By what the remote really has. */
export async function findOutgoing(
  ctx: Context,
  repo: Repository,
  destination: Destination,
  refs: RemoteRefs,
  tips: string[],
): Promise<Outgoing> {
  const list = (): Promise<Outgoing> => listOutgoing(repo, tips, [...new Set(refs.tips.values())]);
  let [outgoing, tracked] = await Promise.all([list(), outgoingAsLastFetched(repo, destination, tips)]);
  const isSettled = (): boolean =>
    outgoing.commits.length === 0 ||
    (outgoing.commits.length <= tracked.commits.length && tracked.boundaries.length > 0);
  if (isSettled() || ctx.isDryRun || refs.tips.size === 0) return outgoing;

  // A branch that has moved on since the last fetch hides the commits under its tip, until we have that tip.
  const sizes = await blobSizes(repo, [...refs.tips.values()]);
  const unknown = [...refs.tips].flatMap(([name, sha]) => (Number.isNaN(sizes.get(sha)) ? name : []));
  const followed = await runGit(repo, ["for-each-ref", "--format=%(refname)", `refs/remotes/${destination.remote}`]);
  const isNear = (name: string): boolean => name === destination.branch || isTrunk(ctx, name, refs.defaultBranch);
  const isFollowed = (name: string): boolean =>
    !isNear(name) && followed.includes(`refs/remotes/${destination.remote}/${name}\n`);
  for (const branches of [unknown.filter(isNear), unknown.filter(isFollowed)]) {
    if (branches.length === 0 || isSettled()) continue;
    await fetchObjects(repo, refs.address, branches, ctx.config.git.pushTimeoutMs);
    outgoing = await list();
  }
  return outgoing;
}

/** Scans the outgoing commits for secrets, apart from those that this session has scanned before. */
export async function scanOutgoing(ctx: Context, repo: Repository, outgoing: Outgoing): Promise<void> {
  const scanned = new Set(ctx.session.recall(scannedCommitsSlot(repo)));
  const fresh = outgoing.commits.filter((sha) => !scanned.has(sha));
  if (fresh.length === 0) return;
  const asPlanned = new Set(commitsMade(ctx, repo).flatMap(({ sha, hookChange }) => (hookChange ? [] : sha)));
  const areDiffsScanned = fresh.every((sha) => asPlanned.has(sha));
  await gateCommits(ctx, repo, areDiffsScanned ? ["--no-walk", ...fresh] : revisionsOf(outgoing), areDiffsScanned);
  ctx.session.record(scannedCommitsSlot(repo), [...scanned, ...fresh]);
}

/** Less what came from another remote, which is other people's work. A copy of this branch there is still our own. */
export async function ownPart(ctx: Context, repo: Repository, outgoing: Outgoing, plan: PushPlan): Promise<Outgoing> {
  const { remote, branch } = plan.destination as Destination;
  const { names } = plan.settings;
  const isTrunkBranch = isSharedBranch(ctx, branch, plan.defaultBranch);
  const others = names
    .filter((name) => name !== remote)
    .flatMap((name) => [...(isTrunkBranch ? [] : [`--exclude=${name}/${branch}`]), `--remotes=${name}`]);
  return others.length > 0 && outgoing.commits.length > 0
    ? listOutgoing(repo, outgoing.tips, outgoing.boundaries, ["--not", ...others])
    : outgoing;
}

/**
 * What the outgoing commits' net change starts from. After a merge that is git's own merge of the published sides, so
 * that only the branch's work and the resolutions differ. Such a tree exists only among this run's scratch objects.
 */
export async function baseOf(repo: Repository, { boundaries }: Outgoing): Promise<{ base: string; trusted: string }> {
  const sides =
    boundaries.length > 1
      ? (await runGit(repo, ["merge-base", "--independent", ...boundaries])).trim().split("\n")
      : boundaries;
  const [trusted = repo.emptyTree, ...others] = sides.toSorted();
  if (others.length === 0) return { base: trusted, trusted };
  const { mergeCommits, standInCommit } = await import("../../git/merge-tree.ts");
  const scratch = withScratchObjects(repo);
  let base = trusted;
  try {
    for (const other of others)
      base = await standInCommit(scratch, (await mergeCommits(scratch, base, other)).tree, [base, other]);
  } catch (error) {
    // Before 2.38 git cannot merge aside, and the other sides are then reviewed too.
    if (!(error instanceof Failure)) throw error;
  }
  return { base, trusted };
}
