import { type Failure, runtimeError } from "../domain/failure.ts";
import { maskSecrets } from "../domain/secrets/gate.ts";
import { shorten } from "../domain/text.ts";
import type { Finished } from "../system/supervise.ts";
import type { RemoteSettings } from "./remotes.ts";
import { type Git, superviseGit, tryGit } from "./run.ts";

export interface Destination {
  remote: string;
  branch: string;
  /** Set only where a push refspec names something that is no branch, such as `refs/for/main`. */
  ref?: string;
}

/** Pushes exactly `sha`, and never by force. */
export async function push(
  git: Git,
  sha: string,
  { remote, branch }: Destination,
  settings: RemoteSettings,
  timeoutMs: number,
): Promise<void> {
  // Tags and submodule commits that the user's config would send along were never scanned.
  const recursion = settings.get("push.recursesubmodules") ?? settings.get("submodule.recurse") ?? "no";
  const submodules = `--recurse-submodules=${/^(?:no|false|off|0|)$/i.test(recursion) ? "no" : "check"}`;
  const args = ["push", "--no-follow-tags", submodules, "--", remote, `${sha}:refs/heads/${branch}`];
  const pushed = await superviseGit(git, args, { timeoutMs });
  if (pushed.code !== 0) throw await transportFailure(`The push to ${remote}/${branch}`, pushed, timeoutMs);
}

export interface RemoteRefs {
  defaultBranch: string | undefined;
  /** Where the destination branch is, if it exists. */
  tip: string | undefined;
}

export async function askRemote(git: Git, { remote, branch }: Destination, timeoutMs: number): Promise<RemoteRefs> {
  const ref = `refs/heads/${branch}`;
  const asked = await superviseGit(git, ["ls-remote", "--symref", "--", remote, "HEAD", ref], { timeoutMs });
  if (asked.code !== 0) throw await transportFailure(`Asking ${remote} before the push`, asked, timeoutMs);
  const listing = asked.stdout.toString();
  return {
    defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1],
    tip: listing
      .split("\n")
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split("\t")[0],
  };
}

export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  return (await tryGit(git, ["merge-base", "--is-ancestor", ancestor, descendant])).code === 0;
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
  const hint = /\((?:fetch first|non-fast-forward)\)/.test(output)
    ? "The remote has commits that this branch lacks. Pull them in, then push."
    : /submodule paths contain changes/.test(output)
      ? "Push that submodule first, then resume."
      : "Fix what git reports, then resume: only the push is tried again.";
  return runtimeError(`${what} failed: ${output}`, hint);
}
