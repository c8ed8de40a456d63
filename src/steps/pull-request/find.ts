import { configError, Failure } from "../../domain/failure.ts";
import { type Location, parsePullRequestUrl } from "../../forge/access/location.ts";
import { ForgeError } from "../../forge/error.ts";
import type { Forge, PullRequest, PullRequestRef, Route } from "../../forge/types.ts";
import type { Repository } from "../../git/repository.ts";
import { isAncestor } from "../../git/revisions.ts";
import { shellWords } from "../../system/shell-words.ts";
import type { Context } from "../context.ts";
import { CHOSEN_PULL } from "../journal/pull-request.ts";
import { planPush } from "../push/destination.ts";
import {
  findAccess,
  findRepositoryAccess,
  optionalRepository,
  orThrow,
  type PushedBranch,
  projectRemote,
  recordedRemotes,
} from "./forge-access.ts";
import { findProjects, QUICK_LOOK } from "./route.ts";
import { baseAfterParent, noteBaseOf } from "./target.ts";

/** The pull request that a command is about. */
export interface FoundPull {
  forge: Forge;
  ref: PullRequestRef;
  /** As the search for it listed it, if this run searched. */
  pull?: PullRequest;
  repo?: Repository;
  /** The branch that is checked out, if it pushes to this pull request's forge. */
  source?: PushedBranch;
}

/** The text is never quoted: it may hold a password. */
export function parseLink(url: string): { location: Location; number: number } {
  const link = parsePullRequestUrl(url.trim());
  const hint = "Pass its web address, which ends in /pull/N, /pulls/N or /-/merge_requests/N.";
  if (!link) throw configError("That is not the URL of a pull request or merge request.", hint);
  // A session would store them.
  if (/^[^/]*\/\/[^/]*@/.test(url))
    throw configError("The pull request's URL holds credentials.", "Remove all up to the @.");
  return link;
}

/** Where the current branch is pushed, or why no forge can be asked about it. Nothing is sent. */
export async function findPushedBranch(ctx: Context, repo: Repository): Promise<PushedBranch | Failure> {
  const plan = await planPush(ctx, repo, repo.branch);
  const { destination } = plan;
  if (!destination) {
    const hint = repo.branch ? "Add the forge's project as origin." : "Switch to the branch with the work.";
    return configError(`There can be no pull request: ${plan.skipReason}.`, hint);
  }
  const access = await findRepositoryAccess(ctx, await recordedRemotes(ctx, repo, () => plan));
  return access instanceof Failure ? access : { repo, access, destination };
}

/** The branch's open pull request, or else the last one that was made of its commits. */
export async function findBranchPull(
  ctx: Context,
  forge: Forge,
  source: PushedBranch,
): Promise<PullRequest | undefined> {
  const { repo, access, destination } = source;
  const routeOf = (sourceProject: string, project: string): Route => ({
    sourceProject,
    sourceBranch: destination.branch,
    project,
    targetBranch: "",
  });
  // The remotes nearly always have the right names, so the search starts before the forge has confirmed them.
  const guess = routeOf(access.project, access.upstreamProject ?? access.project);
  const early = forge.findLatest(guess);
  early.catch(() => {});
  const [from, into] = await findProjects(forge, access);
  const route = routeOf(from.path, into.path);
  const isAsGuessed = route.project === guess.project && route.sourceProject === guess.sourceProject;
  const pull = await (isAsGuessed ? early : forge.findLatest(route));
  if (pull?.state === "open") {
    await noteBaseOf(ctx, source, pull);
    return pull;
  }
  if (!pull || !repo.head || destination.branch === from.defaultBranch) return undefined;
  if (pull.headSha === repo.head) return pull;
  // A name such as "fix" is used again and again, and a later branch inherits the old one's commits from the target.
  const [isBelow, isInTarget] = await Promise.all([
    isAncestor(repo, pull.headSha, repo.head),
    isAncestor(repo, pull.headSha, `refs/remotes/${projectRemote(source, route)}/${pull.targetBranch}`),
  ]);
  return isBelow && !isInTarget ? pull : undefined;
}

