import { configError, type Failure } from "../../domain/failure.ts";
import type { Environment } from "../../system/environment.ts";
import type { Provider, Site } from "../types.ts";
import { findAmbientToken } from "./ambient-token.ts";
import { hostOf, type Location } from "./location.ts";
import { outputOf } from "./program.ts";
import {
  detectProvider,
  type ForgeSettings,
  isLoopback,
  isOnForge,
  type NamedForge,
  namedForge,
  projectOn,
  providerOfApi,
  publicProvider,
  siteAt,
  webHostname,
  webUrlOf,
} from "./site.ts";

// This folder runs inside every `bridge`, so it loads neither the HTTP client nor the validator.

interface Access {
  site: Site;
  token: string;
  tokenSource: string;
  /** The path, on this forge, of the location that was asked about. Empty if none was. */
  project: string;
}

interface AccessQuery {
  settings: ForgeSettings;
  env: Environment;
  /** The repository to reach. Without one, the forge that the settings name or imply. */
  location?: Location;
  /** The remote that the user's own repository pushes to. */
  pushRemote?: Location;
}

/** A refusal is returned, since `bridge` only warns of it. A malformed setting is thrown. */
type AccessResult = { access: Access; refusal?: never } | { access?: never; refusal: Failure };

const TOKEN_SETTING = "pullRequest.authToken";

/** Decides which forge a location is on, and whether there is a token that may go there. */
export async function resolveAccess(query: AccessQuery): Promise<AccessResult> {
  const { settings, env } = query;
  const token = settings.authToken.trim();
  const chosen = settings.provider === "auto" ? undefined : settings.provider;
  const named = namedForge(settings, query.pushRemote);
  const location = query.location && (await withRealHost(query.location, named, env));
  const web = named?.web ?? (location ? webUrlOf(location, "github") : impliedWeb(chosen ?? providerOfToken(token)));
  if (!web) {
    const also = token ? "" : ` ${TOKEN_SETTING} is required too, unless gh or glab has a login for it.`;
    return refuse(
      `No forge is known: no remote is on one, and no setting names one.${also}`,
      settingsHint({ remoteHost: "its host", provider: !chosen, token: !token }),
    );
  }
  if (named && location && !isOnForge(location, named) && !isGatewayFor(location, named, settings)) {
    return refuse(
      `${hostOf(location)} is not the configured forge, ${web.host}.`,
      `If that forge is meant, set pullRequest.remoteHost to ${addressOf(webUrlOf(location, "github"))}, with a token and a pullRequest.provider that are its own.`,
    );
  }

  const detected = chosen ?? detectProvider(web.host, named?.api, location?.shape) ?? gatewayProvider(location);
  const found = token
    ? { provider: detected ?? providerOfToken(token), token, source: TOKEN_SETTING }
    : await findAmbientToken({ host: web.host, provider: detected, isNamed: named !== undefined }, env);
  const hint = settingsHint({
    remoteHost: !named && !publicProvider(web.host) && addressOf(web),
    provider: !(found?.provider ?? detected),
    token: !found,
  });
  if (!found) {
    return refuse(`${TOKEN_SETTING} is required to reach ${web.host}, and no login for that host was found.`, hint);
  }
  if (token && !named && !(await mayGoTo(web.host, query))) {
    return refuse(
      `The token is not sent to ${web.host}: nothing shows that it belongs there.`,
      publicProvider(web.host) ? NAME_THE_HOST : `${hint} Do so only if the token is for that host.`,
    );
  }
  const { provider } = found;
  if (!provider) {
    return refuse(`Cannot tell which forge ${web.host} runs.`, hint);
  }
  // A header with such a character is refused by an error that quotes it.
  if (!/^[!-~]+$/.test(found.token)) {
    throw configError(`The token from ${found.source} has a space or a character that no token has.`, "Copy it again.");
  }
  const implied = location ? webUrlOf(location, provider) : web;
  // A host's name alone does not say that Gitea lives under a path, but the location does.
  const forge = named
    ? { ...named, web: web.pathname === "/" ? new URL(implied.pathname, web) : web }
    : { web: implied };
  const project = location ? projectOn(provider, forge.web, location) : "";
  return { access: { site: siteAt(provider, forge), token: found.token, tokenSource: found.source, project } };
}

const NAME_THE_HOST = "If the token is for that forge, name its host in pullRequest.remoteHost.";

/** Names everything that is missing at once, so that one more try is enough. */
function settingsHint(missing: { remoteHost: string | false; provider: boolean; token: boolean }): string {
  const settings = [
    missing.remoteHost && `pullRequest.remoteHost to ${missing.remoteHost} (--pull-request-remote-host)`,
    missing.provider && "pullRequest.provider to github, gitlab or gitea (--pull-request-provider)",
    missing.token && `${TOKEN_SETTING} (export SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN)`,
  ];
  return `Set ${settings.filter(Boolean).join(", and ")}.${missing.token ? " Or log in to that host with gh or glab." : ""}`;
}

function addressOf(web: URL): string {
  return web.protocol === "https:" ? web.host : web.origin;
}

function refuse(message: string, hint: string): AccessResult {
  return { refusal: configError(message, hint) };
}

/** Whether a configured token may go to a host that no setting names. */
async function mayGoTo(host: string, { settings, pushRemote, env }: AccessQuery): Promise<boolean> {
  const owner = publicProvider(host);
  if (owner) {
    const claims = [settings.provider, providerOfToken(settings.authToken.trim()) ?? "auto"];
    return claims.every((claim) => claim === "auto" || claim === owner);
  }
  if (settings.provider === "auto" || !pushRemote) return false;
  return hostOf(await withRealHost(pushRemote, undefined, env)) === host;
}

function providerOfToken(token: string): Provider | undefined {
  if (/^(?:gh[pousr]|github_pat)_/.test(token)) return "github";
  return /^gl[a-z]+-/.test(token) ? "gitlab" : undefined;
}

function impliedWeb(provider: Provider | undefined): URL | undefined {
  return provider && provider !== "gitea" ? new URL(`https://${provider}.com`) : undefined;
}

/** An API address on this machine may be a tunnel or a cache in front of a hosted service. */
function isGatewayFor(location: Location, { api }: NamedForge, settings: ForgeSettings): boolean {
  const provider = gatewayProvider(location);
  const claimed = settings.provider === "auto" ? (providerOfApi(api) ?? provider) : settings.provider;
  return provider !== undefined && claimed === provider && !settings.remoteHost && isLoopback(api?.hostname ?? "");
}

function gatewayProvider(location: Location | undefined): Provider | undefined {
  return location && publicProvider(webHostname(location.hostname));
}

/** Looks through an alias of the user's SSH configuration. */
async function withRealHost(location: Location, named: NamedForge | undefined, env: Environment): Promise<Location> {
  const isKnown = (candidate: Location): boolean =>
    named ? isOnForge(candidate, named) : gatewayProvider(candidate) !== undefined;
  if (location.scheme !== "ssh" || isKnown(location) || gatewayProvider(location)) return location;
  const hostname = /^hostname (\w[\w.-]*)\r?$/m.exec(await outputOf("ssh", ["-G", location.hostname], env))?.[1];
  const real = { ...location, hostname: hostname?.toLowerCase() ?? location.hostname };
  // A full name that maps to an unknown one is a route for SSH alone, such as a jump host.
  return isKnown(real) || !location.hostname.includes(".") ? real : location;
}
