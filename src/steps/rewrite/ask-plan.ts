import { loadCommitterSettings } from "../../config/committer-file.ts";
import type { PathStates } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { WrongAnswer } from "../../domain/prompt.ts";
import { commitIdAt, type HistoryChange, indexOfCommit } from "../../domain/rewrite/history.ts";
import type { RewritePlan } from "../../domain/rewrite/plan.ts";
import { rewritePrompt } from "../../domain/rewrite/prompt.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { once } from "../../domain/text.ts";
import { type Hooks, runMessageHook } from "../../git/hooks.ts";
import type { Repository } from "../../git/repository.ts";
import type { SplitMode } from "../commit/plan.ts";
import type { Context } from "../context.ts";
import { committerSlot } from "../journal/message.ts";
import { type HistoryRecord, historySlot, type UncommittedWork } from "../journal/rewrite.ts";
import { loadMessageWriter, MESSAGE_LABEL, type MessageWriter } from "../message/writer.ts";
import { plannedSteps } from "./planned-steps.ts";
import type { Range } from "./range.ts";
import { readHistory, readOneDiff } from "./read-history.ts";

/** What stays the same through one run of `rewrite`. */
export interface Job {
  ctx: Context;
  repo: Repository;
  range: Range;
  split: SplitMode;
  /** What the user asked for. */
  request: string | undefined;
  hooks(): Promise<Hooks>;
}

export interface AcceptedPlan {
  work: UncommittedWork;
  history: HistoryRecord;
  plan: RewritePlan;
  /** The paths that each planned commit sets. */
  steps: PathStates[];
}

/** Pauses until the agent has given a plan that applies to this state of the uncommitted work. */
export async function askForPlan(job: Job, work: UncommittedWork): Promise<AcceptedPlan> {
  const { ctx, repo, range, split, request } = job;
  const key = `${repo.root}#rewrite-${work.sha}`;
  const read = once(() => readHistory(ctx, repo, range, work.sha, split));
  const history = await ctx.session.read(historySlot({ key }), async () => (await read()).history);
  let steps: PathStates[] | undefined;

  const plan = await ctx.turns.ask<RewritePlan>({
    key: `${key}:plan`,
    purpose: "rewrite-plan",
    async prompt() {
      const { shown, raw } = await read();
      const writer = await loadWriter(job, key, raw);
      const [guidance, maxChars] = [await writer.guidance(), writer.settings.maxDiffChars];
      return rewritePrompt({ subject: key, commits: shown, changes: history.changes, request, guidance, maxChars });
    },
    async parse(content) {
      const { parseRewritePlan } = await import("../../domain/rewrite/plan.ts");
      const commitIds = range.commits.map((_, index) => commitIdAt(index));
      const plan = await parseRewritePlan(content, commitIds, history.changes, diffReader(job, work));
      if (plan.commits.length === 0 && !range.base) throw new WrongAnswer("The branch must keep at least one commit.");
      steps = await plannedSteps(repo, history, plan);
      return withFinalMessages(
        job,
        plan,
        once(() => loadWriter(job, key, "")),
      );
    },
  });
  return { work, history, plan, steps: steps ?? (await plannedSteps(repo, history, plan)) };
}

/** New messages follow the same rules as those of `commit`. `raw` only suggests scopes. */
async function loadWriter({ ctx, repo, range }: Job, key: string, raw: string): Promise<MessageWriter> {
  const committer = await ctx.session.read(committerSlot(repo), () =>
    loadCommitterSettings(ctx.repoPaths[0] ?? ctx.cwd),
  );
  // The messages being rewritten are often "wip", so the style comes from the commits before them.
  const change = { repo, key, head: range.base, branch: range.branch, raw, files: async () => [] };
  return loadMessageWriter(ctx, change, { committer });
}

function diffReader({ ctx, repo, range }: Job, work: UncommittedWork): (change: HistoryChange) => Promise<FileDiff[]> {
  const diffs = new Map<string | null, FileDiff[]>();
  return async ({ commit: id }) => {
    const commit = (id && range.commits[indexOfCommit(id)]) || { sha: work.sha, parents: [range.head] };
    if (!diffs.has(id)) diffs.set(id, (await readOneDiff(ctx, repo, commit)).files);
    return diffs.get(id) as FileDiff[];
  };
}

/** Checks each new message and runs commit-msg on it, so that a refusal is a correction with the hook's words. */
async function withFinalMessages(
  job: Job,
  plan: RewritePlan,
  writer: () => Promise<MessageWriter>,
): Promise<RewritePlan> {
  const { ctx, repo, range } = job;
  for (const [index, commit] of plan.commits.entries()) {
    const old = commit.source && range.commits[indexOfCommit(commit.source)]?.message;
    if (old && old.trim() === commit.message?.trim()) commit.message = undefined;
    if (commit.message === undefined) continue;
    const accepted = await (await writer()).accept(commit.message).catch((error: unknown) => {
      throw error instanceof WrongAnswer
        ? new WrongAnswer(`Commit ${index + 1}: ${error.message}`, "COMMIT_MESSAGE_INVALID")
        : error;
    });
    const { message, refusal } = ctx.isDryRun
      ? { message: `${accepted}\n` }
      : await runMessageHook(repo, await job.hooks(), accepted);
    if (refusal !== undefined) {
      const reason = `Commit ${index + 1}: the commit-msg hook refused the message, saying: ${JSON.stringify(refusal)}`;
      throw new WrongAnswer(reason, "COMMIT_REJECTED");
    }
    await assertCleanText(message, MESSAGE_LABEL, ctx.secrets);
    commit.message = message;
  }
  return plan;
}
