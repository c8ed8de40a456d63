import { runtimeError } from "../../domain/failure.ts";
import type { Api } from "../http/api.ts";
import { commonReviewing, onlyMine, postReview, pullPath, Reviews, toComment } from "../shared/repos-api.ts";
import { bodyWithSuggestion } from "../shared/suggestion.ts";
import type { Account, InlineComment, PullRequestRef, Reviewing } from "../types.ts";
import { commentsOf, type Review } from "./threads.ts";

function myReviews(api: Api, ref: PullRequestRef, account: Promise<Account>): Promise<Review[]> {
  return onlyMine(api.list(`${pullPath(ref)}/reviews`, Reviews), account);
}

/** Gitea would publish the user's unfinished review together with ours. */
export async function hasPendingReview(api: Api, ref: PullRequestRef, account: Promise<Account>): Promise<boolean> {
  return (await myReviews(api, ref, account)).some(({ state }) => state === "PENDING");
}

export function reviewing(api: Api, account: () => Promise<Account>): Reviewing {
  return {
    ...commonReviewing(api, account),
    async myInlineComments(ref) {
      const reviews = (await myReviews(api, ref, account())).filter(
        (review) => review.comments_count && review.state !== "PENDING",
      );
      const lists = reviews.map(({ id }) => commentsOf(api, ref, id));
      return (await Promise.all(lists)).flat().map(toComment);
    },

    async addInlineComments(pull, comments) {
      if (await hasPendingReview(api, pull, account())) return [...comments.keys()];
      return postReview(api, pull, comments.map(toReviewComment));
    },

    async approve(pull) {
      if (await hasPendingReview(api, pull, account())) {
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
function toReviewComment(comment: InlineComment): object {
  const { path, oldLine, newLine } = comment;
  const body = bodyWithSuggestion(comment, "suggestion");
  return newLine === null ? { path, body, old_position: oldLine } : { path, body, new_position: newLine };
}
