import { type PathStates, parseEntries, pathsIn, statesOf, updatesToReach } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { firstLine } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { updateIndex, withIndexCopy } from "../../git/index-file.ts";
import type { PrivateIndex } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import type { Drift, HookEffects, MadeCommit, Series } from "../journal/commit.ts";
import { followUpEffect, madeSlot, seriesSlot } from "../journal/commit.ts";
import type { MessageWriter } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { saveUndoPoint } from "../undo/undo-point.ts";
import { carryDrift, type Expectation, followHooks } from "./hook-drift.ts";
import { assertWritable, commitOnce } from "./one-commit.ts";
import type { CommitPlan } from "./plan.ts";
import { plannedStates } from "./planned-states.ts";
import { commitsMade } from "./series.ts";

interface Job {
  ctx: Context;
  snapshot: Snapshot;
  plan: CommitPlan;
  writer: MessageWriter;
}

interface Step {
  series: Series;
  prepareIndex(): Promise<PrivateIndex>;
  /** Called only if the commit is not simply the whole snapshot. */
  expectation(): Expectation;
}

/**
 * Makes the planned commits from a private index. The user's index keeps holding the whole snapshot, so whatever has
 * not been committed yet is still staged wherever the run stops.
 */
export async function makeCommits(
  ctx: Context,
  snapshot: Snapshot,
  plan: CommitPlan,
  writer: MessageWriter,
): Promise<void> {
  const progress = seriesSlot(snapshot.repo);
  if (ctx.session.recall(progress)?.isDone) return;
  assertWritable(snapshot.repo);
  const commitAll = plan.commits.length === 1 ? commitWhole : commitInSteps;
  await commitAll({ ctx, snapshot, plan, writer }, { snapshotNumber: snapshot.number, step: 0, parent: snapshot.head });
  ctx.session.record(progress, { ...(ctx.session.recall(progress) as Series), isDone: true });
}

async function commitWhole(job: Job, series: Series): Promise<void> {
  const { index, entries } = job.snapshot;
  await commitAndRecord(job, {
    series,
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
}

/** Starts from a copy of the user's index, whose cached file times spare git from reading every file. */
async function firstIndex(snapshot: Snapshot, { step, parent }: Series, wanted: PathStates): Promise<PrivateIndex> {
  const index = withIndexCopy(step === 0 ? await snapshot.index() : snapshot.repo);
  const current = step === 0 ? snapshot.entries() : parseEntries(await readRawDiff(index, { from: parent as string }));
  await updateIndex(index, updatesToReach(current, wanted));
  return index;
}

/** Makes one commit and notes what landed. The noting is safe to repeat after a crash. */
async function commitAndRecord(
  { ctx, snapshot, plan, writer }: Job,
  step: Step,
): Promise<HookEffects & { sha: string }> {
  const { series } = step;
  // Once a commit has landed, an interruption must not stop it from being noted.
  const repo = { ...snapshot.repo, signal: undefined };
  const recorded = ctx.session.recall(seriesSlot(repo));
  if (recorded?.snapshotNumber !== snapshot.number || series.step > recorded.step)
    ctx.session.record(seriesSlot(repo), series);
  const { sha, message, isUndisturbed } = await commitOnce(ctx, snapshot, {
    ...step,
    message: plan.keepsGitMessage ? null : (plan.commits[series.step]?.message as string),
    writer: plan.source === "provided" ? undefined : writer,
    isLast: series.step === plan.commits.length - 1,
  });

  return ctx.session.effect(followUpEffect(snapshot, series), {
    async act() {
      const { parent } = series;
      const range = { from: parent ?? repo.emptyTree, to: sha };
      const isSingle = plan.commits.length === 1;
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
        hookChange: effects.hookChange,
      };
      ctx.session.record(madeSlot(repo), [...commitsMade(ctx, repo).filter((other) => other.sha !== sha), made]);
      saveUndoPoint(ctx, snapshot, sha, isWhole);
      ctx.progress(`Committed ${sha.slice(0, 7)} ${firstLine(message)}`);
      return { ...effects, sha };
    },
  });
}
