import type * as z from "zod/mini";
import { runtimeError } from "../../domain/failure.ts";
import type { Api } from "../http/api.ts";
import { Comments, commonReviewing, onlyMine, postReview, pullPath, Reviews, toComment } from "../shared/repos-api.ts";
import type { Account, InlineComment, PullRequestRef, Reviewing } from "../types.ts";

export function reviewing(api: Api, account: () => Promise<Account>): Reviewing {
  const myReviews = (ref: PullRequestRef): Promise<z.infer<typeof Reviews>> =>
    onlyMine(api.list(`${pullPath(ref)}/reviews`, Reviews), account());

  /** Gitea would publish the user's unfinished review together with ours. */
  const hasPendingReview = async (ref: PullRequestRef): Promise<boolean> =>
    (await myReviews(ref)).some(({ state }) => state === "PENDING");

  return {
    ...commonReviewing(api, account),
    async myInlineComments(ref) {
      const reviews = (await myReviews(ref)).filter((review) => review.comments_count && review.state !== "PENDING");
      const lists = reviews.map(({ id }) => api.get(`${pullPath(ref)}/reviews/${id}/comments`, Comments));
      return (await Promise.all(lists)).flat().map(toComment);
    },

    async addInlineComments(pull, comments) {
      if (await hasPendingReview(pull)) return [...comments.keys()];
      return postReview(api, pull, comments.map(toReviewComment));
    },

    async approve(pull) {
      if (await hasPendingReview(pull)) {
        throw runtimeError(
          `Approving ${pull.url} would publish your pending review of it.`,
          "Submit or delete that review, then try again.",
        );
      }
      await api.write("POST", `${pullPath(pull)}/reviews`, { commit_id: pull.headSha, event: "APPROVED" });
    },
  };
}

/** Given both numbers, Gitea would take the old one. */
function toReviewComment({ path, body, oldLine, newLine }: InlineComment): object {
  return newLine === null ? { path, body, old_position: oldLine } : { path, body, new_position: newLine };
}
