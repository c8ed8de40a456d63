import * as z from "zod/mini";
import { isStatus, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { pendingReviewError, readableInOrder, roleOf, toSummary } from "../shared/remarks.ts";
import { pullPath } from "../shared/repos-api.ts";
import type { Discussing, Feedback, PullRequest, Remark, Thread } from "../types.ts";
import { mutate, nodesOf, pagedList, queryPull } from "./graphql.ts";

const MEMBERS = ["OWNER", "MEMBER", "COLLABORATOR"];

const REMARK =
  "id: fullDatabaseId body createdAt viewerDidAuthor isMinimized authorAssociation author { __typename login }";
const Node = z.object({
  id: z.union([z.string(), z.number()]),
  body: z.string(),
  createdAt: z.string(),
  viewerDidAuthor: z.boolean(),
  isMinimized: z.boolean(),
  authorAssociation: z.string(),
  author: z.nullable(z.object({ __typename: z.string(), login: z.string() })),
  state: z.optional(z.string()),
});
type Node = z.infer<typeof Node>;

const REPLIES = pagedList("PullRequestReviewThread", "comments", `${REMARK} state`, Node);
const ThreadNode = z.object({
  id: z.string(),
  path: z.string(),
  line: z.nullable(z.number()),
  originalLine: z.nullable(z.number()),
  diffSide: z.string(),
  isOutdated: z.boolean(),
  isResolved: z.boolean(),
  opening: nodesOf(z.object({ diffHunk: z.string() })),
  comments: REPLIES.schema,
});
const THREADS = pagedList(
  "PullRequest",
  "reviewThreads",
  `id path line originalLine diffSide isOutdated isResolved
   opening: comments(first: 1) { nodes { diffHunk } } ${REPLIES.firstPage}`,
  ThreadNode,
);
const REVIEWS = pagedList("PullRequest", "reviews", `${REMARK} state`, Node);
const COMMENTS = pagedList("PullRequest", "comments", REMARK, Node);

const FIELDS = `id ${THREADS.firstPage} ${REVIEWS.firstPage} ${COMMENTS.firstPage}`;
const Fields = z.object({
  id: z.string(),
  reviewThreads: THREADS.schema,
  reviews: REVIEWS.schema,
  comments: COMMENTS.schema,
});

export function discussing(api: Api): Discussing {
  return {
    feedback: (pull) => readFeedback(api, pull),

    // GraphQL would put the reply into the account's pending review, unseen. REST refuses instead.
    async reply(pull, { comments: [first] }, body) {
      try {
        await api.write("POST", `${pullPath(pull)}/comments/${encodeURIComponent(first?.id ?? "")}/replies`, { body });
        return "posted";
      } catch (error) {
        if (isStatus(error, 404)) return "gone";
        throw isStatus(error, 422) && /pending review/i.test(error.detail) ? pendingReviewError(pull) : error;
      }
    },

    resolve: (_, { id }) =>
      mutate(api, "resolveReviewThread", { threadId: id }).then(
        () => "resolved" as const,
        onStatus([404], () => "gone" as const),
      ),
  };
}

async function readFeedback(api: Api, pull: PullRequest): Promise<Feedback> {
  const { pull: fields } = await queryPull(api, pull, FIELDS, Fields);
  const [threads, reviews, comments] = await Promise.all([
    THREADS.all(api, fields.id, fields.reviewThreads).then((nodes) =>
      Promise.all(nodes.map((node) => readThread(api, pull, node))),
    ),
    REVIEWS.all(api, fields.id, fields.reviews),
    COMMENTS.all(api, fields.id, fields.comments),
  ]);
  // A maintainer hides a comment as spam or as out of date.
  const shown = [...reviews, ...comments].filter((node) => isSubmitted(node) && !node.isMinimized);
  return {
    threads: threads.filter((thread) => thread.comments.length > 0),
    summaries: readableInOrder(shown.map((node) => toSummary(toRemark(node, pull), node.state))),
  };
}

async function readThread(api: Api, pull: PullRequest, node: z.infer<typeof ThreadNode>): Promise<Thread> {
  const { id, path, isOutdated, isResolved } = node;
  const comments = await REPLIES.all(api, id, node.comments);
  return {
    id,
    path,
    line: node.line ?? node.originalLine,
    side: node.diffSide === "LEFT" ? "old" : "new",
    hunk: node.opening.nodes[0]?.diffHunk ?? "",
    isOutdated,
    isResolved,
    comments: comments.filter(isSubmitted).map((comment) => toRemark(comment, pull)),
  };
}

function isSubmitted({ state }: Node): boolean {
  return state !== "PENDING";
}

function toRemark(
  { id, body, createdAt, author, authorAssociation, viewerDidAuthor }: Node,
  pull: PullRequest,
): Remark {
  const isBot = author?.__typename === "Bot";
  // REST, which gave the pull request's author, spells a bot's name with this suffix.
  const login = `${author?.login ?? "ghost"}${isBot ? "[bot]" : ""}`;
  const role = roleOf(pull, login, isBot, MEMBERS.includes(authorAssociation));
  return { id: String(id), author: login, role, isMine: viewerDidAuthor, body, createdAt };
}
