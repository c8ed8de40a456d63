import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { configError, Failure } from "../../domain/failure.ts";
import { type Repository, readOperation } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import { assertGitCanRewrite } from "../../git/version.ts";
import type { Context } from "../context.ts";
import { finishInterruptedMove } from "./finish-move.ts";
import type { MoveKind } from "./move.ts";

/** The file that marks each operation, in the order to look: a rebase may be in the middle of a merge. */
const OPERATIONS = [
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["rebase-merge", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["REVERT_HEAD", "revert"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["sequencer", "cherry-pick"],
  ["BISECT_START", "bisect"],
] as const;

/** Refuses a repository whose branch cannot safely be moved, and returns its head. It may first mend the index. */
export async function assertMovable(ctx: Context, repo: Repository, kind: MoveKind): Promise<string> {
  const command = kind === "amend" ? "commit --amend" : kind;
  const shallowness = runGit(repo, ["rev-parse", "--is-shallow-repository"]);
  const checks = [assertGitCanRewrite(repo, command), assertOnlyCheckout(repo)];
  // An old git fails the second check too, with a message that says less.
  await Promise.allSettled([shallowness, ...checks]);
  for (const check of checks) await check;
  assertNoOperation(repo);
  if (!repo.head) throw new Failure("NO_CHANGES", "The branch has no commit yet.", "Make a commit first.");
  if (kind !== "amend" && (await shallowness).trim() === "true") {
    throw configError(
      `This is a shallow clone, and ${command} needs the branch's whole history.`,
      "Run git fetch --unshallow, then run this again.",
    );
  }
  await finishInterruptedMove(ctx, repo);
  return repo.head;
}

export function assertNoOperation(repo: Repository): void {
  const marked = OPERATIONS.find(([marker]) => existsSync(join(repo.gitDir, marker)))?.[1];
  const operation = marked ?? (readOperation(repo) ? "cherry-pick" : undefined);
  if (!operation) return;
  const ending =
    operation === "bisect" ? "git bisect reset" : `git ${operation} --continue or git ${operation} --abort`;
  throw new Failure(
    "UNRESOLVED_CONFLICTS",
    `A git ${operation} is in progress.`,
    `End it with ${ending}, then run this again.`,
  );
}

/** Another work tree on the same branch would be left with an index and files that no longer match it. */
export async function assertOnlyCheckout(repo: Repository): Promise<void> {
  if (!repo.branch || !existsSync(join(repo.commonDir, "worktrees"))) return;
  const folders = (await runGit(repo, ["worktree", "list", "--porcelain", "-z"]))
    .split("\0\0")
    .map((record) => record.split("\0"))
    .filter((fields) => fields.includes(`branch refs/heads/${repo.branch}`))
    .map(([first = ""]) => first.slice("worktree ".length))
    .filter((folder) => existsSync(folder));
  if (folders.length < 2) return;
  const other = folders.find((folder) => realpathSync(folder) !== realpathSync(repo.root));
  throw configError(
    `The branch ${repo.branch} is also checked out in ${other}.`,
    "Switch that work tree to another branch, then run this again.",
  );
}
