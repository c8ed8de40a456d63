import { existsSync } from "node:fs";
import { join } from "node:path";
import { unquotePath } from "../../domain/diff/paths.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { firstLine, listGitPaths } from "../../domain/text.ts";
import { isSubmodule } from "../../git/file-update-plan.ts";
import { announceRewrite, type Hooks, hookRefused, loadHooks, requireMessageHook } from "../../git/hooks.ts";
import { indexOf } from "../../git/index-file.ts";
import type { Replacement } from "../../git/replacements.ts";
import type { Repository } from "../../git/repository.ts";
import { isAncestor } from "../../git/revisions.ts";
import { type NewCommit, writeCommits } from "../../git/write-commits.ts";
import type { Context } from "../context.ts";
import { type Synced, type SyncPlan, syncHooksEffect } from "../journal/sync.ts";
import { moveBranch } from "../move/move-branch.ts";
import { type Replay, readByIds } from "./replay.ts";
import { carryUncommitted } from "./uncommitted.ts";

const AFTER_REFUSAL = "Nothing has changed. Fix what the hook reports, then run this again.";

/** Runs the hooks that may refuse, then writes the commits. No ref holds them yet. */
export async function writeSynced(repo: Repository, plan: SyncPlan, replay: Replay): Promise<Synced> {
  const hooks = await loadHooks(repo);
  const dropped = await describeDropped(repo, plan, replay);
  if (plan.method === "rebase" && replay.commits.length + dropped.length > 0) {
    const refusal = await hooks.run("pre-rebase", [(plan.target ?? plan.remote)?.name as string]);
    if (refusal !== undefined) throw hookRefused("pre-rebase", refusal, AFTER_REFUSAL);
  }
  const commits: NewCommit[] = [];
  for (const commit of replay.commits)
    commits.push(commit.otherParents ? await checkMerge(repo, hooks, commit) : commit);
  const shas = await writeCommits(repo, replay.parent, commits);
  return {
    tip: shas.at(-1) ?? replay.parent,
    copies: replay.commits.flatMap(({ sha }, place): Synced["copies"] => (sha ? [[sha, shas[place] as string]] : [])),
    dropped,
    conflictedFiles: replay.conflictedFiles,
  };
}

export async function describeDropped(repo: Repository, plan: SyncPlan, replay: Replay): Promise<Synced["dropped"]> {
  const shas = [...plan.held, ...replay.emptied];
  const commits = await readByIds(repo, shas);
  return Promise.all(
    shas.map(async (sha) => ({ sha, subject: await maskSecrets(firstLine(commits.get(sha)?.message ?? "")) })),
  );
}

/** The hooks that `git merge` runs. The first sees the merge as staged, but the files as they still are. */
async function checkMerge(repo: Repository, hooks: Hooks, commit: NewCommit): Promise<NewCommit> {
  if (hooks.has("pre-merge-commit")) {
    const refusal = await hooks.run("pre-merge-commit", [], { repo: await indexOf(repo, commit.tree, new Map()) });
    if (refusal !== undefined) throw hookRefused("pre-merge-commit", refusal, AFTER_REFUSAL);
  }
  return { ...commit, message: await requireMessageHook(repo, hooks, commit.message, AFTER_REFUSAL) };
}

/** Moves the branch to the new commits, with the index and the files. */
export async function adoptSynced(ctx: Context, repo: Repository, plan: SyncPlan, { tip }: Synced): Promise<void> {
  const { head, remote, target, replacesRemote, cutFrom } = plan;
  const candidates: Replacement[] = [{ from: head, to: tip }];
  if (remote && replacesRemote) candidates.push({ from: remote.sha, to: tip, ...replacesRemote });
  const replacements: Replacement[] = [];
  for (const candidate of candidates) if (!(await isAncestor(repo, candidate.from, tip))) replacements.push(candidate);
  const sources = [remote, target].flatMap((source) => source?.sha ?? []);
  const carried = await carryUncommitted(repo, head, tip);
  await moveBranch(ctx, repo, { kind: "sync", from: head, to: tip, ...carried, replacements, sources, cutFrom });
  // A submodule that lags looks like an edit, and the next commit would move it back.
  const lagging = carried.files
    .filter(({ gitPath, after }) => isSubmodule(after) && existsSync(join(repo.root, unquotePath(gitPath), ".git")))
    .map(({ gitPath }) => gitPath);
  if (lagging.length > 0)
    ctx.warn(`Run git submodule update before you commit, to bring along ${listGitPaths(lagging)}.`);
}

/** Tells the hooks that watch for new history, such as one that installs dependencies. They cannot undo it. */
export async function announceSynced(ctx: Context, repo: Repository, { copies }: Synced): Promise<void> {
  await ctx.session.effect(syncHooksEffect(repo), {
    async act() {
      const hooks = await loadHooks(repo);
      const failure = await (copies.length > 0
        ? announceRewrite(repo, hooks, "rebase", copies)
        : hooks.run("post-merge", ["0"]));
      if (failure !== undefined)
        ctx.warn(`The ${copies.length > 0 ? "post-rewrite" : "post-merge"} hook failed after the sync: ${failure}`);
      return true as const;
    },
  });
}
