import { configError } from "../../domain/failure.ts";
import { type Fetched, fetchBranches } from "../../git/fetch.ts";
import type { Destination } from "../../git/push.ts";
import { type RemoteSettings, upstreamOf } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit, isAncestor } from "../../git/revisions.ts";
import { tryGit } from "../../git/run.ts";
import { cutFromNote, findTarget } from "../branch/target.ts";
import { isSharedBranch, isTrunk } from "../branch/trunk.ts";
import type { Context } from "../context.ts";
import type { Source, SyncPlan } from "../journal/sync.ts";
import { askAboutBranch } from "../pull-request/find.ts";
import { planPush } from "../push/destination.ts";

/** What a branch has to catch up with, freshly fetched. */
export interface Sources {
  remote: Source | null;
  /** Null on a trunk, which follows only its remote. */
  target: Source | null;
  cutFrom?: SyncPlan["cutFrom"];
}

/** Fetches a branch, and with a remote's first the others that are likely to be needed. */
type Fetcher = (remote: string, name: string) => Promise<Fetched>;

export async function fetchSources(ctx: Context, repo: Repository, branch: string, onto?: string): Promise<Sources> {
  const [{ destination, settings, defaultBranch: knownDefault }, { pullRequestBase, isProtected }] = await Promise.all([
    planPush(ctx, repo, branch),
    askAboutBranch(ctx, repo),
  ]);
  const expected = onto ? undefined : await findTarget(ctx, repo, { pullRequestBase });
  const likely = [destination?.branch, expected?.name, pullRequestBase, ctx.config.pullRequestCreation.targetBranch];
  const fetch = createFetcher(ctx, repo, settings, likely.filter(Boolean) as string[]);
  const defaultBranch =
    (destination && (await fetch(destination.remote, destination.branch)).defaultBranch) ?? knownDefault;

  const upstream = upstreamOf(branch, settings);
  const pushedTo = destination?.ref ? undefined : destination;
  const namesake = upstream?.branch === branch ? upstream : undefined;
  const firstOf = async (...places: (Destination | undefined)[]): Promise<Source | null> => {
    for (const place of places) {
      const found = place && (await findOnRemote(fetch, place.remote, place.branch));
      if (found) return found;
    }
    return null;
  };

  if (isProtected || isSharedBranch(ctx, branch, defaultBranch)) {
    ctx.debug(`${branch} counts as a trunk, so it follows only its remote`);
    if (onto) throw configError(`${branch} is a trunk, and is never moved onto another branch.`, "Leave out --onto.");
    return { remote: await firstOf(isTrunk(ctx, branch, defaultBranch) ? upstream : namesake, pushedTo), target: null };
  }
  const remote = await firstOf(pushedTo, namesake);
  const target = onto
    ? await resolveOnto(ctx, repo, fetch, settings, onto)
    : await fetchTarget(ctx, repo, fetch, { pullRequestBase, home: destination?.remote });
  if (!target) throw configError(`Cannot tell which branch ${branch} is meant for.`, "Name it with --onto REF.");
  const { place } = target;
  if (!onto || !place || target.name === remote?.name) return { remote, target };
  if (pullRequestBase && pullRequestBase !== place.branch) {
    const retarget = ctx.spell("pull-request", "update", "--target-branch", place.branch);
    ctx.warn(
      `The pull request still targets ${pullRequestBase}, and so will the next sync. To change that: ${retarget}`,
    );
  }
  return {
    remote,
    target,
    cutFrom: { before: cutFromNote(branch, settings), after: `${place.remote} ${place.branch}` },
  };
}

function createFetcher(ctx: Context, repo: Repository, settings: RemoteSettings, likely: string[]): Fetcher {
  const results = new Map<string, Fetched>();
  return async (remote, name) => {
    const known = results.get(`${remote} ${name}`);
    if (known) return known;
    ctx.progress(`Fetching from ${remote}`);
    const names = [...new Set([name, ...likely])].filter((other) => !results.has(`${remote} ${other}`));
    // A branch may name its remote by a URL, which has no tracking refs.
    const keepsRefs = ctx.isDryRun || !settings.names.includes(remote);
    const fetched = await fetchBranches(repo, remote, names, { timeoutMs: ctx.config.git.pushTimeoutMs, keepsRefs });
    for (const other of [...names, ...fetched.tips.keys()]) results.set(`${remote} ${other}`, fetched);
    return fetched;
  };
}

async function findOnRemote(fetch: Fetcher, remote: string, name: string): Promise<Source | undefined> {
  const sha = (await fetch(remote, name)).tips.get(name);
  return sha ? { name: `${remote}/${name}`, sha, place: { remote, branch: name } } : undefined;
}

/** A target that the remote has deleted, as after the merge of a stack's parent, gives way to the next. */
async function fetchTarget(
  ctx: Context,
  repo: Repository,
  fetch: Fetcher,
  { pullRequestBase, home }: { pullRequestBase?: string; home?: string },
): Promise<Source | undefined> {
  const tried = new Set<string>();
  let remote = home;
  for (;;) {
    const target = await findTarget(ctx, repo, { pullRequestBase });
    if (!target || tried.has(target.ref)) break;
    tried.add(target.ref);
    remote = target.remote ?? remote;
    const fetched = remote && (await findOnRemote(fetch, remote, target.name));
    if (fetched) return fetched;
    if (!target.remote) return { name: target.name, sha: target.sha };
  }
  // A dry run has changed no tracking ref, so it ends up here.
  const defaultBranch = remote && (await fetch(remote, repo.branch as string)).defaultBranch;
  return remote && defaultBranch ? findOnRemote(fetch, remote, defaultBranch) : undefined;
}

async function resolveOnto(
  ctx: Context,
  repo: Repository,
  fetch: Fetcher,
  { names }: RemoteSettings,
  onto: string,
): Promise<Source> {
  const short = onto.replace(/^(?:refs\/)?remotes\//, "");
  const named = names.find((remote) => short.startsWith(`${remote}/`));
  const name = named ? short.slice(named.length + 1) : onto;
  const remote =
    named ??
    (await findTarget(ctx, repo, { named: onto }))?.remote ??
    names.find((other) => other === "origin") ??
    names[0];
  const isBranchName = (await tryGit(repo, ["check-ref-format", `refs/heads/${name}`])).code === 0;
  const fetched = remote && isBranchName ? await findOnRemote(fetch, remote, name) : undefined;
  const sha = await findCommit(repo, onto);
  // A local branch that is merely behind stands for the remote's. One with work of its own is what the user means.
  if (fetched && (named || !sha || (await isAncestor(repo, sha, fetched.sha)))) return fetched;
  if (sha) return { name: onto, sha };
  throw configError(`--onto ${JSON.stringify(onto)} is no branch or commit.`, "Name a branch, such as origin/main.");
}
