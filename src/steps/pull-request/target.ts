import type { Forge, PullRequest, Route } from "../../forge/types.ts";
import { readRemoteSettings } from "../../git/remotes.ts";
import { type Repository, readPosition } from "../../git/repository.ts";
import { firstMergeBase } from "../../git/revisions.ts";
import { runGit, tryGit } from "../../git/run.ts";
import { cutFrom, rememberTarget } from "../branch/target.ts";
import { isSharedBranch } from "../branch/trunk.ts";
import type { Context } from "../context.ts";
import { CHOSEN_TARGET } from "../journal/pull-request.ts";
import { planPush } from "../push/destination.ts";
import { type PushedBranch, projectRemote } from "./forge-access.ts";

/** Past this many candidates, one list of every open pull request is cheaper than a request for each. */
const MOST_LOOKUPS = 10;
/** Ends a walk down a stack, whose pull requests could form a ring. */
const DEEPEST_STACK = 20;

/** The target that this command line gives, or "". One from a settings file is only a default. */
export function namedTarget({ sources, config }: Context): string {
  const isNamed = /^(?:flag|--set)/.test(sources["pullRequestCreation.targetBranch"] ?? "");
  return isNamed ? config.pullRequestCreation.targetBranch : "";
}

/** The branch that a new pull request goes into. */
export function chooseTarget(ctx: Context, forge: Forge, source: PushedBranch, route: Route): Promise<string> {
  return ctx.session.read(CHOSEN_TARGET, async () => {
    if (namedTarget(ctx)) return route.targetBranch;
    const isConfigured = ctx.config.pullRequestCreation.targetBranch !== "";
    const origin = isConfigured ? undefined : await branchOfOrigin(ctx, source, route);
    const usual = origin ? await liveTarget(ctx, forge, route, origin) : route.targetBranch;
    const parent = await findParent(ctx, forge, source, { ...route, targetBranch: usual });
    ctx.debug(`The pull request's target is ${parent ? `the branch of ${parent.url}` : usual}`);
    return parent?.sourceBranch ?? usual;
  });
}

async function branchOfOrigin(
  ctx: Context,
  { repo, isNewBranch }: PushedBranch,
  route: Route,
): Promise<string | undefined> {
  if (!repo.branch) return undefined;
  if (isNewBranch && isSharedBranch(ctx, repo.branch, route.targetBranch)) return repo.branch;
  return cutFrom(repo.branch, await readRemoteSettings(repo));
}

/** `name`, unless that branch has been merged or deleted: then the branch that took its work, or the route's own. */
export async function liveTarget(ctx: Context, forge: Forge, route: Route, name: string): Promise<string> {
  const { project, targetBranch: usual } = route;
  for (let [branch, depth] = [name, 0]; branch !== usual && depth < DEEPEST_STACK; depth++) {
    const { exists, successor } = await mergedInto(ctx, forge, project, branch);
    if (!successor) return exists ? branch : usual;
    branch = successor;
  }
  return usual;
}

/** `successor` took all of the branch's work. A branch that lives on after its merges has none. */
async function mergedInto(
  ctx: Context,
  forge: Forge,
  project: string,
  branch: string,
): Promise<{ exists: boolean; successor?: string }> {
  const [tip, latest] = await Promise.all([
    forge.branch(project, branch),
    forge.findLatest({ project, sourceProject: project, sourceBranch: branch, targetBranch: "" }),
  ]);
  const livesOn = tip && (tip.isProtected || isSharedBranch(ctx, branch, undefined) || tip.sha !== latest?.headSha);
  return {
    exists: tip !== undefined,
    successor: latest?.state === "merged" && !livesOn ? latest.targetBranch : undefined,
  };
}

