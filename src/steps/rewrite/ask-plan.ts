import { memoized } from "../../domain/collections.ts";
import type { PathStates } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { WrongAnswer } from "../../domain/prompt.ts";
import { commitIdAt, type HistoryChange, indexOfCommit } from "../../domain/rewrite/history.ts";
import type { RewritePlan } from "../../domain/rewrite/plan.ts";
import { rewritePrompt } from "../../domain/rewrite/prompt.ts";
import { once } from "../../domain/text.ts";
import { historySlot, type UncommittedWork } from "../journal/rewrite.ts";
import type { AcceptedPlan, Job } from "./job.ts";
import { acceptNewMessages, loadWriter } from "./messages.ts";
import { plannedSteps } from "./planned-steps.ts";
import { readHistory, readOneDiff } from "./read-history.ts";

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
      await acceptNewMessages(job, key, plan.commits);
      return plan;
    },
  });
  return { key, work, history, plan, steps: steps ?? (await plannedSteps(repo, history, plan)) };
}

function diffReader({ ctx, repo, range }: Job, work: UncommittedWork): (change: HistoryChange) => Promise<FileDiff[]> {
  const diffOf = memoized((id: string | null) => {
    const commit = (id && range.commits[indexOfCommit(id)]) || { sha: work.sha, parents: [range.head] };
    return readOneDiff(ctx, repo, commit);
  });
  return async ({ commit }) => (await diffOf(commit)).files;
}
