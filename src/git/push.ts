import { type Failure, runtimeError } from "../domain/failure.ts";
import { maskSecrets } from "../domain/secrets/gate.ts";
import { shorten } from "../domain/text.ts";
import type { Finished } from "../system/supervise.ts";
import type { RemoteSettings } from "./remotes.ts";
import { type Git, runGit, superviseGit, tryGit } from "./run.ts";

export interface Destination {
  remote: string;
  branch: string;
  /** Set only where a push refspec names something that is no branch, such as `refs/for/main`. */
  ref?: string;
}

interface PushOrder {
  sha: string;
  destination: Destination;
  settings: RemoteSettings;
  timeoutMs: number;
  /** Replaces the remote's commits, but only if its branch is still at this one. */
  lease?: string;
}

export const refOf = ({ branch, ref }: Destination): string => ref ?? `refs/heads/${branch}`;

/** Pushes exactly `sha`. `syncCommand` is named if the remote has moved. */
export async function push(
  git: Git,
  { sha, destination, settings, timeoutMs, lease }: PushOrder,
  syncCommand: string,
): Promise<void> {
  const { remote, branch } = destination;
  // Tags and submodule commits that the user's config would send along were never scanned.
  const recursion = settings.get("push.recursesubmodules") ?? settings.get("submodule.recurse") ?? "no";
  const submodules = `--recurse-submodules=${/^(?:no|false|off|0|)$/i.test(recursion) ? "no" : "check"}`;
  const options = [
    "--no-follow-tags",
    submodules,
    ...(lease ? [`--force-with-lease=${refOf(destination)}:${lease}`] : []),
  ];
  const pushed = await superviseGit(git, ["push", ...options, "--", remote, `${sha}:${refOf(destination)}`], {
    timeoutMs,
  });
  if (pushed.code === 0) return;
  if (/\((?:fetch first|non-fast-forward|stale info)\)/.test(pushed.stderr))
    throw remoteMoved(destination, syncCommand);
  throw await transportFailure(`The push to ${remote}/${branch}`, pushed, timeoutMs);
}

export function remoteMoved({ remote, branch }: Destination, syncCommand: string): Failure {
  return runtimeError(
    `The push was refused: ${remote}/${branch} has commits that this branch lacks.`,
    `Pull them in with ${syncCommand}, then push again.`,
  );
}

/** What a remote really has. */
export interface RemoteRefs {
  defaultBranch: string | undefined;
  /** By branch name. */
  tips: Map<string, string>;
  /** Where to fetch those from. */
  address: string;
}

/** Asks where a push goes, which may not be where a fetch does. Of several such places, only what all have counts. */
export async function askRemote(
  git: Git,
  remote: string,
  settings: RemoteSettings,
  timeoutMs: number,
): Promise<RemoteRefs> {
  const hasPushUrl =
    settings.names.includes(remote) &&
    settings.keys.some((key) => key === `remote.${remote}.pushurl` || key.endsWith(".pushinsteadof"));
  const isPlural = hasPushUrl || settings.getAll(`remote.${remote}.url`).length > 1;
  const addresses = isPlural
    ? (await runGit(git, ["remote", "get-url", "--push", "--all", "--", remote])).trim().split("\n")
    : [remote];
  const listings = await Promise.all(
    addresses.map(async (address) => {
      const asked = await superviseGit(git, ["ls-remote", "--symref", "--", address, "HEAD", "refs/heads/*"], {
        timeoutMs,
      });
      if (asked.code !== 0) throw await transportFailure(`Asking ${remote} before the push`, asked, timeoutMs);
      return asked.stdout.toString();
    }),
  );
  const [listing = "", ...others] = listings;
  const heads = [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)\n/gm)].filter(([line]) =>
    others.every((other) => other.includes(line)),
  );
  return {
    defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1],
    tips: new Map(heads.map(([, sha = "", name = ""]) => [name, sha])),
    address: addresses[0] as string,
  };
}

/** Downloads the branches' commits, and changes no ref. A failure only means that more counts as outgoing. */
export async function fetchObjects(git: Git, address: string, branches: string[], timeoutMs: number): Promise<void> {
  const options = [
    "--quiet",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-auto-gc",
    "--no-prune",
    "--refmap=",
    "--stdin",
  ];
  await superviseGit(git, ["fetch", ...options, "--", address], {
    input: branches.map((name) => `refs/heads/${name}\n`).join(""),
    timeoutMs,
  });
}

/** A convenience for the user's next `git push`; failing to set it harms nothing. */
export async function trackDestination(git: Git, localBranch: string, { remote, branch }: Destination): Promise<void> {
  await tryGit(git, ["branch", `--set-upstream-to=refs/remotes/${remote}/${branch}`, "--", localBranch]);
}

export async function transportFailure(
  what: string,
  { timedOut, stdout, stderr }: Finished,
  timeoutMs: number,
): Promise<Failure> {
  if (timedOut) {
    return runtimeError(
      `${what} timed out after ${timeoutMs} ms.`,
      "Check the network and the pre-push hook, then resume.",
    );
  }
  const output = shorten(await maskSecrets(`${stdout}${stderr}`.replace(/(\/\/)[^/@\s]+@/g, "$1").trim()), 4000);
  const hint = /submodule paths contain changes/.test(output)
    ? "Push that submodule first, then resume."
    : "Fix what git reports, then resume: only the push is tried again. If the code needs a fix, make it and start a new run.";
  return runtimeError(`${what} failed: ${output}`, hint);
}