/** The open pull request whose own commits this branch is built on. In a deeper stack, the nearest. */
async function findParent(
  ctx: Context,
  forge: Forge,
  source: PushedBranch,
  route: Route,
): Promise<PullRequest | undefined> {
  const { repo, isNewBranch, isAboutToCommit } = source;
  const { head } = repo;
  const prefix = `refs/remotes/${projectRemote(source, route)}/`;
  const own = head ? await commitsAfter(repo, prefix + route.targetBranch, head) : [];
  if (!head || own.length === 0) return undefined;
  const ownName = isNewBranch ? undefined : route.sourceBranch;
  const sharing = await runGit(repo, ["for-each-ref", "--format=%(refname)", `--contains=${own.at(-1)}`, prefix]);
  const names = sharing
    .split("\n")
    .map((ref) => ref.slice(prefix.length))
    .filter((name) => name && name !== "HEAD" && name !== ownName);
  const lists = await Promise.all(
    names.length > MOST_LOOKUPS
      ? [forge.listOpen(route.project)]
      : names.map((sourceBranch) => forge.listOpen(route.project, { sourceBranch })),
  );
  const pulls = lists.flat().filter((pull) => !pull.fromFork && names.includes(pull.sourceBranch));

  // How many of our commits lie after the point that we share with a branch.
  const distanceTo = async (name: string): Promise<number> => {
    const index = own.indexOf((await firstMergeBase(repo, head, [prefix + name])) ?? "");
    return index < 0 ? own.length : index;
  };
  const ranked = await Promise.all(
    pulls.map(async (pull) => {
      const [distance, fromItsBase] = await Promise.all([distanceTo(pull.sourceBranch), distanceTo(pull.targetBranch)]);
      // A sibling shares only its base's commits with us, and a child or a copy holds all of ours.
      const isParent = distance < fromItsBase && (distance > 0 || isAboutToCommit || isNewBranch);
      return isParent && pull.targetBranch !== ownName ? [{ pull, distance }] : [];
    }),
  );
  const parent = ranked.flat().sort((a, b) => a.distance - b.distance || a.pull.number - b.pull.number)[0]?.pull;
  const mustEndAtTarget = ctx.config.pullRequestCreation.targetBranch !== "";
  return parent && (!mustEndAtTarget || leadsTo(parent, pulls, route.targetBranch)) ? parent : undefined;
}

/** Newest first, along first parents. None if this clone lacks `ref`. */
async function commitsAfter(repo: Repository, ref: string, head: string): Promise<string[]> {
  const { code, stdout } = await tryGit(repo, ["rev-list", "--first-parent", head, "--not", ref, "--"]);
  return code === 0 ? stdout.toString().split("\n").filter(Boolean) : [];
}

function leadsTo({ targetBranch }: PullRequest, stack: PullRequest[], branch: string): boolean {
  const below = stack.find(({ sourceBranch }) => sourceBranch === targetBranch);
  const rest = stack.filter((pull) => pull !== below);
  return targetBranch === branch || (below !== undefined && leadsTo(below, rest, branch));
}

/** Lets `review`, `rewrite` and `sync` know an open pull request's base without the network. */
export async function noteBaseOf(
  ctx: Context,
  { repo, access, destination }: PushedBranch,
  { fromFork, targetBranch }: Pick<PullRequest, "fromFork" | "targetBranch">,
): Promise<void> {
  // The run may have made the branch since it began, and a resume may find another one checked out.
  const { branch } = await readPosition(repo);
  if (!branch || ctx.isDryRun) return;
  const { destination: current } = await planPush(ctx, repo, branch);
  const remote = fromFork ? access.upstreamRemote : destination.remote;
  if (current?.branch === destination.branch) await rememberTarget(repo, branch, remote, targetBranch);
}

/** Where a stacked pull request belongs now, if the one below it was merged and its branch left standing. */
export async function baseAfterParent(ctx: Context, forge: Forge, pull: PullRequest): Promise<string | undefined> {
  if (pull.state !== "open" || isSharedBranch(ctx, pull.targetBranch, undefined)) return undefined;
  return (await mergedInto(ctx, forge, pull.project, pull.targetBranch)).successor;
}
