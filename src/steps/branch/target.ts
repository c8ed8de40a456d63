import { mappedRef } from "../../git/push-rules.ts";
import {
  knownDefaultBranch,
  type RemoteSettings,
  readRemoteSettings,
  upstreamOf,
  usualRemote,
} from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { firstMergeBase } from "../../git/revisions.ts";
import { runGit, tryGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { isSharedBranch, isTrunk } from "./trunk.ts";

/** The branch that a branch is to be merged into. */
export interface Target {
  name: string;
  /** Absent for a local branch. */
  remote?: string;
  ref: string;
  sha: string;
  /** Where HEAD left it. Null if they share no history. */
  forkPoint: string | null;
}

interface TargetHints {
  /** From a flag. */
  named?: string;
  pullRequestBase?: string;
}

type Candidate = Pick<Target, "name" | "remote">;

const REMOTE_OF_PROJECT = "upstream";
const PULL_REQUEST_BASE = "scha-base";
const CUT_FROM = "scha-cut-from";

/** The current branch's target, as far as this clone knows without the network. A trunk's is its own remote branch. */
export async function findTarget(ctx: Context, repo: Repository, hints: TargetHints = {}): Promise<Target | undefined> {
  const candidates = await listCandidates(ctx, repo, hints);
  const refOf = ({ remote, name }: Candidate): string =>
    remote ? `refs/remotes/${remote}/${name}` : `refs/heads/${name}`;
  const listing =
    candidates.length > 0
      ? await runGit(repo, ["for-each-ref", "--format=%(refname) %(objectname)", "--", ...candidates.map(refOf)])
      : "";
  const shaOf = new Map(listing.split("\n").map((line) => line.split(" ") as [string, string]));
  const found = candidates.find((candidate) => shaOf.has(refOf(candidate)));
  ctx.debug(`The target of ${repo.branch ?? "HEAD"} is ${found ? refOf(found) : "unknown"}`);
  if (!found) return undefined;
  const sha = shaOf.get(refOf(found)) as string;
  const forkPoint = (repo.head && (await firstMergeBase(repo, repo.head, [sha]))) || null;
  return { ...found, ref: refOf(found), sha, forkPoint };
}

async function listCandidates(
  ctx: Context,
  repo: Repository,
  { named, pullRequestBase }: TargetHints,
): Promise<Candidate[]> {
  const { targetBranch, skipBranches } = ctx.config.pullRequestCreation;
  const settings = await readRemoteSettings(repo);
  const branch = repo.branch ?? "";
  const upstream = upstreamOf(branch, settings);
  const remotes = [...new Set([REMOTE_OF_PROJECT, usualRemote(settings), upstream?.remote, ...settings.names])].filter(
    (name): name is string => settings.names.includes(name as string),
  );
  // A remote's copy comes first, since the local one may be behind.
  const everywhere = (name: string | undefined): Candidate[] =>
    name ? [...remotes.map((remote) => ({ remote, name })), { name }] : [];
  const isFlagged = ctx.sources["pullRequestCreation.targetBranch"]?.startsWith("flag");
  if (named || isFlagged) return everywhere(named || targetBranch);

  const defaults = await Promise.all(remotes.map((remote) => knownDefaultBranch(repo, remote)));
  const defaultBranch = defaults.find(Boolean);
  if (isSharedBranch(ctx, branch, defaultBranch)) {
    const own = [...(upstream ? [{ remote: upstream.remote, name: upstream.branch }] : []), ...everywhere(branch)];
    if (isTrunk(ctx, branch, defaultBranch) || upstream?.branch === branch) return own;
  }
  const remembered = (key: string): Candidate[] => {
    const [remote, name] = settings.get(`branch.${branch}.${key}`)?.split(" ") ?? [];
    return name ? [{ remote, name }] : [];
  };
  return [
    ...everywhere(pullRequestBase),
    ...remembered(PULL_REQUEST_BASE),
    ...everywhere(targetBranch),
    ...remembered(CUT_FROM),
    ...(upstream && isCutFrom(branch, upstream, settings) ? [{ remote: upstream.remote, name: upstream.branch }] : []),
    ...[defaultBranch, ...skipBranches, "trunk"].flatMap(everywhere),
  ];
}

/** An upstream of another name is where the branch began, unless git is told to push there. */
function isCutFrom(branch: string, upstream: { remote: string; branch: string }, settings: RemoteSettings): boolean {
  return upstream.branch !== branch && mappedRef(branch, upstream.remote, settings) !== `refs/heads/${upstream.branch}`;
}

/** Notes the base of the branch's open pull request. git keeps the note through a rename, and drops it with the branch. */
export async function rememberTarget(repo: Repository, branch: string, remote: string, name: string): Promise<void> {
  await tryGit(repo, ["config", `branch.${branch}.${PULL_REQUEST_BASE}`, `${remote} ${name}`]);
}

export async function rememberCutFrom(repo: Repository, branch: string, remote: string, name: string): Promise<void> {
  await writeCutFromNote(repo, branch, `${remote} ${name}`);
}

/** The note of where the branch was cut from, as "<remote> <name>". */
export function cutFromNote(branch: string, settings: RemoteSettings): string | null {
  return settings.get(`branch.${branch}.${CUT_FROM}`) ?? null;
}

export async function writeCutFromNote(repo: Repository, branch: string, note: string | null): Promise<void> {
  const key = `branch.${branch}.${CUT_FROM}`;
  await tryGit(repo, note === null ? ["config", "--unset", key] : ["config", key, note]);
}

/** The name of the remote branch that `branch` was cut from, if that is known. */
export function cutFrom(branch: string, settings: RemoteSettings): string | undefined {
  const upstream = upstreamOf(branch, settings);
  const remembered = cutFromNote(branch, settings)?.split(" ")[1];
  return remembered ?? (upstream && isCutFrom(branch, upstream, settings) ? upstream.branch : undefined);
}
