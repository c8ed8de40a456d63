import { Failure } from "../../domain/failure.ts";
import { listGitPaths } from "../../domain/text.ts";
import { type LoggedCommit, readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import type { UndoPoint } from "./undo-point.ts";

/** A run that has passed every check for being taken back. */
export interface Undoable {
  /** The commits that the run made, newest first. */
  commits: LoggedCommit[];
  /** What is taken back, as in "Took back …". */
  subject: string;
  /** Returns where HEAD is afterwards, and a sentence about the state. */
  perform(): Promise<{ head: string | null; note: string }>;
}

export function cannotUndo(cause: string, hint = "Use git revert to take a commit back."): Failure {
  return new Failure("REPOSITORY_MOVED", `Cannot undo: ${cause}.`, hint);
}

export const movedOn = (): Failure => cannotUndo("the branch has moved on since that run");

export function assertOnBranch(repo: Repository, branch: string | null): void {
  if (repo.branch === branch) return;
  const [then, now] = [branch, repo.branch].map((name) => name ?? "a detached HEAD");
  throw cannotUndo(
    `HEAD has moved on to ${now}, and the last run that can be taken back was on ${then}`,
    "Switch back to take it back.",
  );
}

export const stagedSince = (gitPaths: string[]): Failure =>
  cannotUndo(
    `changes have been staged since that run (${listGitPaths(gitPaths)})`,
    "Unstage them, then run this again.",
  );

/** The commits up to the point's tip that `older` do not reach. It refuses if a remote has any of them. */
export async function readUnpushedCommits(
  repo: Repository,
  point: UndoPoint,
  older: string[],
): Promise<LoggedCommit[]> {
  const range = [point.tip, "--not", ...older];
  const [commits, unpushed] = await Promise.all([readCommits(repo, range), readCommits(repo, [...range, "--remotes"])]);
  if (point.isPushed || unpushed.length < commits.length) throw cannotUndo("the commits have been pushed");
  return commits;
}
