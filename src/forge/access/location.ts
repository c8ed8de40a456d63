import { ifPossible } from "../../domain/failure.ts";
import type { Provider } from "../types.ts";

/** A repository on some host, as a remote or a pull request's URL names it. It never holds credentials. */
export interface Location {
  scheme: "http" | "https" | "ssh";
  hostname: string;
  /** Empty for the default port, and for SSH, whose port says nothing about the API's. */
  port: string;
  path: string;
  /** The forge that a pull request URL's shape points to. */
  shape?: Provider;
}

// A leading dash is excluded so that a host name can be an argument of ssh, gh or glab.
const HOSTNAME = /^(?:\w[\w.-]*|\[[\da-f:.]+\])$/i;
const SCP_LIKE = /^(?:[^/]*@)?(\[[^\]/]+\]|[^:/@]+):(.*)$/;
const SCHEMES = new Map<string, Location["scheme"]>([
  ["http:", "http"],
  ["https:", "https"],
  ["ssh:", "ssh"],
  ["git+ssh:", "ssh"],
  ["ssh+git:", "ssh"],
  ["git:", "ssh"],
]);
const PULL_REQUEST_SHAPES: [Provider, RegExp][] = [
  ["gitlab", /^(.+?)\/-\/merge_requests\/(\d+)(?:[/.]|$)/],
  ["github", /^(\/[^/]+\/[^/]+)\/pull\/(\d+)(?:[/.]|$)/],
  ["gitea", /^((?:\/[^/]+){2,}?)\/pulls\/(\d+)(?:[/.]|$)/],
  ["gitlab", /^(.+?)\/merge_requests\/(\d+)(?:[/.]|$)/],
];

/** Returns nothing for a remote that cannot be on a forge, such as a local path. */
export function parseRemote(remote: string): Location | undefined {
  if (remote.includes("://")) {
    const url = parseUrl(remote);
    return url && locate(url, url.pathname.replace(/\.git\/*$/, ""));
  }
  const [, hostname = "", rawPath = ""] = SCP_LIKE.exec(remote) ?? [];
  const isDriveOrHelper = hostname.length === 1 || rawPath.startsWith(":");
  const path = joinPlainSegments(rawPath.replace(/\.git\/*$/, "").split("/"));
  if (isDriveOrHelper || !path || !HOSTNAME.test(hostname)) return undefined;
  return { scheme: "ssh", hostname: hostname.toLowerCase(), port: "", path };
}

/** Accepts the URL of any tab of a pull request, with any query or fragment. */
export function parsePullRequestUrl(text: string): { location: Location; number: number } | undefined {
  const url = parseUrl(text);
  if (!url?.protocol.startsWith("http")) return undefined;
  for (const [shape, pattern] of PULL_REQUEST_SHAPES) {
    const [, path, digits] = pattern.exec(url.pathname) ?? [];
    if (path === undefined) continue;
    const location = locate(url, path);
    const number = Number(digits);
    return location && Number.isSafeInteger(number) && number > 0
      ? { location: { ...location, shape }, number }
      : undefined;
  }
  return undefined;
}

export function parseUrl(text: string): URL | undefined {
  return ifPossible(() => new URL(text));
}

/** Reads `host`, `host:port` or a whole URL, as settings and environment variables give them. */
export function parseHost(text: string): URL | undefined {
  const url = parseUrl(text.includes("://") ? text : `https://${text}`);
  return url && /^https?:$/.test(url.protocol) && HOSTNAME.test(url.hostname) ? url : undefined;
}

export function hostOf({ hostname, port }: Location): string {
  return port ? `${hostname}:${port}` : hostname;
}

function locate(url: URL, encodedPath: string): Location | undefined {
  const scheme = SCHEMES.get(url.protocol);
  const path = joinPlainSegments(encodedPath.split("/").map(decodeSegment));
  if (!scheme || !path || !HOSTNAME.test(url.hostname)) return undefined;
  return { scheme, hostname: url.hostname.toLowerCase(), port: scheme === "ssh" ? "" : url.port, path };
}

function decodeSegment(segment: string): string {
  return ifPossible(() => decodeURIComponent(segment)) ?? segment;
}

/** A path goes into API URLs, so no segment may climb out of its place. */
function joinPlainSegments(parts: string[]): string | undefined {
  const segments = parts.filter(Boolean);
  const arePlain = segments.every((segment) => /^[\p{L}\p{N}_.+~-]+$/u.test(segment) && !/^\.+$/.test(segment));
  return arePlain && segments.length >= 2 ? segments.join("/") : undefined;
}
