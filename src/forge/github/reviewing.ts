import type { Api } from "../http/api.ts";
import { Comments, commonReviewing, onlyMine, postReview, pullPath, toComment } from "../shared/repos-api.ts";
import { bodyWithSuggestion } from "../shared/suggestion.ts";
import type { Account, InlineComment, Reviewing } from "../types.ts";

export function reviewing(api: Api, account: () => Promise<Account>): Reviewing {
  return {
    ...commonReviewing(api, account),
    myInlineComments: async (ref) =>
      (await onlyMine(api.list(`${pullPath(ref)}/comments`, Comments), account())).map(toComment),

    // One review means one notification. GitHub takes all of it or none.
    addInlineComments: (pull, comments) =>
      postReview(api, pull, comments.map(toReviewComment), `Review of ${pull.headSha}`),

    approve: (pull) => api.write("POST", `${pullPath(pull)}/reviews`, { commit_id: pull.headSha, event: "APPROVE" }),
  };
}

function toReviewComment(comment: InlineComment): object {
  const { path, oldLine, newLine } = comment;
  const body = bodyWithSuggestion(comment, "suggestion");
  return { path, body, line: newLine ?? oldLine, side: newLine === null ? "LEFT" : "RIGHT" };
}
