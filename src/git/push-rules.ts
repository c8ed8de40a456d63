import { type RemoteSettings, upstreamOf, usualRemote } from "./remotes.ts";

// Where a bare `git push` would send a branch, by the rules of git-config(1).

export function pushRemoteOf(branch: string, settings: RemoteSettings): string | undefined {
  const chosen = settings.get(`branch.${branch}.pushremote`) ?? settings.get("remote.pushdefault");
  const own = settings.get(`branch.${branch}.remote`);
  // A branch cut from upstream/main belongs in the fork. git would refuse to push it, so it has no choice to follow.
  const isFromProject =
    own === "upstream" &&
    upstreamOf(branch, settings)?.branch !== branch &&
    (settings.get("push.default") ?? "simple") === "simple" &&
    !settings.get("remote.upstream.push");
  // "." is this repository, which a branch that tracks a local one names.
  return (
    [chosen, isFromProject && usualRemote(settings), own].find(
      (remote): remote is string => !!remote && remote !== ".",
    ) ?? usualRemote(settings)
  );
}

/** The ref that a push refspec or `push.default=upstream` gives the branch on `remote`, if one does. */
export function mappedRef(branch: string, remote: string, settings: RemoteSettings): string | undefined {
  const refspecs = settings.getAll(`remote.${remote}.push`);
  if (refspecs.length > 0) return refspecs.map((refspec) => applyRefspec(refspec, branch)).find(Boolean);
  const upstream = upstreamOf(branch, settings);
  const followsUpstream = ["upstream", "tracking"].includes(settings.get("push.default") ?? "");
  return followsUpstream && upstream?.remote === remote ? `refs/heads/${upstream.branch}` : undefined;
}

function applyRefspec(refspec: string, branch: string): string | undefined {
  const own = `refs/heads/${branch}`;
  const [source = "", destination] = refspec.replace(/^\+/, "").split(":");
  const [prefix = "", suffix] = source.split("*");
  if (suffix !== undefined) {
    if (!own.startsWith(prefix) || !own.slice(prefix.length).endsWith(suffix)) return undefined;
    return (destination || source).replace("*", () => own.slice(prefix.length, own.length - suffix.length));
  }
  if (![own, `heads/${branch}`, branch, "HEAD", "@"].includes(source)) return undefined;
  if (!destination) return own;
  return destination.startsWith("refs/") ? destination : `refs/heads/${destination.replace(/^heads\//, "")}`;
}
