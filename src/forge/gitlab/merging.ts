import { ForgeError, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { poll } from "../shared/poll.ts";
import type { Merging } from "../types.ts";
import { MergeRequest, notAllowedTo, requestPath } from "./replies.ts";

const STILL_CHECKING = ["unchecked", "checking", "preparing", "approvals_syncing"];

export function merging(api: Api): Merging {
  return {
    async merge(pull, removeSourceBranch) {
      const { detailed_merge_status: status = "unknown", squash_on_merge: squash } = await poll(
        () => api.get(requestPath(pull), MergeRequest),
        (request) => !STILL_CHECKING.includes(request.detailed_merge_status ?? ""),
      );
      // Left out, the merge request's own choices hold, but a project that requires a squash wants to be told.
      const body = {
        sha: pull.headSha,
        squash: squash || undefined,
        should_remove_source_branch: removeSourceBranch || undefined,
      };
      await api
        .write("PUT", `${requestPath(pull)}/merge`, body)
        .catch(notAllowedTo("merge", pull))
        .catch(
          onStatus([405, 422], (error) => {
            const message = `${error.message} (merge status: ${api.quote(status)})`;
            throw new ForgeError("status", message, error.hint, error.status);
          }),
        );
    },
  };
}
