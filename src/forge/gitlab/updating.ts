import type { Api } from "../http/api.ts";
import { editedTitle } from "../shared/drafts.ts";
import type { Updating } from "../types.ts";
import { DRAFT, MergeRequest, requestPath, toPullRequest } from "./replies.ts";

export function updating(api: Api): Updating {
  return {
    async update(pull, edit) {
      const fields = {
        title: editedTitle(pull, edit, DRAFT),
        description: edit.description,
        target_branch: edit.targetBranch,
      };
      // GitLab refuses an edit of nothing.
      if (Object.values(fields).every((value) => value === undefined)) return pull;
      return toPullRequest(await api.write("PUT", requestPath(pull), fields, MergeRequest));
    },
  };
}
