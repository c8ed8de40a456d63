import * as z from "zod/mini";
import { noneIfHidden, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { pendingReviewError, readableInOrder, roleOf, toSummary } from "../shared/remarks.ts";
import { issuePath, pullPath, repoPath, User } from "../shared/repos-api.ts";
import type { Account, Discussing, Feedback, PullRequest, Remark } from "../types.ts";
import { hasPendingReview } from "./reviewing.ts";
import { commentsOf, isResolved, readReviews } from "./threads.ts";

/** Gitea's API does not mark bots. This is the account of its Actions, and the usual way to name the others. */
const BOT_NAME = /^(?:gitea|forgejo)-actions$|[-_]bot$/i;

const Comment = z.object({ id: z.number(), body: z.nullish(z.string()), user: User, created_at: z.string() });

export function discussing(api: Api, account: () => Promise<Account>): Discussing {
  return {
    feedback: (pull) => readFeedback(api, pull, account()),

    // There is no call for a reply. A new review's comment on the same line joins the conversation.
    async reply(pull, { id, path, line, side }, body) {
      const [reviewId = "", commentId] = id.split("-");
      const [isPending, comments] = await Promise.all([
        hasPendingReview(api, pull, account()),
        commentsOf(api, pull, encodeURIComponent(reviewId)).catch(onStatus([404], () => [])),
      ]);
      if (!comments.some((comment) => String(comment.id) === commentId)) return "gone";
      if (isPending) throw pendingReviewError(pull);
      const comment = { path, body, [side === "old" ? "old_position" : "new_position"]: line ?? 0 };
      await api.write("POST", `${pullPath(pull)}/reviews`, { event: "COMMENT", comments: [comment] });
      return "posted";
    },

    resolve: async () => "unsupported",
  };
}

async function readFeedback(api: Api, pull: PullRequest, account: Promise<Account>): Promise<Feedback> {
  const [{ reviews, conversations }, comments, writers, me] = await Promise.all([
    readReviews(api, pull),
    api.list(`${issuePath(pull)}/comments`, z.array(Comment)),
    // Those who can be assigned are those who can write. Only an admin may ask for others' permissions.
    api.get(`${repoPath(pull.project)}/assignees`, z.array(User)).catch(noneIfHidden),
    account,
  ]);
  const toRemark = ({ id, body, user, created_at }: z.infer<typeof Comment>): Remark => {
    const author = user?.login ?? "ghost";
    const role = roleOf(
      pull,
      author,
      BOT_NAME.test(author),
      writers.some((writer) => writer?.login === author),
    );
    return { id: String(id), author, role, isMine: author === me.login, body: body ?? "", createdAt: created_at };
  };
  const heads = new Map(reviews.map(({ id, commit_id }) => [id, commit_id]));
  return {
    threads: conversations.map((conversation) => {
      const [{ id, pull_request_review_id: reviewId, path, position, original_position, diff_hunk }] = conversation;
      return {
        id: `${reviewId}-${id}`,
        path,
        line: position || original_position || null,
        side: original_position && !position ? "old" : "new",
        hunk: diff_hunk,
        // Gitea never renumbers a comment after a push.
        isOutdated: heads.get(reviewId) !== pull.headSha,
        isResolved: isResolved(conversation),
        comments: conversation.map(toRemark),
      };
    }),
    summaries: readableInOrder([
      ...reviews.map((review) =>
        toSummary(toRemark({ ...review, created_at: review.submitted_at ?? "" }), review.dismissed ? "" : review.state),
      ),
      ...comments.map((comment) => toSummary(toRemark(comment))),
    ]),
  };
}
