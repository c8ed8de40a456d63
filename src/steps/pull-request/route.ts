import { maskSecrets } from "../../domain/secrets/gate.ts";
import { ForgeError, onStatus } from "../../forge/error.ts";
import type { Forge, Project, Route } from "../../forge/types.ts";
import { askRemote } from "../../git/push.ts";
import { readRemoteSettings } from "../../git/remotes.ts";
import { firstMergeBase } from "../../git/revisions.ts";
import { findTarget } from "../branch/target.ts";
import type { Context } from "../context.ts";
import { type Opened, PREVIEW, type Preview, routeSlot } from "../journal/pull-request.ts";
import { type PushedBranch, projectRemote, type RepositoryAccess, UPSTREAM } from "./forge-access.ts";
import { chooseTarget, namedTarget } from "./target.ts";

/** A look that only improves a result must not keep the agent waiting. */
export const QUICK_LOOK = { timeMs: 5000, retryDelaysMs: [] };

/** The project that is pushed to, and the one that takes its pull requests, under their current names. */
export async function findProjects(forge: Forge, access: RepositoryAccess): Promise<[Project, Project]> {
  const isNamed = access.upstreamRemote === UPSTREAM;
  const [source, other] = await Promise.all([
    forge.project(access.project),
    access.upstreamProject
      ? forge.project(access.upstreamProject).catch(isNamed ? undefined : onStatus([403, 404], () => undefined))
      : undefined,
  ]);
  // Any other remote could be a mirror or someone's fork, so the forge must confirm that ours descends from it.
  const isAncestorProject = source.parent !== null && (source.parent === other?.path || !other?.parent);
  return [source, other && (isNamed || isAncestorProject) ? other : source];
}

/** Its target is the configured or the default branch. `chooseTarget` may know a better one. */
export function findRoute(ctx: Context, forge: Forge, { access, destination }: PushedBranch): Promise<Route> {
  return ctx.session.read(routeSlot(destination.branch), async () => {
    const [source, target] = await findProjects(forge, access);
    const targetBranch = ctx.config.pullRequestCreation.targetBranch || target.defaultBranch;
    return { sourceProject: source.path, sourceBranch: destination.branch, project: target.path, targetBranch };
  });
}

/** Unless the command line names a target, a pull request into any branch counts, such as one of a stack. */
export async function findExisting(ctx: Context, forge: Forge, route: Route): Promise<Opened | null> {
  const pull = await forge.findOpen({ ...route, targetBranch: namedTarget(ctx) });
  if (!pull) return null;
  const [title, description] = await Promise.all([maskSecrets(pull.title), maskSecrets(pull.description)]);
  const { url, number, targetBranch } = pull;
  return { status: "existing", title, description, url, number, targetBranch };
}

/** With `isOptional`, a forge that fails costs only what it would have told: the clone's own knowledge stands in. */
export function previewPullRequest(
  ctx: Context,
  source: PushedBranch,
  head: string | null,
  isOptional: boolean,
): Promise<Preview> {
  return ctx.session.read(PREVIEW, async () => {
    try {
      const forge = await source.access.connect(isOptional ? QUICK_LOOK : {});
      const route = await findRoute(ctx, forge, source);
      const existing = source.isNewBranch ? null : await findExisting(ctx, forge, route);
      const targetBranch = existing?.targetBranch ?? (await chooseTarget(ctx, forge, source, route));
      return { targetBranch, existing, base: await findBase(source, route, targetBranch, head) };
    } catch (error) {
      if (!isOptional || !(error instanceof ForgeError)) throw error;
      const { name = "", forkPoint = null } = (await findTarget(ctx, source.repo, { named: namedTarget(ctx) })) ?? {};
      return { targetBranch: name, existing: null, base: forkPoint, problem: error.message };
    }
  });
}

/** Where `head` left a branch of the route's project. The remote's copy comes first: the local one may be far behind. */
export async function findBase(
  source: PushedBranch,
  route: Route,
  branch: string,
  head: string | null,
): Promise<string | null> {
  const places = [`remotes/${projectRemote(source, route)}`, `remotes/${source.destination.remote}`, "heads"];
  const refs = places.map((place) => `refs/${place}/${branch}`);
  return (head && (await firstMergeBase(source.repo, head, refs))) || null;
}

/** Where the branch is now, by git itself, whose answer never lags behind a push as a forge's can. */
export async function askRemoteTip(ctx: Context, { repo, destination }: PushedBranch): Promise<string | undefined> {
  const settings = await readRemoteSettings(repo);
  return (await askRemote(repo, destination.remote, settings, ctx.config.git.pushTimeoutMs)).tips.get(
    destination.branch,
  );
}

export function isOwnTarget({ access, destination, isNewBranch }: PushedBranch, targetBranch: string): boolean {
  const { project, upstreamProject = project } = access;
  return !isNewBranch && destination.branch === targetBranch && upstreamProject === project;
}
