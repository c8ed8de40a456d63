import { Failure } from "../../domain/failure.ts";
import type { Limits } from "../../forge/http/limits.ts";
import type { Forge, Site } from "../../forge/types.ts";
import { type Context, foldersAtHand } from "../context.ts";
import {
  type ForgeAccess,
  findAccess,
  findRepositoryAccess,
  optionalRepository,
  orThrow,
  type RepositoryAccess,
  recordedRemotes,
} from "./forge-access.ts";

export type Scope = "account" | "workspace";
type ProjectAccess = Omit<RepositoryAccess, "upstreamRemote">;

/** One forge that a listing asks. */
export interface ListedForge {
  site: Site;
  forge: Forge;
  /** In a workspace, the projects that its repositories name. */
  projects?: string[];
}

export const listedHost = ({ site }: ListedForge): string => site.host;

/** For each folder at hand, its forge, or nothing if it has none that can be reached. */
async function findLocalAccess(ctx: Context): Promise<(RepositoryAccess | undefined)[]> {
  return Promise.all(
    foldersAtHand(ctx).map(async (path) => {
      const repo = await ctx.repository(path).catch(() => undefined);
      const access = repo && (await findRepositoryAccess(ctx, await recordedRemotes(ctx, repo)));
      return access instanceof Failure ? undefined : access;
    }),
  );
}

export async function localProjects(ctx: Context, { site }: ListedForge): Promise<string[]> {
  return (await findLocalAccess(ctx)).flatMap((access) =>
    access?.site.apiUrl === site.apiUrl ? projectsOf(access) : [],
  );
}

export async function hasUnreachableFolder(ctx: Context): Promise<boolean> {
  return (await findLocalAccess(ctx)).includes(undefined);
}

const projectsOf = ({ project, upstreamProject = project }: ProjectAccess): string[] => [project, upstreamProject];

/** The forges that a listing covers, with one connection to each. */
export async function findListedForges(ctx: Context, scope: Scope, limits?: Partial<Limits>): Promise<ListedForge[]> {
  const bySite = new Map<string, ListedForge>();
  for (const access of await findEveryAccess(ctx, scope)) {
    const { site, connect } = access;
    const listed = bySite.get(site.apiUrl) ?? { site, forge: await connect(limits) };
    const projects = [...new Set([...(listed.projects ?? []), ...projectsOf(access)])];
    bySite.set(site.apiUrl, scope === "workspace" ? { ...listed, projects } : listed);
  }
  return [...bySite.values()];
}

async function findEveryAccess(ctx: Context, scope: Scope): Promise<ProjectAccess[]> {
  const { pullRequest, myPullRequest } = ctx.config;
  if (scope === "account") {
    const isNamed = pullRequest.apiBaseUrl || pullRequest.remoteHost || myPullRequest.remoteHost;
    if (isNamed || !(ctx.repoPaths.length > 0 || (await hasForgeRemote(ctx))))
      return [orThrow<ForgeAccess>(await findAccess(ctx))];
  }
  return mapOrWarn(ctx, foldersAtHand(ctx), String, async (path) =>
    orThrow(await findRepositoryAccess(ctx, await recordedRemotes(ctx, await ctx.repository(path)))),
  );
}

async function hasForgeRemote(ctx: Context): Promise<boolean> {
  const repo = await optionalRepository(ctx);
  return repo !== undefined && (await recordedRemotes(ctx, repo)).push.length > 0;
}

/** Works on all the items at once. One that fails is a warning; all failing is an error. */
export async function mapOrWarn<T, R>(
  ctx: Context,
  items: T[],
  nameOf: (item: T) => string,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const settled = await Promise.allSettled(items.map(work));
  const results = settled.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
  for (const [index, outcome] of settled.entries()) {
    if (outcome.status === "fulfilled") continue;
    if (results.length === 0 || !(outcome.reason instanceof Failure)) throw outcome.reason;
    ctx.warn(`Left out ${nameOf(items[index] as T)}: ${outcome.reason.message}`);
  }
  return results;
}
