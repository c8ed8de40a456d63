import { runtimeError } from "../domain/failure.ts";
import { transportFailure } from "./push.ts";
import { type Git, isWriteDenied, runGit, superviseGit, tryGit, writeDenied } from "./run.ts";

export interface Fetched {
  defaultBranch: string | undefined;
  /** By branch name. A branch that the remote lacks is absent. */
  tips: Map<string, string>;
}

interface FetchOptions {
  timeoutMs: number;
  /** Get the commits, but leave the remote-tracking refs as they are. */
  keepsRefs: boolean;
}

/**
 * Fetches these branches and the default one, whatever the clone's refspec says. The tracking ref of one that the
 * remote has deleted is removed, so that it is not taken for a target again.
 */
export async function fetchBranches(
  git: Git,
  remote: string,
  names: string[],
  options: FetchOptions,
): Promise<Fetched> {
  const { timeoutMs, keepsRefs } = options;
  const talk = async (args: string[]): Promise<string> => {
    const finished = await superviseGit(git, args, { timeoutMs });
    git.signal?.throwIfAborted();
    if (finished.code === 0) return finished.stdout.toString();
    const denial = /^.*(?:unable to create|insufficient permission).*$/im.exec(finished.stderr)?.[0];
    if (denial && isWriteDenied(denial)) throw writeDenied(denial);
    const { message } = await transportFailure(`The fetch from ${remote}`, finished, timeoutMs);
    throw runtimeError(message, "Nothing has changed. Check the network and the remote, then run this again.");
  };
  const listing = await talk([
    "ls-remote",
    "--symref",
    "--",
    remote,
    "HEAD",
    ...names.map((name) => `refs/heads/${name}`),
  ]);
  const defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  const tips = new Map<string, string>();
  for (const [, sha = "", name = defaultBranch] of listing.matchAll(/^(\w+)\t(?:HEAD|refs\/heads\/(.+))$/gm))
    if (name) tips.set(name, sha);

  const prefix = `refs/remotes/${remote}/`;
  const before = await readRefs(git, prefix);
  const moved = [...tips.keys()].filter((name) => before.get(name) !== tips.get(name));
  const gone = keepsRefs ? [] : names.filter((name) => before.has(name) && !tips.has(name));
  for (const name of gone) await runGit(git, ["update-ref", "--no-deref", "-d", prefix + name]);
  if (moved.length > 0) {
    const refspecs = moved.map((name) => (keepsRefs ? `refs/heads/${name}` : `+refs/heads/${name}:${prefix}${name}`));
    const only = [
      "--quiet",
      "--no-tags",
      "--no-prune",
      "--no-recurse-submodules",
      "--no-write-fetch-head",
      "--refmap=",
    ];
    await talk(["fetch", ...only, "--no-auto-maintenance", "--", remote, ...refspecs]);
  }
  if (keepsRefs) return { defaultBranch, tips };

  // The remote may have moved again between the two requests.
  const after = moved.length > 0 ? await readRefs(git, prefix) : before;
  for (const name of moved) tips.set(name, after.get(name) as string);
  if (defaultBranch && tips.has(defaultBranch) && !after.has("HEAD"))
    await tryGit(git, ["symbolic-ref", `${prefix}HEAD`, prefix + defaultBranch]);
  return { defaultBranch, tips };
}

async function readRefs(git: Git, prefix: string): Promise<Map<string, string>> {
  const listing = await runGit(git, ["for-each-ref", "--format=%(objectname) %(refname)", "--", prefix]);
  return new Map(
    Array.from(listing.matchAll(/^(\w+) (.+)$/gm), ([, sha = "", ref = ""]) => [ref.slice(prefix.length), sha]),
  );
}
