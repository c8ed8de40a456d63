import { maskSecrets } from "../../domain/secrets/gate.ts";
import { ForgeError } from "../../forge/error.ts";
import type { Forge, Route } from "../../forge/types.ts";
import { firstMergeBase } from "../../git/merge-base.ts";
import type { Destination } from "../../git/push.ts";
import { knownDefaultBranch } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { type Opened, PREVIEW, type Preview, routeSlot } from "../journal/pull-request.ts";
import { type RepositoryAccess, UPSTREAM } from "./forge-access.ts";

/** A pushed branch, on a forge that can be reached. */
export interface PushedBranch {
  repo: Repository;
  access: RepositoryAccess;
  destination: Destination;
  /** Its name is still being asked for, so `destination` names the branch that it starts from. */
  isNewBranch?: boolean;
}

/** A look that only improves the request must not keep the agent waiting. */
const QUICK_LOOK = { timeMs: 5000, retryDelaysMs: [] };
const USUAL_TRUNKS = ["main", "master"];

/** Asks for both projects' current names, since a write to a renamed one is redirected. */
export function findRoute(ctx: Context, forge: Forge, { access, destination }: PushedBranch): Promise<Route> {
  return ctx.session.read(routeSlot(destination.branch), async () => {
    const [source, upstream] = await Promise.all([
      forge.project(access.project),
      access.upstreamProject ? forge.project(access.upstreamProject) : undefined,
    ]);
    const target = upstream ?? source;
    const targetBranch = ctx.config.pullRequestCreation.targetBranch || target.defaultBranch;
    return { sourceProject: source.path, sourceBranch: destination.branch, project: target.path, targetBranch };
  });
}

/** Unless the user has named a target, a pull request into any branch counts, such as one of a stack. */
export async function findExisting(ctx: Context, forge: Forge, route: Route): Promise<Opened | null> {
  const pull = await forge.findOpen({ ...route, targetBranch: ctx.config.pullRequestCreation.targetBranch });
  if (!pull) return null;
  const [title, description] = await Promise.all([maskSecrets(pull.title), maskSecrets(pull.description)]);
  return {
    status: "existing",
    title,
    description,
    url: pull.url,
    number: pull.number,
    targetBranch: pull.targetBranch,
  };
}

/** With `isOptional`, a forge that fails costs only what it would have told: the clone's own knowledge stands in. */
export function previewPullRequest(
  ctx: Context,
  source: PushedBranch,
  head: string | null,
  isOptional: boolean,
): Promise<Preview> {
  return ctx.session.read(PREVIEW, async () => {
    const { repo, access, destination } = source;
    const remote = access.upstreamProject ? UPSTREAM : destination.remote;
    let { targetBranch } = ctx.config.pullRequestCreation;
    let [existing, problem]: [Opened | null, string?] = [null];
    try {
      const forge = await access.connect(isOptional ? QUICK_LOOK : {});
      const route = await findRoute(ctx, forge, source);
      existing = source.isNewBranch ? null : await findExisting(ctx, forge, route);
      targetBranch = (existing ?? route).targetBranch;
    } catch (error) {
      if (!isOptional || !(error instanceof ForgeError)) throw error;
      problem = error.message;
      targetBranch ||= (await knownDefaultBranch(repo, remote)) ?? "";
    }
    // The remote's branch comes first: the local one may be far behind it.
    const refs = [`remotes/${remote}`, `remotes/${destination.remote}`, "heads"].flatMap((place) =>
      (targetBranch ? [targetBranch] : USUAL_TRUNKS).map((branch) => `refs/${place}/${branch}`),
    );
    return { targetBranch, existing, problem, base: (head && (await firstMergeBase(repo, head, refs))) || null };
  });
}

export function isOwnTarget({ access, destination, isNewBranch }: PushedBranch, targetBranch: string): boolean {
  const { project, upstreamProject = project } = access;
  return !isNewBranch && destination.branch === targetBranch && upstreamProject === project;
}
