import { ForgeError } from "../../forge/error.ts";
import type { ChecksState, Role } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import type { MyPullRequest } from "../journal/pull-request.ts";
import { type ListedForge, listedHost, mapOrWarn } from "./listing-scope.ts";

/** My open pull requests in any of the roles, most recently updated first. */
export async function listMyPullRequests(ctx: Context, forges: ListedForge[], roles: Role[]): Promise<MyPullRequest[]> {
  const lists = await mapOrWarn(ctx, forges, listedHost, (listed) => listAt(ctx, listed, [...new Set(roles)]));
  return lists.flat().sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt) || b.number - a.number);
}

/** The list is useful without checks, so a failure to read them is only a warning. */
export async function readChecksByUrl(
  ctx: Context,
  forges: ListedForge[],
  pulls: MyPullRequest[],
): Promise<Map<string, ChecksState | undefined>> {
  const lists = await Promise.all(
    forges.map(async ({ site, forge }) => {
      const own = pulls.filter(({ apiUrl }) => apiUrl === site.apiUrl);
      const states = await forge.checksOf(own).catch((error: unknown): ChecksState[] => {
        if (!(error instanceof ForgeError)) throw error;
        ctx.warn(`The checks on ${site.host} could not be read. ${error.message}`);
        return [];
      });
      return own.map(({ url }, index) => [url, states[index]] as const);
    }),
  );
  return new Map(lists.flat());
}

// However many repositories a workspace has, the account's own list is read once and then narrowed.
async function listAt(ctx: Context, { site, forge, projects }: ListedForge, roles: Role[]): Promise<MyPullRequest[]> {
  const [currentNames, lists] = await Promise.all([
    projects && mapOrWarn(ctx, projects, String, async (project) => (await forge.project(project)).path),
    Promise.all(roles.map(async (role) => ({ role, ...(await forge.listMine(role)) }))),
  ]);
  const byUrl = new Map<string, MyPullRequest>();
  for (const { role, pulls, truncated } of lists) {
    if (truncated) ctx.warn(`${site.host} lists only ${pulls.length} of your "${role}" pull requests.`);
    for (const { project, number, url, title, author, draft, sourceBranch, targetBranch, updatedAt } of pulls) {
      if (currentNames && !currentNames.includes(project)) continue;
      const masked = await ctx.mask(title);
      const listed = { project, number, url, title: masked, author, draft, sourceBranch, targetBranch, updatedAt };
      byUrl.set(url, { ...listed, roles: [...new Set([...(byUrl.get(url)?.roles ?? []), role])], apiUrl: site.apiUrl });
    }
  }
  return [...byUrl.values()];
}
