import { configError } from "../../domain/failure.ts";
import { joinLines, listPaths, plural } from "../../domain/text.ts";
import type { Command, Completion } from "../../engine/command.ts";
import { planFileUpdate } from "../../git/file-update-plan.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import type { Repository } from "../../git/repository.ts";
import { assertUnmoved } from "../../steps/commit/series.ts";
import type { Context, Report } from "../../steps/context.ts";
import { type Synced, type SyncPlan, syncedSlot, syncPlanSlot } from "../../steps/journal/sync.ts";
import { assertMovable } from "../../steps/move/guards.ts";
import { assertFilesFit, recallMove } from "../../steps/move/move-branch.ts";
import { planSync } from "../../steps/sync/plan.ts";
import { keepingAnswers, replayAndResolve } from "../../steps/sync/resolve.ts";
import { fetchSources } from "../../steps/sync/sources.ts";
import { assertNothingUnmerged, carryUncommitted } from "../../steps/sync/uncommitted.ts";
import { adoptSynced, announceSynced, describeDropped, writeSynced } from "../../steps/sync/write.ts";
import type { sync } from "./definition.ts";
import type { SyncFields } from "./schema.ts";

export const command: Command<typeof sync, SyncFields> = {
  blank: () => ({
    repositoryPath: null,
    branch: null,
    target: null,
    remoteBranch: null,
    method: null,
    previousHeadSha: null,
    headSha: null,
    takenCommitCount: 0,
    droppedCommits: [],
    conflictedFiles: [],
    dryRun: false,
  }),
  async run(ctx, flags, report) {
    const opened = await ctx.repository();
    const repo = ctx.isDryRun ? withScratchObjects(opened) : opened;
    report({ repositoryPath: repo.root, branch: repo.branch, headSha: repo.head, dryRun: ctx.isDryRun });
    const hasMoved = (await recallMove(ctx, repo)) !== undefined;
    if (!hasMoved) await assertSyncable(ctx, repo);

    const plan = await ctx.session.read(syncPlanSlot(repo), async () =>
      planSync(ctx, repo, await fetchSources(ctx, repo, repo.branch as string, flags.onto), flags.merge),
    );
    if (!hasMoved) assertUnmoved(plan, repo);
    for (const warning of plan.warnings) ctx.warn(warning);
    report({
      target: plan.target?.name ?? null,
      remoteBranch: plan.remote?.name ?? null,
      previousHeadSha: plan.head,
      takenCommitCount: plan.takenCount,
    });
    if (ctx.isDryRun && !hasMoved) return preview(ctx, repo, plan, report);

    const synced = await ctx.session.read(syncedSlot(repo), async () => {
      const replay = await replayAndResolve(ctx, repo, plan);
      return keepingAnswers(ctx, repo, writeSynced(repo, plan, replay));
    });
    if (synced.tip === plan.head) return { status: "ok", summary: upToDate(plan) };
    if (!hasMoved) await keepingAnswers(ctx, repo, adoptSynced(ctx, repo, plan, synced));
    const method = methodOf(plan, synced.copies.length, synced.dropped);
    report({ method, headSha: synced.tip, droppedCommits: synced.dropped, conflictedFiles: synced.conflictedFiles });
    if (synced.tip === plan.target?.sha && synced.dropped.length > 0)
      ctx.warn(
        `${plan.target.name} holds all of ${plan.branch}'s work. Give --branch to start the next piece on a new branch.`,
      );
    if (!ctx.isDryRun) await announceSynced(ctx, repo, synced);
    return {
      status: "ok",
      summary: `${summarize(plan, method, "done")} Any uncommitted work is kept, and nothing was pushed.`,
    };
  },
  text: ({ summary, error, droppedCommits, conflictedFiles, dryRun }) =>
    error
      ? ""
      : joinLines(
          summary,
          conflictedFiles.length > 0 && `${dryRun ? "Conflicts" : "Resolved"}: ${listPaths(conflictedFiles, 20)}`,
          ...droppedCommits.map(({ sha, subject }) => `Dropped, as it adds nothing now: ${sha.slice(0, 7)} ${subject}`),
        ),
};

async function assertSyncable(ctx: Context, repo: Repository): Promise<void> {
  await assertMovable(ctx, repo, "sync");
  if (!repo.branch) throw configError("HEAD is detached, so there is no branch to sync.", "Switch to a branch first.");
  await assertNothingUnmerged(repo);
}

async function preview(
  ctx: Context,
  repo: Repository,
  plan: SyncPlan,
  report: Report<SyncFields>,
): Promise<Completion> {
  const replay = await replayAndResolve(ctx, repo, plan);
  if (replay.commits.length === 0 && replay.parent === plan.head) return { status: "ready", summary: upToDate(plan) };
  const isSettled = replay.open.length === 0;
  if (isSettled)
    assertFilesFit(await planFileUpdate(repo, (await carryUncommitted(repo, plan.head, replay.tree)).files), "sync");
  const droppedCommits = await describeDropped(repo, plan, replay);
  const method = methodOf(plan, replay.commits.length, droppedCommits);
  report({ method, droppedCommits, conflictedFiles: replay.conflictedFiles });
  const asking = isSettled ? "" : ` It would ask about ${plural(replay.open.length, "conflict")}.`;
  return { status: "ready", summary: summarize(plan, method, "planned") + asking };
}

function methodOf(plan: SyncPlan, copiedCount: number, dropped: Synced["dropped"]): NonNullable<SyncFields["method"]> {
  const makesNothing = plan.method === "merge" ? plan.steps.length === 0 : copiedCount + dropped.length === 0;
  return makesNothing ? "fast-forward" : plan.method;
}

const WORDS = {
  rebase: { done: "Rebased", planned: "Would rebase", link: "onto" },
  merge: { done: "Updated", planned: "Would update", link: "by a merge with" },
  "fast-forward": { done: "Fast-forwarded", planned: "Would fast-forward", link: "to catch up with" },
};

function summarize(
  { branch, target, remote, takenCount }: SyncPlan,
  method: keyof typeof WORDS,
  tense: "done" | "planned",
): string {
  const taken = target && takenCount > 0 ? `, taking in ${plural(takenCount, "commit")} from ${remote?.name}` : "";
  return `${WORDS[method][tense]} ${branch} ${WORDS[method].link} ${(target ?? remote)?.name}${taken}.`;
}

function upToDate({ branch, target, remote }: SyncPlan): string {
  const names = [...new Set([remote, target].flatMap((source) => source?.name ?? []))];
  return names.length > 0
    ? `${branch} is up to date with ${names.join(" and ")}.`
    : `${branch} has no remote branch to catch up with.`;
}
