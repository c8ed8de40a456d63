import * as z from "zod/mini";
import { inChunks, memoized } from "../../domain/collections.ts";
import { linesOf } from "../../domain/diff/parse.ts";
import { ForgeError, noneIfHidden, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { readableInOrder, roleOf, toSummary } from "../shared/remarks.ts";
import type { Discussing, Feedback, PullRequest, Remark, Thread } from "../types.ts";
import { compare } from "./reading.ts";
import { Discussions, isUnresolved, type Me, type Note, projectPath, requestPath } from "./replies.ts";

/** A note does not say whether its author is a bot, but GitLab names the accounts of tokens and services so. */
const BOT_NAME = /^(?:(?:project|group)_\d+_bot|service_account_|GitLabDuo$)|[-_]bot$/i;
/** Guests and planners can comment, but cannot touch the code. */
const REPORTER = 20;
const IDS_PER_REQUEST = 100;

const Members = z.array(z.object({ id: z.number(), access_level: z.number() }));

export function discussing(api: Api, me: () => Promise<Me>): Discussing {
  const pathOf = (pull: PullRequest, { id }: Thread): string =>
    `${requestPath(pull)}/discussions/${encodeURIComponent(id)}`;
  const orGone = onStatus([404], () => "gone" as const);
  return {
    feedback: (pull) => readFeedback(api, pull, me()),
    // Drafts have an API of their own, so a reply never joins a pending review.
    reply: (pull, thread, body) =>
      api.write("POST", `${pathOf(pull, thread)}/notes`, { body }).then(() => "posted" as const, orGone),
    resolve: (pull, thread) =>
      api.write("PUT", pathOf(pull, thread), { resolved: true }).then(() => "resolved" as const, orGone),
  };
}

async function readFeedback(api: Api, pull: PullRequest, me: Promise<Me>): Promise<Feedback> {
  const [all, { id: myId }] = await Promise.all([api.list(`${requestPath(pull)}/discussions`, Discussions), me]);
  const discussions = all
    .map(({ id, notes }) => ({ id, notes: notes.filter(({ system }) => !system) }))
    .filter(({ notes }) => notes.length > 0);
  const threads = discussions.filter(({ notes }) => notes[0]?.resolvable);
  const hunkAt = hunkReader(api, pull.project);
  const [members, hunks] = await Promise.all([
    membersAmong(
      api,
      pull.project,
      discussions.flatMap(({ notes }) => notes),
    ),
    Promise.all(threads.map(({ notes }) => hunkAt(notes[0]?.position))),
  ]);
  const toRemark = ({ id, author, body, created_at }: Note): Remark => ({
    id: String(id),
    author: author.username,
    role: roleOf(pull, author.username, BOT_NAME.test(author.username), members.has(author.id)),
    isMine: author.id === myId,
    body,
    createdAt: created_at,
  });
  const comments = discussions.flatMap(({ notes }) => (notes[0]?.resolvable ? [] : notes));
  return {
    threads: threads.map(({ id, notes }, index) => {
      const position = notes[0]?.position;
      return {
        id,
        path: position?.new_path ?? null,
        line: position?.new_line ?? position?.old_line ?? null,
        side: position?.old_line && !position.new_line ? "old" : "new",
        hunk: hunks[index] ?? "",
        // A push moves a position on to the new head only while its line survives.
        isOutdated: Boolean(position && position.head_sha !== pull.headSha),
        isResolved: !isUnresolved(notes),
        comments: notes.map(toRemark),
      };
    }),
    summaries: readableInOrder(comments.map((note) => toSummary(toRemark(note)))),
  };
}

async function membersAmong(api: Api, project: string, notes: Note[]): Promise<Set<number>> {
  const ids = [...new Set(notes.map(({ author }) => author.id))];
  const lists = inChunks(ids, IDS_PER_REQUEST).map((some) => {
    const user_ids = some.join(",");
    return api.list(`${projectPath(project)}/members/all`, Members, { user_ids }).catch(noneIfHidden);
  });
  const members = (await Promise.all(lists)).flat().filter(({ access_level }) => access_level >= REPORTER);
  return new Set(members.map(({ id }) => id));
}

/** A note holds no code. One comparison serves all the threads on a version of the merge request. */
function hunkReader(api: Api, project: string): (position: Note["position"]) => Promise<string> {
  const compareOnce = memoized((from: string, to: string) => compare(api, project, from, to));
  return async (position) => {
    if (!position?.base_sha || !position.head_sha) return "";

    try {
      const { diffs } = await compareOnce(position.base_sha, position.head_sha);
      const file = diffs.find(({ new_path }) => new_path === position.new_path);
      return hunkDownTo(file?.diff ?? "", position);
    } catch (error) {
      // A force push may have removed the commits, and the thread is then shown without its code.
      if (error instanceof ForgeError && error.kind !== "rate-limit") return "";
      throw error;
    }
  };
}

function hunkDownTo(patch: string, { old_line, new_line }: NonNullable<Note["position"]>): string {
  for (const hunk of patch.split(/^(?=@@ )/m)) {
    const lines = [...linesOf(hunk)].filter(({ kind }) => kind !== "hunk" && kind !== "note");
    const index = lines.findIndex(({ kind, oldLine, newLine }) =>
      new_line ? kind !== "removed" && newLine === new_line : kind === "removed" && oldLine === old_line,
    );
    if (index >= 0)
      return [hunk.slice(0, hunk.indexOf("\n")), ...lines.slice(0, index + 1).map(({ raw }) => raw)].join("\n");
  }
  return "";
}
