import { configError } from "../../domain/failure.ts";
import { hostOf, type Location, parsePullRequestUrl, parseRemote } from "../../forge/access/location.ts";
import { publicProvider, webHostname } from "../../forge/access/site.ts";
import { readRemoteSettings, remoteUrls } from "../../git/remotes.ts";
import type { Context } from "../../steps/context.ts";

/**
 * A pull request's URL names a host, and the agent must not choose where the server connects or a login goes. So the
 * host has to be one that the user already works with.
 */
export async function admitPullRequestUrl(ctx: Context, url: string): Promise<void> {
  const location = parsePullRequestUrl(url.trim())?.location;
  const { pullRequest, myPullRequest } = ctx.config;
  // The command itself refuses a malformed URL, and any host but the one that the settings name.
  if (!location || pullRequest.remoteHost || pullRequest.apiBaseUrl || myPullRequest.remoteHost) return;
  if (publicProvider(webHostname(hostOf(location)))) return;
  if ((await remoteLocations(ctx)).some((remote) => isServedBy(location, remote))) return;
  throw configError(
    `${location.scheme}://${hostOf(location)} is not the forge of this repository.`,
    "Pass as repo a clone of that project, or have the user name the host in the setting pullRequest.remoteHost.",
  );
}

function isServedBy(web: Location, remote: Location): boolean {
  if (remote.scheme === "ssh") return web.scheme === "https" && hostOf(web) === remote.hostname;
  return web.scheme === remote.scheme && hostOf(web) === hostOf(remote);
}

async function remoteLocations(ctx: Context): Promise<Location[]> {
  const repo = await ctx.repository().catch(() => undefined);
  if (!repo) return [];
  const settings = await readRemoteSettings(repo);
  const urls = await Promise.all(settings.names.map((name) => remoteUrls(repo, settings, name)));
  return urls.flat().flatMap((url) => parseRemote(url) ?? []);
}
