import { loadCommitterSettings } from "../../config/committer-file.ts";
import type { CommitterSettings } from "../../config/committer-keys.ts";
import { Failure } from "../../domain/failure.ts";
import type { Repository } from "../../git/repository.ts";
import { checkNewBranch, nameInherited } from "../../steps/branch/new-branch.ts";
import { type CommitPlan, offerCommitPlan, singleCommit } from "../../steps/commit/plan.ts";
import { assertNoPatchUnderway } from "../../steps/commit/series.ts";
import type { Context } from "../../steps/context.ts";
import { committerSlot, describedSlot } from "../../steps/journal/message.ts";
import { refusedSlot } from "../../steps/journal/snapshot.ts";
import { loadMessageWriter, type MessageWriter, readSubjectsEarly } from "../../steps/message/writer.ts";
import { finishInterruptedMove } from "../../steps/move/finish-move.ts";
import type { Snapshot } from "../../steps/snapshot/snapshot.ts";
import { snapshotOptions, takeSnapshot } from "../../steps/snapshot/take.ts";
import { workOf } from "../../steps/snapshot/work.ts";
import type { CommitFlags } from "./definition.ts";

export interface Prepared {
  snapshot: Snapshot;
  writer: MessageWriter;
  /** The branch to create first. */
  branch: string | undefined;
  /** Undefined until the agent has answered. */
  plan: CommitPlan | undefined;
}

/** With --keep-snapshot, a repository that was refused before it had a snapshot gets none on a resume either. */
export async function prepareOnce(
  ctx: Context,
  flags: CommitFlags,
  repo: Repository,
  startPath: string,
): Promise<Prepared> {
  const earlier = ctx.session.recall(refusedSlot(repo));
  if (earlier) throw new Failure(earlier.code, earlier.message, earlier.hint, earlier.fields);
  try {
    return await prepare(ctx, flags, repo, startPath);
  } catch (error) {
    if (error instanceof Failure && flags["keep-snapshot"] && !workOf(ctx, repo)?.isKept)
      ctx.session.record(refusedSlot(repo), { ...error, message: error.message });
    throw error;
  }
}

/** Takes one repository's snapshot and decides its commits, offering a turn if the agent is needed. */
async function prepare(ctx: Context, flags: CommitFlags, repo: Repository, startPath: string): Promise<Prepared> {
  assertNoPatchUnderway(repo);
  await finishInterruptedMove(ctx, repo);
  const branch = flags.branch === undefined ? undefined : await checkNewBranch(ctx, repo, flags.branch);
  if (branch !== undefined) nameInherited(ctx, repo);
  if (flags.verbatim === undefined && !ctx.config.commitMessage.input) readSubjectsEarly(ctx, repo);
  const committer = await ctx.session.read(committerSlot(repo), () => loadCommitterSettings(startPath));
  const snapshot = await takeSnapshot(ctx, repo, {
    ...snapshotOptions(ctx, flags),
    exclude: [...committer.exclude_patterns, ...flags.exclude],
    isPinned: flags["keep-snapshot"],
  });
  const writer = await loadMessageWriter(
    ctx,
    { ...snapshot, branch: branch ?? snapshot.branch },
    { committer, request: flags.message },
  );
  return { snapshot, writer, branch, plan: await decidePlan(ctx, flags, snapshot, writer, committer) };
}

async function decidePlan(
  ctx: Context,
  flags: CommitFlags,
  snapshot: Snapshot,
  writer: MessageWriter,
  committer: CommitterSettings,
): Promise<CommitPlan | undefined> {
  const { verbatim } = flags;
  if (verbatim !== undefined) return singleCommit(writer.checkVerbatim(verbatim), "provided");
  if (snapshot.fileCount < committer.subagent_message_min_files && !snapshot.operation && flags.message === undefined) {
    const message = await ctx.session.read(describedSlot(snapshot), async () => (await writer.fallback()) ?? null);
    if (message) return singleCommit(message, "generated");
  }
  const groups = committer.staged_commits && snapshot.fileCount >= committer.subagent_grouping_min_files;
  const split = flags.split ?? (groups ? "auto" : "off");
  return (await offerCommitPlan(ctx, snapshot, writer, split)).plan;
}
