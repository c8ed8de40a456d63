import type { PathStates } from "../../domain/diff/entries.ts";
import { assertNoSecrets } from "../../domain/secrets/gate.ts";
import { idsIn } from "../../domain/split/changes.ts";
import { carrierCommit } from "../../git/fast-import.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import type { Repository } from "../../git/repository.ts";
import { mayAccess } from "../../system/files.ts";
import { assertWritable } from "../commit/series.ts";
import type { Context } from "../context.ts";
import { type Rewritten, type UncommittedWork, uncommittedSlot } from "../journal/rewrite.ts";
import { assertMovable } from "../move/guards.ts";
import { askForPlan } from "./ask-plan.ts";
import type { AcceptedPlan, Job } from "./job.ts";
import { passNewMessages } from "./messages.ts";
import { writeNewCommits } from "./new-commits.ts";
import { takenStates } from "./planned-steps.ts";
import { runPreCommit } from "./pre-commit.ts";
import { openRange, type RangeStart } from "./range.ts";
import { readOneDiff } from "./read-history.ts";
import { replaceTip, rewriteOnce } from "./replace-tip.ts";
import { captureWork, expectFix, isTouched } from "./uncommitted.ts";

type RewriteOptions = RangeStart & Pick<Job, "split" | "request">;

/** Asks for the history that the branch should have, and gives it that history with one move. */
export async function rewriteBranch(ctx: Context, repo: Repository, options: RewriteOptions): Promise<Rewritten> {
  return rewriteOnce(ctx, repo, "rewrite", (hooks) => planAndMove(ctx, repo, { ...options, hooks }));
}

async function planAndMove(
  ctx: Context,
  own: Repository,
  options: RewriteOptions & Pick<Job, "hooks">,
): Promise<Rewritten> {
  const head = await assertMovable(ctx, own, "rewrite");
  const range = await openRange(ctx, own, head, options);
  const keepsObjects = !ctx.isDryRun && mayAccess(own.objectsPath, "write");
  const repo = keepsObjects ? own : withScratchObjects(own);
  const job = { ...options, ctx, repo, range };

  const accepted = await planCurrentWork(job, keepsObjects);
  const taken = await takenStates(repo, accepted.history, accepted.plan);
  if (accepted.history.hasSecrets) await assertCleanContent(job, taken);
  if (ctx.isDryRun) return writeNewCommits(job, accepted);

  assertWritable(own);
  // This can pause, so it goes first, or pre-commit would run more than once.
  const worded = await passNewMessages(job, accepted);
  const rejection = await runPreCommit(ctx, repo, await job.hooks(), head, taken);
  if (rejection) {
    expectFix(ctx, repo, accepted.work);
    throw rejection.failure;
  }
  const rewritten = await writeNewCommits(job, worded);
  const inWorkTree = new Map(accepted.history.edits.map(({ after }) => [after.gitPath, after.state]));
  if (rewritten.to !== head) await replaceTip(ctx, repo, "rewrite", rewritten, { taken, inWorkTree });
  return rewritten;
}

/** A plan is void if a file that it takes new content from has been edited since. Other edits simply stay uncommitted. */
async function planCurrentWork(job: Job, keepsObjects: boolean): Promise<AcceptedPlan> {
  const { ctx, repo, range } = job;
  const known = ctx.session.recall(uncommittedSlot(repo));
  const capture = async (): Promise<UncommittedWork> => {
    const work = await captureWork(ctx, repo, range.head, keepsObjects);
    if (known && work.sha !== known.sha) ctx.warn("The uncommitted changes are not as they were, so plan again.");
    return ctx.session.record(uncommittedSlot(repo), work);
  };
  if (!known || known.isOutdated) return askForPlan(job, await capture());

  const accepted = await askForPlan(job, known);
  const placed = new Set(accepted.plan.commits.flatMap(idsIn));
  const takenPaths = accepted.history.changes.flatMap(({ id, commit, gitPaths }) =>
    !commit && placed.has(id) ? gitPaths : [],
  );
  return isTouched(repo, known, new Set(takenPaths)) ? askForPlan(job, await capture()) : accepted;
}

/** Only what is new to the branch counts: a plan must be able to take an old secret out. */
async function assertCleanContent({ ctx, repo, range }: Job, states: PathStates): Promise<void> {
  const sha = await carrierCommit(repo, range.head, states);
  const { secrets } = await readOneDiff(ctx, repo, { sha, parents: [range.head] });
  await assertNoSecrets(
    secrets,
    ctx.secrets.allow,
    "Take it out of the file and resume, or run this again and leave it out of the plan.",
  );
}
