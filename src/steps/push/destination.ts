import type { Destination } from "../../git/push.ts";
import { mappedRef, pushRemoteOf } from "../../git/push-rules.ts";
import { knownDefaultBranch, type RemoteSettings, readRemoteSettings } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { isTrunk } from "../branch/trunk.ts";
import type { Context } from "../context.ts";

export interface PushPlan {
  branch: string | null;
  /** Where the branch belongs. Absent on a detached HEAD and without a remote. */
  destination?: Destination;
  /** Why the push will not happen, if it will not. */
  skipReason?: string;
  /** The remote's default branch, where it is known. */
  defaultBranch?: string;
  settings: RemoteSettings;
}

interface PushOptions {
  /** The remote's default branch, if it had to be asked. */
  askedDefault?: string;
  /** From `--to-trunk`, in the commands that have it. The others go by `git.autoPush`. */
  toTrunk?: boolean;
}

/** Works out where a push would go, without the network. */
export async function planPush(
  ctx: Context,
  repo: Repository,
  branch: string | null,
  { askedDefault, toTrunk }: PushOptions = {},
): Promise<PushPlan> {
  const settings = await readRemoteSettings(repo);
  if (branch === null) return { branch, settings, skipReason: "HEAD is detached" };
  const remote = pushRemoteOf(branch, settings);
  if (!remote) return { branch, settings, skipReason: "there is no remote named origin" };

  const defaultBranch = askedDefault ?? (await knownDefaultBranch(repo, remote));
  const ref = mappedRef(branch, remote, settings) ?? `refs/heads/${branch}`;
  const mapped = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  // A branch that was cut from a trunk tracks it, which is no wish to publish there.
  const name = mapped && (toTrunk || !isTrunk(ctx, mapped, defaultBranch)) ? mapped : branch;
  const destination = { remote, branch: name, ...(!mapped && { ref }) };
  const isGuarded = mapped && isTrunk(ctx, name, defaultBranch) && !(toTrunk ?? isPushChosen(ctx));
  const wayOut = toTrunk === undefined ? "--push or set git.autoPush" : "--to-trunk";
  const skipReason = isGuarded ? `${name} is a trunk; pass ${wayOut} to push there` : undefined;
  ctx.debug(`${branch} belongs at ${remote} ${destination.ref ?? name}${skipReason ? `, but ${skipReason}` : ""}`);
  return { branch, settings, destination, defaultBranch, skipReason };
}

export function isPushChosen(ctx: Context): boolean {
  return "git.autoPush" in ctx.sources;
}
