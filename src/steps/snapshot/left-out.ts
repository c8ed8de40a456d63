import { pathsIn } from "../../domain/diff/entries.ts";
import { showPath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { listGitPaths, listSome } from "../../domain/text.ts";
import type { LeftOut } from "../../domain/unsafe-files.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import type { Unstaged } from "../../git/stage.ts";
import type { Context } from "../context.ts";
import { leftOutSlot, type SnapshotRecord } from "../journal/snapshot.ts";
import { workOf } from "./work.ts";

// Whatever a run does not take is named, so that nobody believes it reviewed or committed.

const NAMED_FILES = 50;

const listFiles = (gitPaths: string[]): string => listGitPaths(gitPaths, NAMED_FILES);

function describeUnsafe(leftOut: LeftOut[]): string | false {
  const names = leftOut.map(({ path, reason }) => `${showPath(path)} (${reason})`);
  return leftOut.length > 0 && `Left unstaged: ${listSome(names, NAMED_FILES)}.`;
}

/** Why an edit is missing from a snapshot, by where the snapshot came from. */
const CAUSES = {
  index: (edits: string) =>
    `Left out, since they are not staged: ${edits}. To take every change, run the command again with --all.`,
  "work-tree": (edits: string) => `Left out, since they were edited after the run began: ${edits}.`,
  narrowed: (edits: string) => `Left out, since they were edited before the first call or after the replies: ${edits}.`,
};

/** Names the edits that a snapshot lacks. */
export async function nameLeftOut(
  ctx: Context,
  repo: Repository,
  unstaged: Promise<Unstaged>,
  source: keyof typeof CAUSES,
): Promise<void> {
  const { changed, deleted, leftOut } = await unstaged;
  const edits = listFiles([...changed, ...deleted]);
  await keepWarning(ctx, repo, [edits && CAUSES[source](edits), describeUnsafe(leftOut)]);
}

export function nameUnsafe(ctx: Context, repo: Repository, leftOut: LeftOut[]): Promise<void> {
  return keepWarning(ctx, repo, [describeUnsafe(leftOut)]);
}

/** Once commits have begun, later edits are no longer this run's concern, and the last warning stands. */
export function repeatLeftOut(ctx: Context, repo: Repository): void {
  const warning = ctx.session.recall(leftOutSlot(repo)) ?? describeUnsafe(workOf(ctx, repo).leftOut ?? []);
  if (warning) ctx.warn(warning);
}

async function keepWarning(ctx: Context, repo: Repository, sentences: (string | false)[]): Promise<void> {
  const warning = await maskSecrets(sentences.filter(Boolean).join(" "));
  if (warning !== (ctx.session.recall(leftOutSlot(repo)) ?? "")) ctx.session.record(leftOutSlot(repo), warning);
  if (warning) ctx.warn(warning);
}

export function warnOfNewSnapshot(ctx: Context, before: SnapshotRecord, after: SnapshotRecord, isFix: boolean): void {
  if (!isFix) ctx.warn("The staged content changed, so the earlier answers are void.");
  const [then, now] = [new Set(pathsIn(before.raw)), new Set(pathsIn(after.raw))];
  const joined = [...now].filter((gitPath) => !then.has(gitPath));
  // Once some commits have landed, their files have not left the change but finished.
  const left = before.head === after.head ? [...then].filter((gitPath) => !now.has(gitPath)) : [];
  if (joined.length > 0) ctx.warn(`Now part of the change: ${listFiles(joined)}.`);
  if (left.length > 0) ctx.warn(`No longer part of the change: ${listFiles(left)}.`);
}

export class NothingToTake extends Failure {
  /** Says what is uncommitted all the same. */
  leftOut?: string;
}

/** `leftOut` is given if every change was looked at. */
export async function nothingToTake(
  repo: Repository,
  wouldAutoStage: boolean,
  leftOut: LeftOut[] | undefined,
): Promise<Failure> {
  if (leftOut || (await runGit(repo, ["status", "--porcelain", "--untracked-files=normal"])) === "") {
    const unsafe = describeUnsafe(leftOut ?? []) || "";
    const failure = new NothingToTake(
      "NO_CHANGES",
      `There is nothing to commit. ${unsafe}`.trim(),
      "Make or stage a change, then run this again.",
    );
    failure.leftOut = unsafe;
    return failure;
  }
  const hint = "Stage the change with git add, or run this again with --all.";
  if (wouldAutoStage)
    return new Failure("WOULD_AUTO_STAGE", "Nothing is staged. A real run would stage every change.", hint);
  const failure = new NothingToTake("NO_STAGED_DIFF", "Nothing is staged.", hint);
  failure.leftOut = `Uncommitted changes are left out, since nothing is staged. ${hint}`;
  return failure;
}
