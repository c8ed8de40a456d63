import { maskSecrets } from "../../domain/secrets/gate.ts";
import { ForgeError } from "../../forge/error.ts";
import type { Forge, Route } from "../../forge/types.ts";
import { firstMergeBase } from "../../git/merge-base.ts";
import type { Destination } from "../../git/push.ts";
import { knownDefaultBranch } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import type { Opened, Outlook } from "../journal/pull-request.ts";
import { OUTLOOK, routeSlot } from "../journal/pull-request.ts";
import { type RepositoryReach, UPSTREAM } from "./reach.ts";

/** A pushed branch, on a forge that can be reached. */
export interface Source {
  repo: Repository;
  reach: RepositoryReach;
  destination: Destination;
}

/** A look that only improves the request must not keep the agent waiting. */
const QUICK_LOOK = { timeMs: 5000, retryDelaysMs: [] };
const USUAL_TRUNKS = ["main", "master"];

/** Asks for both projects' current names, since a write to a renamed one is redirected. */
export function findRoute(ctx: Context, forge: Forge, { reach, destination }: Source): Promise<Route> {
  return ctx.session.read(routeSlot(destination.branch), async () => {
    const [source, upstream] = await Promise.all([
      forge.project(reach.project),
      reach.upstreamProject ? forge.project(reach.upstreamProject) : undefined,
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
export function lookAhead(ctx: Context, source: Source, head: string | null, isOptional: boolean): Promise<Outlook> {
  return ctx.session.read(OUTLOOK, async () => {
    const { repo, reach, destination } = source;
    const remote = reach.upstreamProject ? UPSTREAM : destination.remote;
    let { targetBranch } = ctx.config.pullRequestCreation;
    let [existing, problem]: [Opened | null, string?] = [null];
    try {
      const forge = await reach.connect(isOptional ? QUICK_LOOK : {});
      const route = await findRoute(ctx, forge, source);
      existing = await findExisting(ctx, forge, route);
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

export function isOwnTarget({ reach, destination }: Source, targetBranch: string): boolean {
  return destination.branch === targetBranch && (reach.upstreamProject ?? reach.project) === reach.project;
}
