import { existsSync } from "node:fs";
import { join } from "node:path";
import { type PathStates, pathsIn, statesOf, updatesToReach } from "../../domain/diff/entries.ts";
import { showPath, unquotePath } from "../../domain/diff/paths.ts";
import { firstLine, listPaths, listSome, once } from "../../domain/text.ts";
import { readEntries, readRawDiff } from "../../git/diff.ts";
import { updateIndex, withIndexCopy } from "../../git/index-file.ts";
import type { PrivateIndex, Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import {
  type Drift,
  followUpEffect,
  type HookEffects,
  type MadeCommit,
  madeSlot,
  type Series,
  seriesSlot,
} from "../journal/commit.ts";
import { leftOutSlot } from "../journal/snapshot.ts";
import type { MessageWriter } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { indexHolds, workTreeHolds } from "../snapshot/staging.ts";
import { forgetStaging, stageSnapshot, unstageRest } from "../snapshot/user-index.ts";
import { workOf } from "../snapshot/work.ts";
import { saveUndoPoint } from "../undo/undo-point.ts";
import { carryDrift, type Expectation, followHooks } from "./hook-drift.ts";
import { commitOnce } from "./one-commit.ts";
import { type CommitPlan, isWholeSnapshot } from "./plan.ts";
import { plannedStates } from "./planned-states.ts";
import { assertWritable, commitsMade, moved } from "./series.ts";

interface Job {
  ctx: Context;
  snapshot: Snapshot;
  plan: CommitPlan;
  writer: MessageWriter;
  /** Puts the snapshot into the user's index, if it came from the work tree. */
  stage(): Promise<void>;
}

interface Step {
  series: Series;
  prepareIndex(): Promise<PrivateIndex>;
  /** Called only if the commit is not simply the whole snapshot. */
  expectation(): Expectation;
}

/**
 * Makes the planned commits from a private index. Meanwhile the user's index holds the whole snapshot, so that it never
 * shows a commit's reverse, even after a kill. Whatever we staged and did not commit is taken out again.
 */
export async function makeCommits(
  ctx: Context,
  snapshot: Snapshot,
  plan: CommitPlan,
  writer: MessageWriter,
): Promise<void> {
  const { repo } = snapshot;
  const progress = seriesSlot(repo);
  if (plan.skipped?.length) {
    const paths = [...new Set(plan.skipped.flatMap((change) => change.paths))];
    ctx.warn(`Left uncommitted, as the plan says: changes in ${listPaths(paths, 50)}.`);
  }
  if (ctx.session.recall(progress)?.isDone) return warnOfPutBack(ctx, repo, plan);
  assertWritable(repo);
  // A hook may edit files, so what is left out is listed before it runs.
  if (existsSync(join(repo.hooksPath, "pre-commit"))) await ctx.catchUp();
  const stagedRaw = (): string => {
    const series = ctx.session.recall(progress);
    return (series?.snapshotNumber === snapshot.number && series.stagedRaw) || snapshot.raw;
  };
  const { autoStages, indexRaw } = workOf(ctx, repo);
  let isStaged = false;
  const stage = once(async () => {
    // Only a resume comes here with part of the plan done, and the rest may have been discarded meanwhile.
    const rest = { ...snapshot, raw: stagedRaw() };
    const isResumed = (ctx.session.recall(progress)?.step ?? 0) > 0;
    if (isResumed && !(await indexHolds(rest)) && !(autoStages && (await workTreeHolds(rest)))) {
      throw moved("What was left to commit has changed.");
    }
    isStaged = autoStages && indexRaw !== undefined;
    if (autoStages) await stageSnapshot(ctx, snapshot, stagedRaw(), true);
  });

  const job = { ctx, snapshot, plan, writer, stage };
  try {
    await (isWholeSnapshot(plan) ? commitWhole : commitInSteps)(job, {
      snapshotNumber: snapshot.number,
      step: 0,
      parent: snapshot.head,
    });
  } catch (error) {
    // If this fails too, the note in .git still tells the next run whose staging it is.
    if (isStaged) await unstageRest(ctx, snapshot, stagedRaw()).catch(() => {});
    throw error;
  }
  if (autoStages && plan.skipped?.length) await unstageRest(ctx, snapshot, stagedRaw());
  forgetStaging(snapshot);
  await ctx.catchUp();
  warnOfPutBack(ctx, repo, plan);
  ctx.session.record(progress, { ...(ctx.session.recall(progress) as Series), isDone: true });
}

/** A hook that stages files undoes what the run left out, and the warnings about those would then mislead. */
function warnOfPutBack(ctx: Context, repo: Repository, { skipped = [] }: CommitPlan): void {
  const leftOut = ctx.session.recall(leftOutSlot(repo)) ?? "";
  const skippedPaths = new Set(skipped.flatMap(({ paths }) => paths));
  const edited = commitsMade(ctx, repo).flatMap(({ hookChange }) => hookChange?.files ?? []);
  const putBack = [...new Set(edited)].filter(
    (path) => skippedPaths.has(path) || leftOut.includes(` ${showPath(path)}`),
  );
  if (putBack.length > 0)
    ctx.warn(
      `Your git hook staged ${listSome(putBack.map(showPath))}, so what was left out there is committed after all.`,
    );
}

async function commitWhole(job: Job, series: Series): Promise<void> {
  const { index, entries } = job.snapshot;
  await commitAndRecord(job, {
    series,
    // A copy, since hooks may write to it.
    prepareIndex: async () => withIndexCopy(await index()),
    expectation() {
      const wanted = statesOf(entries(), "after");
      return { planned: wanted, wanted, atHead: statesOf(entries(), "before"), drift: new Map() };
    },
  });
}

async function commitInSteps(job: Job, first: Series): Promise<void> {
  const { ctx, snapshot, plan } = job;
  const atHead = statesOf(snapshot.entries(), "before");
  const planned: PathStates = new Map();
  const drift = new Map<string, Drift>();
  let series = first;
  let index: PrivateIndex | undefined;

  for (const [step, states] of (await plannedStates(snapshot, plan)).entries()) {
    const wanted: PathStates = new Map();
    for (const [path, state] of states) {
      const carried = drift.has(path) ? await carryDrift(snapshot.repo, state, drift.get(path)) : state;
      if (carried !== atHead.get(path)) wanted.set(path, carried);
      planned.set(path, state);
    }
    if (wanted.size === 0) {
      const subject = firstLine(plan.commits[step]?.message ?? "");
      ctx.warn(`No commit was made for "${subject}": a hook had added its changes to an earlier one.`);
      continue;
    }

    series = { ...series, step };
    const prepareIndex = async (): Promise<PrivateIndex> => {
      if (index) await updateIndex(index, wanted);
      else index = await firstIndex(snapshot, series, wanted);
      return index;
    };
    const landed = await commitAndRecord(job, {
      series,
      prepareIndex,
      expectation: () => ({ planned, wanted, atHead, drift }),
    });
    for (const [path, state] of wanted) atHead.set(path, state);
    for (const [path, change] of landed.drift) {
      drift.set(path, change);
      atHead.set(path, change.committed);
    }
    series = { ...series, parent: landed.sha, stagedRaw: landed.stagedRaw ?? series.stagedRaw };
  }
  ctx.session.record(seriesSlot(snapshot.repo), {
    ...(ctx.session.recall(seriesSlot(snapshot.repo)) as Series),
    stagedRaw: series.stagedRaw,
  });
}

/** Starts from a copy of the user's index, whose cached file times spare git from reading every file. */
async function firstIndex(snapshot: Snapshot, { step, parent }: Series, wanted: PathStates): Promise<PrivateIndex> {
  const index = withIndexCopy(step === 0 ? await snapshot.index() : snapshot.repo);
  const current = step === 0 ? snapshot.entries() : await readEntries(index, { from: parent as string });
  await updateIndex(index, updatesToReach(current, wanted));
  return index;
}

/** Makes one commit and notes what landed. The noting is safe to repeat after a crash. */
async function commitAndRecord(
  { ctx, snapshot, plan, writer, stage }: Job,
  step: Step,
): Promise<HookEffects & { sha: string }> {
  const { series } = step;
  // Once a commit has landed, an interruption must not stop it from being noted.
  const repo = { ...snapshot.repo, signal: undefined };
  const recorded = ctx.session.recall(seriesSlot(repo));
  const isNews = recorded?.snapshotNumber !== snapshot.number || series.step > recorded.step;
  if (isNews || (series.step === recorded.step && series.parent !== recorded.parent))
    ctx.session.record(seriesSlot(repo), series);
  const { sha, message, isUndisturbed } = await commitOnce(ctx, snapshot, {
    ...step,
    stage,
    message: plan.keepsGitMessage ? null : (plan.commits[series.step]?.message as string),
    writer: plan.source === "provided" ? undefined : writer,
    isLast: series.step === plan.commits.length - 1,
  });

  return ctx.session.effect(followUpEffect(snapshot, series), {
    async act() {
      const { parent } = series;
      const range = { from: parent ?? repo.emptyTree, to: sha };
      const isSingle = isWholeSnapshot(plan);
      const raw = isSingle && isUndisturbed ? snapshot.raw : await readRawDiff(repo, range);
      const isWhole = isSingle && raw === snapshot.raw;
      const effects: HookEffects = isWhole
        ? { drift: [] }
        : await followHooks({ ...snapshot, repo }, range, raw, step.expectation());
      const made: MadeCommit = {
        sha,
        parent,
        message,
        files: pathsIn(raw).map(unquotePath),
        hasDrift: effects.drift.length > 0,
        hookChange: effects.hookChange,
      };
      ctx.session.record(madeSlot(repo), [...commitsMade(ctx, repo).filter((other) => other.sha !== sha), made]);
      saveUndoPoint(ctx, snapshot, sha, isWhole);
      ctx.progress(`Committed ${sha.slice(0, 7)} ${firstLine(message)}`);
      return { ...effects, sha };
    },
  });
}
