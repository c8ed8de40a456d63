import * as z from "zod/mini";
import { linesOf } from "../bare-repository.ts";
import { Refusal } from "../double.ts";
import type { Hub, InlineNote, Note, Pull } from "../hub.ts";
import { addReply, addReview, approvalsOf, startThread, threadsOf, verdictsOf } from "../reviews.ts";
import { type Call, id, type Route, requireHead, route, runQuickActions } from "./route.ts";
import { diffRefs, userShape } from "./shapes.ts";

const Position = z.strictObject({
  ...{ position_type: z.literal("text"), base_sha: z.string(), start_sha: z.string(), head_sha: z.string() },
  ...{ old_path: z.string(), new_path: z.string(), old_line: id, new_line: id },
});

function noteShape(hub: Hub, { id, author, body, at }: Note, system = false): object {
  return { id, body, author: userShape(hub, author), created_at: at, system, resolvable: false, type: null };
}

function diffNoteShape(hub: Hub, pull: Pull, note: InlineNote): object {
  const { base, sha, path, side, line, thread } = note;
  return {
    ...noteShape(hub, note),
    ...{ type: "DiffNote", resolvable: true, resolved: pull.resolvedThreads.includes(thread) },
    position: { base_sha: base, head_sha: sha, new_path: path, old_line: null, new_line: null, [`${side}_line`]: line },
  };
}

/** GitLab has no review of its own: the text is a note, an approval is a system note, and drafts are kept apart. */
function discussionsOf(hub: Hub, pull: Pull): { id: string; notes: object[] }[] {
  const submitted = pull.reviews.filter(({ verdict }) => verdict !== "pending");
  const approvals = submitted.filter(({ verdict }) => verdict === "approved");
  return [
    ...[...pull.comments, ...submitted.filter(({ body }) => body)].map((note) => ({
      id: `n${note.id}`,
      notes: [noteShape(hub, note)],
    })),
    ...approvals.map((note) => ({
      id: `s${note.id}`,
      notes: [noteShape(hub, { ...note, body: "approved this merge request" }, true)],
    })),
    ...threadsOf(pull)
      .filter(([first]) => !first.isPending)
      .map((notes) => ({ id: `d${notes[0].thread}`, notes: notes.map((note) => diffNoteShape(hub, pull, note)) })),
  ];
}

function threadNamed({ pull, params }: Call): InlineNote {
  const first = pull.inline.find(({ thread }) => `d${thread}` === params[0]);
  if (!first) throw new Refusal(404, { message: "404 Discussion Not Found" });
  return first;
}

export const REVIEW_ROUTES: Route[] = [
  route("GET M/notes", { sort: z.optional(z.enum(["asc", "desc"])) }, ({ hub, pull }) =>
    discussionsOf(hub, pull).flatMap(({ notes }) => notes),
  ),
  route("POST M/notes", { body: z.string() }, (call, { body }) => {
    call.pull.comments.push(call.hub.note(call.user.login, runQuickActions(call, call.pull, body)));
    return call.pull.comments.at(-1);
  }),
  route("PUT M/notes/:", { body: z.string() }, (call, { body }) => {
    const note = call.pull.comments.find((candidate) => `${candidate.id}` === call.params[0]);
    if (note?.author !== call.user.login) throw new Refusal(403, { message: "403 Forbidden" });
    return Object.assign(note, { body: runQuickActions(call, call.pull, body) });
  }),

  route("GET M/discussions", {}, ({ hub, pull }) => discussionsOf(hub, pull)),
  route("POST M/discussions", { body: z.string(), position: Position }, (call, { body, position }) => {
    const { hub, pull, user } = call;
    const { old_path, new_path: path, old_line, new_line } = position;
    const file = hub.changesOf(pull).files.find((change) => change.oldPath === old_path && change.newPath === path);
    const isCurrent = Object.entries(diffRefs(hub, pull)).every(([key, sha]) => position[key as "head_sha"] === sha);
    if (!isCurrent || !file || !linesOf(file).some((line) => line.oldLine === old_line && line.newLine === new_line)) {
      throw new Refusal(400, { message: '400 Bad request - Note {:line_code=>["must be a valid line code"]}' });
    }
    const place = { path, side: new_line ? ("new" as const) : ("old" as const), line: new_line ?? old_line ?? 0 };
    return { id: `d${startThread(hub, pull, user.login, { ...place, body: runQuickActions(call, pull, body) }).id}` };
  }),
  route("POST M/discussions/:/notes", { body: z.string() }, (call, { body }) => {
    const { hub, pull, user } = call;
    return noteShape(hub, addReply(hub, pull, threadNamed(call), user.login, runQuickActions(call, pull, body)));
  }),
  route("PUT M/discussions/:", { resolved: z.literal(true) }, (call) => {
    const { thread } = threadNamed(call);
    if (![call.pull.author, ...call.repository.writers].includes(call.user.login))
      throw new Refusal(403, { message: "403 Forbidden" });
    call.pull.resolvedThreads.push(thread);
    return { id: `d${thread}` };
  }),

  route("GET P/members/all", { user_ids: z.string() }, ({ hub, repository }, { user_ids }) =>
    repository.writers
      .map((login) => ({ id: hub.user(login)?.id, access_level: 30 }))
      .filter((member) => user_ids.split(",").includes(`${member.id}`)),
  ),
  route("GET M/reviewers", {}, ({ hub, pull }) =>
    verdictsOf(pull).map(({ author, verdict }) => ({
      user: userShape(hub, author),
      state: verdict === "approved" ? "approved" : "requested_changes",
    })),
  ),
  route("GET M/approvals", {}, ({ hub, pull }) => ({
    approved_by: approvalsOf(pull)
      .filter(({ author }) => pull.repository.writers.includes(author))
      .map(({ author }) => ({ user: userShape(hub, author) })),
  })),
  route("POST M/approve", { sha: z.optional(z.string()) }, (call, { sha }) => {
    const { hub, pull, user } = call;
    requireHead(call, sha);
    const isRefused = pull.author === user.login || approvalsOf(pull).some(({ author }) => author === user.login);
    if (isRefused) throw new Refusal(401, { message: "401 Unauthorized" });
    addReview(hub, pull, user.login, { verdict: "approved" });
    return { approved: true };
  }),
];