/** The one at `url`, or else the current branch's. A resume keeps to the same one. */
export async function findPullRequest(ctx: Context, url: string | undefined): Promise<FoundPull> {
  if (url !== undefined) return findByLink(ctx, url);
  const repo = await ctx.repository();
  const source = orThrow(await findPushedBranch(ctx, repo));
  const forge = await source.access.connect();
  const chosen = ctx.session.recall(CHOSEN_PULL);
  if (chosen) return { forge, ref: chosen, repo, source };
  const pull = await findBranchPull(ctx, forge, source);
  if (!pull)
    throw configError(`${repo.branch} has no pull request.`, `Pass one's URL, or open one: ${ctx.spell("ship")}`);
  const ref = ctx.session.record(CHOSEN_PULL, { project: pull.project, number: pull.number });
  return { forge, ref, pull, repo, source };
}

async function findByLink(ctx: Context, url: string): Promise<FoundPull> {
  const { location, number } = parseLink(url);
  const repo = await optionalRepository(ctx);
  const pushRemote = repo && (await recordedRemotes(ctx, repo)).push[0];
  const access = orThrow(await findAccess(ctx, location, pushRemote));
  const pushed = repo && (await findPushedBranch(ctx, repo));
  const isOnSite = pushed && !(pushed instanceof Failure) && pushed.access.site.apiUrl === access.site.apiUrl;
  const ref = { project: access.project, number };
  return { forge: await access.connect(), ref, repo, source: isOnSite ? pushed : undefined };
}

/** The current branch, if pushing it updates this pull request. */
export async function checkedOutBranch(found: FoundPull, pull: PullRequest): Promise<PushedBranch | undefined> {
  const { forge, source } = found;
  if (source?.destination.branch !== pull.sourceBranch) return undefined;
  if (found.pull || (!pull.fromFork && source.access.project === pull.project)) return source;
  // Any fork can have a branch of that name, so the forge is asked whether it is ours.
  const { path: sourceProject } = await forge.project(source.access.project);
  const { project, sourceBranch, targetBranch } = pull;
  const ours = await forge.findLatest({ sourceProject, sourceBranch, project, targetBranch });
  return ours?.number === pull.number ? source : undefined;
}

export async function requireCheckedOut(found: FoundPull, pull: PullRequest): Promise<PushedBranch> {
  const source = await checkedOutBranch(found, pull);
  if (source?.repo.head) return source;
  const origin = pull.fromFork ? "in a clone that pushes to its fork" : "in a clone of its project";
  throw configError(
    `The branch of ${pull.url} is not checked out here.`,
    `Check it out ${origin}, then try again: ${shellWords(["git", "switch", "--", pull.sourceBranch])}`,
  );
}

export function assertOpen(ctx: Context, { url, state }: PullRequest): void {
  if (state === "open") return;
  const hint = state === "closed" ? "Reopen it on the forge, or open a new one" : "For further work, open a new one";
  throw configError(`${url} is ${state}.`, `${hint}: ${ctx.spell("ship")}`);
}

export interface BranchFacts {
  /** The base of the branch's open pull request. */
  pullRequestBase?: string;
  isProtected: boolean;
}

/** What the forge knows of the current branch. It never fails: with no forge, or one that is down, it knows nothing. */
export async function askAboutBranch(ctx: Context, repo: Repository): Promise<BranchFacts> {
  const source = await findPushedBranch(ctx, repo);
  if (source instanceof Failure) return { isProtected: false };
  const forge = await source.access.connect(QUICK_LOOK);
  const orNothing = (error: unknown): undefined => {
    if (!(error instanceof ForgeError)) throw error;
    ctx.warn(`The forge could not be asked about ${repo.branch}. ${error.message}`);
  };
  const [pull, tip] = await Promise.all([
    findBranchPull(ctx, forge, source).catch(orNothing),
    forge.branch(source.access.project, source.destination.branch).catch(orNothing),
  ]);
  const base = pull && (await baseAfterParent(ctx, forge, pull).catch(orNothing));
  if (pull && base) {
    const retarget = ctx.spell("pull-request", "update", "--target-branch", base);
    ctx.warn(
      `${pull.url} still targets ${pull.targetBranch}, which was merged. Retarget it, then sync again: ${retarget}`,
    );
  }
  return {
    pullRequestBase: pull?.state === "open" ? pull.targetBranch : undefined,
    isProtected: tip?.isProtected ?? false,
  };
}
