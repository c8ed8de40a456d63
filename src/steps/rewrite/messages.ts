import { loadCommitterSettings } from "../../config/committer-file.ts";
import { indexOfCommit } from "../../domain/rewrite/history.ts";
import type { PlannedCommit } from "../../domain/rewrite/plan.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { acceptMessages } from "../../domain/split/accept-messages.ts";
import { once } from "../../domain/text.ts";
import { runMessageHook } from "../../git/hooks.ts";
import { committerSlot } from "../journal/message.ts";
import { messageCheckSlot } from "../journal/rewrite.ts";
import { loadMessageWriter, MESSAGE_LABEL, type MessageWriter, rewordAfterRefusals } from "../message/writer.ts";
import type { AcceptedPlan, Job } from "./job.ts";

/** New messages follow the same rules as those of `commit`. `raw` only suggests scopes. */
export async function loadWriter({ ctx, repo, range }: Job, key: string, raw = ""): Promise<MessageWriter> {
  const committer = await ctx.session.read(committerSlot(repo), () =>
    loadCommitterSettings(ctx.repoPaths[0] ?? ctx.cwd),
  );
  // The messages being rewritten are often "wip", so the style comes from the commits before them.
  const change = { repo, key, head: range.base, branch: range.branch, raw, files: async () => [] };
  return loadMessageWriter(ctx, change, { committer });
}

/** Checks a plan's new messages, in place. One that only repeats its commit's own is not new. */
export async function acceptNewMessages(job: Job, key: string, commits: PlannedCommit[]): Promise<void> {
  for (const commit of commits) {
    const old = commit.source && job.range.commits[indexOfCommit(commit.source)]?.message;
    if (old?.trim() === commit.message?.trim()) commit.message = undefined;
  }
  const writer = once(() => loadWriter(job, key));
  await acceptMessages(commits, async (message) => `${await (await writer()).accept(message)}\n`);
}

/** The plan with its new messages as commit-msg left them. For one that the hook refuses, the agent is asked again. */
export async function passNewMessages(job: Job, accepted: AcceptedPlan): Promise<AcceptedPlan> {
  const { key, plan } = accepted;
  if (!(await job.hooks()).has("commit-msg")) return accepted;
  const commits: PlannedCommit[] = [];
  for (const [index, commit] of plan.commits.entries())
    commits.push({ ...commit, message: commit.message && (await passOne(job, key, index, commit.message)) });
  return { ...accepted, plan: { ...plan, commits } };
}

async function passOne(job: Job, key: string, index: number, planned: string): Promise<string> {
  const { ctx, repo } = job;
  const slot = messageCheckSlot({ key }, index);
  const { refusals, passed } = ctx.session.recall(slot) ?? { refusals: [] };
  if (passed !== undefined) return passed;
  const writer = await loadWriter(job, key);
  const latest = await rewordAfterRefusals(ctx, `${key}:reword-${index}`, writer, planned.trimEnd(), refusals);
  const { message, refusal } = await runMessageHook(repo, await job.hooks(), latest);
  // A hook may have written anything into the message, and it is about to be recorded.
  await assertCleanText(message, MESSAGE_LABEL, ctx.secrets);
  ctx.session.record(
    slot,
    refusal === undefined ? { refusals, passed: message } : { refusals: [...refusals, refusal] },
  );
  return passOne(job, key, index, planned);
}
