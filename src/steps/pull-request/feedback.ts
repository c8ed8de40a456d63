import { memoized } from "../../domain/collections.ts";
import { REPLY_MARKER, SUMMARY_MARKER } from "../../domain/pull-request/comments.ts";
import type { ShownRemark } from "../../domain/pull-request/feedback.ts";
import { plainLog } from "../../domain/pull-request/log-excerpt.ts";
import { shorten } from "../../domain/text.ts";
import type { Feedback, Remark, Summary, Thread } from "../../forge/types.ts";
import type { Repository } from "../../git/repository.ts";
import { tryGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import type { OfferedThread } from "../journal/address.ts";

const REMARK_CHARS = 6000;
const EXCHANGE_CHARS = 20_000;
const CODE_LINES = 4;
const CODE_LINE_CHARS = 200;

/** Open, and without our reply as its last word. */
export function needsAnswer({ isResolved, comments }: Thread): boolean {
  const last = comments.at(-1);
  // In a thread that this account began, the user is the reviewer too, and only the marker tells a reply.
  return !isResolved && !(last?.isMine && (!comments[0]?.isMine || last.body.startsWith(REPLY_MARKER)));
}

/** Other people's reviews and comments, and a review that this account has posted with this tool. */
export function reviewSummaries({ summaries }: Feedback): Summary[] {
  const isOwnReview = ({ body }: Summary): boolean => body.startsWith(`${SUMMARY_MARKER}\n**Review not passed`);
  return summaries.filter((summary) => summary.body.trim() !== "" && (!summary.isMine || isOwnReview(summary)));
}

/** When this account last answered anything here, or 0. */
export function lastAnswerTime({ threads, summaries }: Feedback): number {
  const answers = [
    ...threads.flatMap(({ comments }) => comments.slice(1)),
    ...summaries.filter(({ body }) => !body.startsWith(SUMMARY_MARKER)),
  ];
  return answers.reduce((last, { isMine, createdAt }) => (isMine ? Math.max(last, Date.parse(createdAt)) : last), 0);
}

/**
 * Of a long exchange, the first remark, each request for changes, and as many of the latest as fit.
 * Markup that the forge hides from the user is hidden from the agent too.
 */
export async function maskRemarks(ctx: Context, remarks: (Remark & { verdict?: string })[]): Promise<ShownRemark[]> {
  const shown: ShownRemark[] = [];
  let [room, leftOut] = [EXCHANGE_CHARS, 0];
  for (const [index, { author, role, verdict, body }] of [...remarks.entries()].toReversed()) {
    if (room <= 0 && index > 0 && verdict !== "changes-requested") {
      leftOut++;
      continue;
    }
    const text = shorten((await ctx.mask(plainLog(withoutHiddenMarkup(body)))).trim(), REMARK_CHARS);
    shown.unshift({ author, role, verdict, body: text, ...(leftOut > 0 && { leftOutAfter: leftOut }) });
    [room, leftOut] = [room - text.length - author.length, 0];
  }
  return shown;
}

/** Only comments that start a line outside a code fence, since one in code is being talked about. */
function withoutHiddenMarkup(body: string): string {
  return body.replace(/^(`{3,})[\s\S]*?(?:^\1|$(?![\s\S]))|^ {0,3}<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm, (all, fence) =>
    fence ? all : "",
  );
}

export async function showThreads(
  ctx: Context,
  repo: Repository,
  headSha: string,
  threads: Thread[],
): Promise<OfferedThread[]> {
  const linesOf = memoized(async (path: string) => {
    const { code, stdout } = await tryGit(repo, ["cat-file", "blob", `${headSha}:${path}`]);
    return code === 0 ? (await ctx.mask(stdout.toString())).split("\n") : [];
  });
  const codeOf = async ({ hunk, path, line, side, isOutdated }: Thread): Promise<string[]> => {
    if (hunk)
      return (await ctx.mask(hunk))
        .trimEnd()
        .split("\n")
        .filter((text) => !text.startsWith("@@"));
    return path && line && side === "new" && !isOutdated ? (await linesOf(path)).slice(0, line) : [];
  };
  const shown: OfferedThread[] = [];
  for (const [index, thread] of threads.entries()) {
    const code = (await codeOf(thread)).slice(-CODE_LINES).map((text) => shorten(plainLog(text), CODE_LINE_CHARS));
    const { path: filePath, line: lineNumber, isOutdated } = thread;
    const comments = await maskRemarks(ctx, thread.comments);
    const ids = { forgeId: thread.id, commentIds: thread.comments.map(({ id }) => id) };
    shown.push({ id: `t${index + 1}`, filePath, lineNumber, isOutdated, code: code.join("\n"), comments, ...ids });
  }
  return shown;
}
