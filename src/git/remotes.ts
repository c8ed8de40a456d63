import { type Git, runGit, tryGit } from "./run.ts";

export interface RemoteSettings {
  names: string[];
  /** The last value of a git config key. Section and name are in lower case. */
  get(key: string): string | undefined;
  getAll(key: string): string[];
  keys: string[];
}

export async function readRemoteSettings(git: Git): Promise<RemoteSettings> {
  const values = new Map<string, string[]>();
  for (const pair of (await runGit(git, ["config", "--list", "-z"])).split("\0")) {
    // A key with no value is true.
    const [key = "", value = "true"] = pair.split("\n", 2);
    values.set(key, [...(values.get(key) ?? []), value]);
  }
  const keys = [...values.keys()];
  const names = [...new Set(keys.flatMap((key) => /^remote\.(.+)\.(?:url|pushurl)$/.exec(key)?.[1] ?? []))];
  return { names, keys, get: (key) => values.get(key)?.at(-1), getAll: (key) => values.get(key) ?? [] };
}

/** The branch that `git pull` would take, if it is on a remote. */
export function upstreamOf(branch: string, settings: RemoteSettings): { remote: string; branch: string } | undefined {
  const [remote, ref] = [settings.get(`branch.${branch}.remote`), settings.get(`branch.${branch}.merge`)];
  return remote && remote !== "." && ref ? { remote, branch: ref.replace(/^refs\/heads\//, "") } : undefined;
}

/** The remote to use when no branch names one. */
export function usualRemote({ names }: RemoteSettings): string | undefined {
  return names.includes("origin") ? "origin" : names.length === 1 ? names[0] : undefined;
}

/** The remote's default branch as the last clone or fetch noted it. */
export async function knownDefaultBranch(git: Git, remote: string): Promise<string | undefined> {
  const prefix = `refs/remotes/${remote}/`;
  const target = await runGit(git, ["for-each-ref", "--format=%(symref)", `${prefix}HEAD`]);
  return target.trim().slice(prefix.length) || undefined;
}

const LOCAL_PATH = /^(?:[/\\.~]|file:|[a-z]:[/\\])/i;

/** A remote's network addresses, best first: where git pushes once `insteadOf` rules apply, then as it was written. */
export async function remoteUrls(git: Git, settings: RemoteSettings, remote: string): Promise<string[]> {
  const configured = ["pushurl", "url"].flatMap((key) => settings.get(`remote.${remote}.${key}`) ?? []);
  // A branch may push to a URL that has no name.
  const written = (configured.length > 0 ? configured : [remote]).filter((url) => !LOCAL_PATH.test(url));
  if (written.length === 0) return [];
  const rewritten = (await tryGit(git, ["remote", "get-url", "--push", "--", remote])).stdout.toString().trim();
  return [...new Set([rewritten, ...written])];
}
