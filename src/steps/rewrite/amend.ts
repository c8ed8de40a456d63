import { type PathStates, statesOf } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { configError, Failure } from "../../domain/failure.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { buildTree } from "../../git/build-trees.ts";
import { readEntries } from "../../git/diff.ts";
import { type Hooks, requireMessageHook } from "../../git/hooks.ts";
import { readIndexEntries } from "../../git/index-entries.ts";
import { updateUserIndex } from "../../git/index-file.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import { readStoredCommits, type StoredCommit, writeCommits } from "../../git/write-commits.ts";
import { assertWritable } from "../commit/series.ts";
import type { Context } from "../context.ts";
import type { Rewritten } from "../journal/rewrite.ts";
import { MESSAGE_LABEL } from "../message/writer.ts";
import { assertMovable } from "../move/guards.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { awaitFix } from "../snapshot/work.ts";
import { runPreCommit } from "./pre-commit.ts";
import { findTrunkHolding } from "./range.ts";
import { replaceTip, rewriteOnce } from "./replace-tip.ts";

export interface Amendment {
  /** The change to fold in. Without one, the commit is only reworded. */
  snapshot?: Snapshot;
  /** Checked against the message rules already. Without one, the commit keeps its own. */
  message?: string;
}

/** Folds a change into the last commit. `prepare` is called only if the commit may be amended and has not been yet. */
export async function amendLastCommit(
  ctx: Context,
  repo: Repository,
  prepare: () => Promise<Amendment>,
): Promise<Rewritten> {
  return rewriteOnce(ctx, repo, "amend", (hooks) => amend(ctx, repo, prepare, hooks));
}

async function amend(
  ctx: Context,
  repo: Repository,
  prepare: () => Promise<Amendment>,
  hooks: () => Promise<Hooks>,
): Promise<Rewritten> {
  const old = await readAmendable(ctx, repo);
  const { snapshot, message: given } = await prepare();
  const taken = statesOf(snapshot?.entries() ?? [], "after");
  const [parent = null, ...otherParents] = old.parents;
  const own = await readEntries(repo, { from: parent ?? repo.emptyTree, to: old.sha });
  const inParent = statesOf(own, "before");
  const files = [...new Set([...inParent.keys(), ...taken.keys()])].filter(
    (path) => !taken.has(path) || taken.get(path) !== inParent.get(path),
  );
  if (files.length === 0 && taken.size > 0 && otherParents.length === 0) {
    throw new Failure(
      "NO_CHANGES",
      "The change takes back all of the last commit, which would be left empty.",
      `To drop that commit, skip it in the plan of: ${ctx.spell("rewrite")}`,
    );
  }
  const resultOf = async (sha: string | null, message: string): Promise<Rewritten> => ({
    from: old.sha,
    to: sha ?? old.sha,
    commits: [
      { sha, message: await ctx.mask(message.trimEnd()), files: files.map(unquotePath), isNew: sha !== old.sha },
    ],
    successors: sha && sha !== old.sha ? [[old.sha, sha]] : [],
    uncommittedFiles: [],
  });
  const isReworded = given !== undefined && given.trim() !== old.message.trim();
  if (!isReworded && taken.size === 0) return resultOf(old.sha, old.message);
  if (ctx.isDryRun) return resultOf(null, given ?? old.message);

  assertWritable(repo);
  if (snapshot) await passPreCommit(ctx, repo, await hooks(), snapshot, taken);
  const message = isReworded ? await passMessageHook(ctx, repo, await hooks(), given) : old.message;
  const tree = await buildTree(repo, old.tree, taken);
  const [sha] = await writeCommits(repo, parent, [{ tree, message, author: old.author, otherParents }]);
  const rewritten = await resultOf(sha as string, message);
  await replaceTip(ctx, repo, "amend", rewritten, { taken, inWorkTree: taken });
  return rewritten;
}

async function readAmendable(ctx: Context, repo: Repository): Promise<StoredCommit> {
  const head = await assertMovable(ctx, repo, "amend");
  const [[commit], trunk] = await Promise.all([
    readStoredCommits(repo, ["-n1", head]),
    findTrunkHolding(ctx, repo, head),
  ]);
  if (trunk) {
    throw configError(
      `${trunk} holds the last commit, and a trunk's history is never rewritten.`,
      "Make a new commit instead: run this again without --amend.",
    );
  }
  // At the cut of a shallow clone, git hides the parents that the commit itself names.
  if (commit?.parents.length === 0 && /^tree \w+\nparent /.test(await runGit(repo, ["cat-file", "commit", head])))
    throw configError(
      "This shallow clone lacks the last commit's parent.",
      "Run git fetch --deepen=1, then run this again.",
    );
  return commit as StoredCommit;
}

async function passPreCommit(
  ctx: Context,
  repo: Repository,
  hooks: Hooks,
  snapshot: Snapshot,
  taken: PathStates,
): Promise<void> {
  const rejection = await runPreCommit(ctx, repo, hooks, snapshot.base, taken);
  if (!rejection) return;
  // A resume takes what the user staged, so that has to follow the hook, or the hook would stop every resume too.
  const { states } = await readIndexEntries(repo, [...rejection.restaged.keys()]);
  await updateUserIndex(
    repo,
    new Map([...rejection.restaged].filter(([path]) => states.get(path) === taken.get(path))),
  );
  awaitFix(ctx, snapshot);
  throw rejection.failure;
}

async function passMessageHook(ctx: Context, repo: Repository, hooks: Hooks, given: string): Promise<string> {
  const message = await requireMessageHook(repo, hooks, given, "Run the command again with a corrected message.");
  await assertCleanText(message, MESSAGE_LABEL, ctx.secrets);
  return message;
}
