import { showPath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { REPLY_MARKER } from "../../domain/pull-request/comments.ts";
import type { Reply } from "../../domain/pull-request/replies.ts";
import { listSome } from "../../domain/text.ts";
import { inert } from "../../forge/inert.ts";
import type { Forge, PullRequest, Remark, Thread } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import { type OfferedThread, replyEffect, resolveEffect } from "../journal/address.ts";

interface ThreadOutcome {
  id: string;
  filePath: string | null;
  lineNumber: number | null;
  reply: "posted" | "held" | "gone" | "none";
  resolved: boolean;
}

interface Answering {
  forge: Forge;
  pull: PullRequest;
  threads: OfferedThread[];
  replies: Reply[];
  uncommitted: string[];
  /** None of the agent's edits could be pushed, so any reply may be untrue. */
  isFixLeftOut: boolean;
}

export const unanswered = ({ id, filePath, lineNumber }: OfferedThread): ThreadOutcome => ({
  id,
  filePath,
  lineNumber,
  reply: "none",
  resolved: false,
});

/** Posts each reply and resolves its thread, once. Call it only when the fixes are pushed. */
export async function answerThreads(
  ctx: Context,
  answering: Answering,
  report: (outcomes: ThreadOutcome[]) => void,
): Promise<ThreadOutcome[]> {
  const { forge, pull, threads, replies, uncommitted, isFixLeftOut } = answering;
  const outcomes = new Map(threads.map((thread) => [thread.id, unanswered(thread)]));
  const note = (thread: OfferedThread, fields: Partial<ThreadOutcome>): void => {
    outcomes.set(thread.id, { ...unanswered(thread), ...fields });
    report([...outcomes.values()]);
  };
  const current = new Map(
    replies.length > 0 ? (await forge.feedback(pull)).threads.map((thread) => [thread.id, thread]) : [],
  );
  const notes = new Map<string, string[]>();
  const warnLater = (what: string, { id, filePath }: OfferedThread): void =>
    void notes.set(what, [...(notes.get(what) ?? []), filePath ? `${id} (${showPath(filePath)})` : id]);

  try {
    for (const { thread: id, body, resolve } of replies) {
      const offered = threads.find((thread) => thread.id === id) as OfferedThread;
      const now = current.get(offered.forgeId);
      const news = now?.comments.filter((comment) => !offered.commentIds.includes(comment.id)) ?? [];
      const isReply = ({ isMine, body }: Remark): boolean =>
        isMine && (!now?.comments[0]?.isMine || body.startsWith(REPLY_MARKER));
      const isAnswered = news.some(isReply) || ctx.session.recall(replyEffect(offered)) === "posted";
      const hasFollowUp = news.some((comment) => !isReply(comment));
      const holdReason = uncommitted.includes(offered.filePath ?? "")
        ? "the file still has uncommitted changes"
        : isFixLeftOut
          ? "the edits are not committed"
          : hasFollowUp && "someone has written there since";
      if (!isAnswered && now && holdReason) {
        warnLater(`Held back, since ${holdReason}`, offered);
        note(offered, { reply: "held" });
        continue;
      }
      // The fresh look above is the probe: it finds the reply of a killed run, and that of another session.
      const reply = await ctx.session.effect(replyEffect(offered), {
        act: async () => (isAnswered ? "posted" : now ? post(ctx, answering, now, body) : "gone"),
      });
      note(offered, { reply });
      if (reply === "gone") warnLater("Not answered, since the thread has gone", offered);
      if (reply === "gone" || !resolve || !now || (hasFollowUp && !now.isResolved)) continue;
      const resolution = await ctx.session.effect(resolveEffect(offered), {
        act: async () => (now.isResolved ? "resolved" : forge.resolve(pull, now)),
      });
      note(offered, { reply, resolved: resolution === "resolved" });
      if (resolution === "unsupported")
        warnLater("This forge cannot resolve a thread through its API. Still open", offered);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw error.advising(`The replies are kept, and none is posted twice: ${ctx.spellResume()}`);
  } finally {
    for (const [what, names] of notes) ctx.warn(`${what}: ${listSome(names, 30)}.`);
  }
  return [...outcomes.values()];
}

function post(ctx: Context, { forge, pull }: Answering, thread: Thread, body: string): Promise<"posted" | "gone"> {
  ctx.progress(`Replying${thread.path ? ` on ${showPath(thread.path)}` : ""}`);
  return forge.reply(pull, thread, inert(thread.comments[0]?.isMine ? `${REPLY_MARKER}\n${body}` : body, "comment"));
}
