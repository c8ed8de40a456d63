import { configError } from "../../domain/failure.ts";
import { type Material, WrongAnswer } from "../../domain/prompt.ts";
import { plural, shorten } from "../../domain/text.ts";
import { unwrapText } from "../../domain/unwrap.ts";
import { readRemoteSettings, upstreamOf } from "../../git/remotes.ts";
import { type Position, type Repository, readOperation, readPosition } from "../../git/repository.ts";
import { findCommit, listCommits } from "../../git/revisions.ts";
import { runGit, tryGit } from "../../git/run.ts";
import { shellWords } from "../../system/shell-words.ts";
import { assertUnmoved, assertWritable, moved } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { inheritedSlot, newBranchEffect, newBranchSlot, workSlot } from "../journal/snapshot.ts";
import { assertCleanBranchName } from "../push/outgoing-secrets.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { findTarget, rememberCutFrom } from "./target.ts";
import { isSharedBranch, isTrunk } from "./trunk.ts";

export type RemoteBranches = () => Promise<string[]>;

/** Why a new branch cannot have this name, if it cannot. */
async function nameProblem(
  ctx: Context,
  repo: Repository,
  name: string,
  onRemote?: RemoteBranches,
): Promise<string | undefined> {
  await assertCleanBranchName(ctx, name);
  const shown = JSON.stringify(shorten(name, 100));
  const isValid =
    !/^(?:-|refs\/|HEAD$|@$)|\p{Cc}/u.test(name) &&
    (await tryGit(repo, ["check-ref-format", `refs/heads/${name}`])).code === 0;
  if (!isValid) return `${shown} is not a valid name for a branch.`;
  const refs = (await runGit(repo, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"])).split("\n");
  const taken = [
    ...refs.map((ref) => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "")),
    ...((await onRemote?.()) ?? []),
  ];
  // git keeps a branch as a file, so `fix` and `fix/login` cannot both exist.
  const clash = taken.find(
    (other) => other && (other === name || other.startsWith(`${name}/`) || name.startsWith(`${other}/`)),
  );
  if (clash) return `The name ${shown} is taken by the branch ${clash}, here or on a remote.`;
  return isTrunk(ctx, name, undefined) ? `${shown} is the name of a trunk.` : undefined;
}

/** Checks `--branch`. Undefined if that branch is the current one already, as after a run that stopped. */
export async function checkNewBranch(
  ctx: Context,
  repo: Repository,
  name: string,
  onRemote?: RemoteBranches,
): Promise<string | undefined> {
  if (ctx.session.recall(newBranchSlot(repo))?.name === name) return name;
  if (repo.branch === name) return undefined;
  const problem = readOperation(repo)
    ? "A merge, rebase or cherry-pick is in progress."
    : await nameProblem(ctx, repo, name, onRemote);
  if (problem)
    throw configError(
      problem,
      "Run this again with another --branch, or with none. To work on a branch that exists, use git switch first.",
    );
  return name;
}

/** A new branch starts at HEAD, so it also holds the unmerged commits of the one that it leaves. */
export function nameInherited(ctx: Context, repo: Repository): void {
  const describe = async (): Promise<string> => {
    const target = repo.branch && repo.head && (await findTarget(ctx, repo));
    if (!target || target.forkPoint === repo.head) return "";
    const commits = plural((await listCommits(repo, [repo.head as string], [target.sha])).length, "unmerged commit");
    return isTrunk(ctx, repo.branch as string, target.name)
      ? `The new branch takes along ${commits} of ${repo.branch}, which keeps them too until they are merged and it is synced.`
      : `The new branch is built on ${repo.branch}, and holds its ${commits} too. For separate work, first run: ${shellWords(["git", "switch", target.name])}`;
  };
  const warn = (warning: string): void => void (warning && ctx.warn(warning));
  ctx.meanwhile(ctx.session.read(inheritedSlot(repo), describe).then(warn));
}

/** Asks the agent for a name. It does not pause. `describeWork` gives what the branch will hold. */
export function offerBranchName(
  ctx: Context,
  repo: Repository,
  describeWork: () => Promise<Material[]>,
  onRemote: RemoteBranches,
): Promise<string | undefined> {
  return ctx.turns.offer({
    key: `${repo.root}:branch-name`,
    purpose: "branch-name",
    prompt: async () => ({
      task: "Name a new branch for this work: a few lower-case words, such as fix/retry-on-timeout. Include the ticket id if the user gave one.",
      answerShape: "branch name",
      materials: await describeWork(),
    }),
    async parse(content) {
      const name = unwrapText(content);
      const problem = await nameProblem(ctx, repo, name, onRemote);
      if (problem) throw new WrongAnswer(problem);
      return name;
    },
  });
}

/** Puts HEAD on a new branch at `from.head`, once. No file and no staging changes. Returns the repository as it then is. */
export async function switchToNewBranch(
  ctx: Context,
  repo: Repository,
  name: string,
  from: Position,
): Promise<Repository> {
  const ref = `refs/heads/${name}`;
  let isRetry = false;
  if (!ctx.session.recall(newBranchSlot(repo))) ctx.session.record(newBranchSlot(repo), { name, from: from.branch });
  await ctx.session.effect(newBranchEffect(repo), {
    async probe() {
      isRetry = true;
      return (await readPosition(repo)).branch === name || undefined;
    },
    async act() {
      assertWritable(repo);
      assertUnmoved(from, await readPosition(repo));
      const reason = `checkout: moving from ${from.branch ?? from.head} to ${name}`;
      const existing = await findCommit(repo, ref);
      if (existing && !(isRetry && existing === from.head)) throw moved(`A branch named ${name} was made meanwhile.`);
      if (from.head && !existing)
        await runGit(repo, ["update-ref", "-m", "branch: Created from HEAD", ref, from.head, ""]);
      const upstream = from.branch && upstreamOf(from.branch, await readRemoteSettings(repo));
      if (upstream && isSharedBranch(ctx, upstream.branch, undefined))
        await rememberCutFrom(repo, name, upstream.remote, upstream.branch);
      await runGit(repo, ["symbolic-ref", "-m", reason, "HEAD", ref]);
      ctx.progress(`Switched to the new branch ${name}`);
      return true as const;
    },
  });
  const work = ctx.session.recall(workSlot(repo));
  if (work && work.branch !== name) ctx.session.record(workSlot(repo), { ...work, branch: name });
  return { ...repo, branch: name };
}

/** The snapshot on the new branch, if there is to be one. */
export async function onBranch(ctx: Context, snapshot: Snapshot, name: string | undefined): Promise<Snapshot> {
  if (name === undefined) return snapshot;
  return { ...snapshot, branch: name, repo: await switchToNewBranch(ctx, snapshot.repo, name, snapshot) };
}
