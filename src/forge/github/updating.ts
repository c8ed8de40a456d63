import type { Api } from "../http/api.ts";
import { Pull, pullPath, toPullRequest } from "../shared/repos-api.ts";
import type { Updating } from "../types.ts";
import { mutate } from "./graphql.ts";

export function updating(api: Api): Updating {
  return {
    async update(pull, { title, description: body, targetBranch: base, draft }) {
      const fields = { title, body, base };
      const edited = Object.values(fields).some((value) => value !== undefined)
        ? await api.write("PATCH", pullPath(pull), fields, Pull)
        : await api.get(pullPath(pull), Pull);
      const now = toPullRequest(edited);
      if (draft === undefined || draft === now.draft) return now;
      // Last, so that reviewers are called to the new text. REST cannot change this.
      const mutation = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
      await mutate(api, mutation, { pullRequestId: edited.node_id });
      return { ...now, draft };
    },
  };
}
