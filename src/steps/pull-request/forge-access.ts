import { existsSync } from "node:fs";
import { configError, Failure } from "../../domain/failure.ts";
import { hostOf, type Location, parseRemote } from "../../forge/access/location.ts";
import { resolveAccess } from "../../forge/access/resolve.ts";
import type { Limits } from "../../forge/http/limits.ts";
import type { Forge, Route, Site } from "../../forge/types.ts";
import type { Destination } from "../../git/push.ts";
import { remoteUrls } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { type Remotes, remotesSlot, tokenSourceSlot } from "../journal/pull-request.ts";
import { type PushPlan, planPush } from "../push/destination.ts";

/** A forge with a token that may go to it. Nothing has been loaded or sent yet. */
export interface ForgeAccess {
  site: Site;
  project: string;
  connect(limits?: Partial<Limits>): Promise<Forge>;
}

/** The project that a repository pushes to and, if that may be a fork, the one that it may be a fork of. */
export interface RepositoryAccess extends ForgeAccess {
  upstreamProject?: string;
  upstreamRemote: string;
}

/** A branch that is pushed, or about to be, to a forge that can be reached. */
export interface PushedBranch {
  repo: Repository;
  access: RepositoryAccess;
  destination: Destination;
  /** It is yet to be made from the current branch, so only the destination's remote counts. */
  isNewBranch?: boolean;
  isAboutToCommit?: boolean;
}

export const UPSTREAM = "upstream";

/** Returns the reason when the forge is out of reach. Throws it if an earlier run of the session had a token. */
export async function findAccess(
  ctx: Context,
  location?: Location,
  pushRemote?: Location,
): Promise<ForgeAccess | Failure> {
  const { env, signal, session, secrets } = ctx;
  const { pullRequest, myPullRequest } = ctx.config;
  const remoteHost = pullRequest.remoteHost || myPullRequest.remoteHost;
  const settings = { ...pullRequest, remoteHost, authToken: ctx.token() };
  const { access, refusal } = await resolveAccess({ settings, env, location, pushRemote });

  const key = tokenSourceSlot(location ? hostOf(location) : "");
  const earlier = session.recall(key);
  if (refusal && earlier) {
    throw configError(`The token that this session began with (${earlier}) is gone.`, "Provide it again, and resume.");
  }
  if (refusal) return refusal;
  const { site, token, project, tokenSource } = access;
  if (!earlier) session.record(key, tokenSource);
  // A borrowed token is scanned for and hidden like a configured one.
  if (!settings.authToken && !secrets.known.includes(token)) secrets.known.push(token);
  return {
    site,
    project,
    async connect(limits) {
      const { connect } = await import("../../forge/connect.ts");
      return connect({ site, token, env, signal, limits, debug: ctx.debug });
    },
  };
}

export function orThrow<T>(access: T | Failure): T {
  if (access instanceof Failure) throw access;
  return access;
}

/** The remote that holds the branches of the route's project. */
export function projectRemote({ access, destination }: PushedBranch, { project, sourceProject }: Route): string {
  return project === sourceProject ? destination.remote : access.upstreamRemote;
}

async function readRemotes(repo: Repository, { settings, destination, branch }: PushPlan): Promise<Remotes> {
  const locate = async (remote: string): Promise<Location[]> =>
    (await remoteUrls(repo, settings, remote)).flatMap((url) => parseRemote(url) ?? []);
  const pushName = destination?.remote ?? "origin";
  const push = await locate(pushName);
  if (push.length === 0 || pushName === UPSTREAM) return { push, upstream: [] };

  const pulledFrom = (name: string | null): string | undefined => settings.get(`branch.${name}.remote`);
  const upstreamName = [UPSTREAM, pulledFrom(branch), "origin", pulledFrom("main"), pulledFrom("master")].find(
    (name) => name !== pushName && settings.names.includes(name as string),
  );
  if (upstreamName) return { push, upstream: await locate(upstreamName), upstreamName };
  // One remote can fetch from the project and push to a fork.
  const fetched =
    settings.get(`remote.${pushName}.pushurl`) && parseRemote(settings.get(`remote.${pushName}.url`) ?? "");
  return { push, upstream: fetched && fetched.path !== push[0]?.path ? [fetched] : [], upstreamName: pushName };
}

export function recordedRemotes(
  ctx: Context,
  repo: Repository,
  plan: () => PushPlan | Promise<PushPlan> = () => planPush(ctx, repo, repo.branch),
): Promise<Remotes> {
  return ctx.session.read(remotesSlot(repo), async () => readRemotes(repo, await plan()));
}

export async function findRepositoryAccess(
  ctx: Context,
  { push, upstream, upstreamName: upstreamRemote = UPSTREAM }: Remotes,
): Promise<RepositoryAccess | Failure> {
  let refusal: Failure | undefined;
  for (const location of push) {
    const access = await findAccess(ctx, location, location);
    if (access instanceof Failure) refusal ??= access;
    else return { ...access, upstreamRemote, upstreamProject: await projectOnSite(ctx, upstream, access, location) };
  }
  return (
    refusal ??
    configError("The repository has no remote on a forge.", "Point origin at the project on GitHub, GitLab or Gitea.")
  );
}

async function projectOnSite(
  ctx: Context,
  locations: Location[],
  own: ForgeAccess,
  pushRemote: Location,
): Promise<string | undefined> {
  for (const location of locations) {
    const other = await findAccess(ctx, location, pushRemote);
    if (!(other instanceof Failure) && other.site.apiUrl === own.site.apiUrl) return other.project;
  }
  return undefined;
}

/** For commands that also work outside a repository. A folder that `--repo` names must exist all the same. */
export function optionalRepository(ctx: Context): Promise<Repository | undefined> {
  return ctx.repository().catch((error: unknown) => {
    if (ctx.repoPaths.some((path) => !existsSync(path))) throw error;
    return undefined;
  });
}
