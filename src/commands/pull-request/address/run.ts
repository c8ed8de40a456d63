import { showPath } from "../../../domain/diff/paths.ts";
import { addressPrompt } from "../../../domain/pull-request/feedback.ts";
import type { AddressAnswer } from "../../../domain/pull-request/replies.ts";
import { assertCleanText } from "../../../domain/secrets/gate.ts";
import { joinLines, listPaths, plural } from "../../../domain/text.ts";
import type { Command, Completion } from "../../../engine/command.ts";
import type { Forge, PullRequest } from "../../../forge/types.ts";
import { listUncommitted } from "../../../git/stage.ts";
import type { Context, Report } from "../../../steps/context.ts";
import {
  DESCRIPTION_EFFECT,
  OFFERED_FEEDBACK,
  type OfferedFeedback,
  SHIPPING_FROM,
} from "../../../steps/journal/address.ts";
import { noteAddressed } from "../../../steps/pull-request/addressed.ts";
import { gateContent } from "../../../steps/pull-request/content.ts";
import { applyEdit, planEdit } from "../../../steps/pull-request/edit.ts";
import { assertOpen, type FoundPull, findPullRequest, requireCheckedOut } from "../../../steps/pull-request/find.ts";
import { answerThreads, unanswered } from "../../../steps/pull-request/replies.ts";
import { type Job, runJob } from "../../pipeline/job.ts";
import { PIPELINE_OUTPUT } from "../../pipeline/result.ts";
import type { addressPullRequest } from "./definition.ts";
import { confirmFixIsPushed, isFixLeftOut, shipFix } from "./fix.ts";
import { gatherFeedback } from "./gather.ts";
import type { AddressFields } from "./schema.ts";

export const command: Command<typeof addressPullRequest, AddressFields> = {
  blank: () => ({ ...PIPELINE_OUTPUT.blank(), url: null, threads: [], failedChecks: [], descriptionUpdated: false }),
  async run(ctx, flags, report) {
    const found = await findPullRequest(ctx, flags.url);
    const feedback = await ctx.session.read(OFFERED_FEEDBACK, () => gatherFeedback(ctx, found));
    const { url, threads, summaries, failedChecks } = feedback;
    report({ url, threads: threads.map(unanswered), failedChecks: failedChecks.map(({ name }) => name) });
    if (threads.length + summaries.length + failedChecks.length === 0)
      return {
        status: "ok",
        summary: `Nothing to address: no thread awaits a reply, and no check has failed. Next: ${ctx.spell("status")}`,
      };
    const answer = await askForReplies(ctx, feedback);
    return runJob(ctx, flags, report, (job) => carryOut(job, found, feedback, answer, report));
  },
  text: (result) =>
    joinLines(
      PIPELINE_OUTPUT.text?.(result),
      ...result.threads.flatMap(({ id, filePath, reply, resolved }) =>
        reply === "none"
          ? []
          : `${id}${filePath ? ` ${showPath(filePath)}` : ""}: reply ${reply}${resolved ? ", resolved" : ""}`,
      ),
    ),
};

function askForReplies(ctx: Context, feedback: OfferedFeedback): Promise<AddressAnswer> {
  return ctx.turns.ask({
    key: "pr-address",
    purpose: "pr-address",
    prompt: () => addressPrompt(feedback),
    async parse(content) {
      const { parseReplies } = await import("../../../domain/pull-request/replies.ts");
      const answer = parseReplies(
        content,
        feedback.threads.map(({ id }) => id),
      );
      for (const { thread, body } of answer.replies) await assertCleanText(body, `(reply to ${thread})`, ctx.secrets);
      await gateContent(ctx, answer);
      return answer;
    },
  });
}

/** Pushes before it replies, so that no reply speaks of a fix that the forge lacks. */
async function carryOut(
  job: Job,
  found: FoundPull,
  feedback: OfferedFeedback,
  { replies, description }: AddressAnswer,
  report: Report<AddressFields>,
): Promise<Completion> {
  const { ctx, repo } = job;
  const { forge } = found;
  const before = await forge.read(found.ref);
  assertOpen(ctx, before);
  const source = await requireCheckedOut(found, before);
  const sha = await shipFix(job, feedback, before);
  if (ctx.isDryRun)
    return {
      status: "ok",
      summary: `Would ${sha ? "" : "review, commit and push the edits, then "}post ${count(replies.length)}. Nothing was changed.`,
    };
  if (!sha) return { status: "ok", summary: "The fix is not pushed, so no reply was posted.", exitCode: 4 };

  const pull = await confirmFixIsPushed(ctx, forge, source, before, sha);
  const hasShipped = ctx.session.recall(SHIPPING_FROM) !== undefined;
  const uncommitted = await listUncommitted(repo);
  if (!hasShipped && uncommitted.length > 0)
    ctx.warn(`Still uncommitted, and so not pushed: ${listPaths(uncommitted)}.`);
  const answering = {
    forge,
    pull,
    threads: feedback.threads,
    replies,
    uncommitted,
    isFixLeftOut: await isFixLeftOut(job, feedback),
  };
  const outcomes = await answerThreads(ctx, answering, (threads) => report({ threads }));
  const descriptionUpdated =
    description !== undefined && (await updateDescription(ctx, forge, pull, feedback, description));
  report({ descriptionUpdated });
  await noteAddressed(repo, feedback.changeRequestIds);

  const posted = outcomes.filter(({ reply }) => reply === "posted").length;
  const resolved = outcomes.filter((outcome) => outcome.resolved).length;
  const done = [
    hasShipped ? "Pushed the fix" : "Had nothing to push",
    `posted ${count(posted)}`,
    resolved > 0 && `resolved ${plural(resolved, "thread")}`,
    descriptionUpdated && "updated the description",
  ];
  const next = outcomes.some(({ reply }) => reply === "held")
    ? `${uncommitted.length > 0 ? "commit what belongs to the fix and set the rest aside, then " : ""}${ctx.spell("pull-request", "address")}`
    : ctx.spell("status", "--wait");
  return { status: "ok", summary: `${done.filter(Boolean).join(", ")}. Next: ${next}` };
}

const count = (replies: number): string => `${replies} ${replies === 1 ? "reply" : "replies"}`;

async function updateDescription(
  ctx: Context,
  forge: Forge,
  pull: PullRequest,
  { seen }: OfferedFeedback,
  description: string,
): Promise<boolean> {
  const isUpdated = await ctx.session.effect(DESCRIPTION_EFFECT, {
    async act() {
      const now = await forge.read(pull);
      const plan = planEdit(now, seen, { description }, "description");
      if (plan.overtaken.length === 0) await applyEdit(ctx, forge, now, plan);
      return plan.overtaken.length === 0;
    },
  });
  if (!isUpdated)
    ctx.warn(
      `Someone has edited the description meanwhile, so it is kept. To rewrite it: ${ctx.spell("pull-request", "update")}`,
    );
  return isUpdated;
}
