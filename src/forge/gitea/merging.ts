import * as z from "zod/mini";
import { runtimeError } from "../../domain/failure.ts";
import { isStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { whenReady } from "../shared/poll.ts";
import { pullPath, repoPath } from "../shared/repos-api.ts";
import type { Merging } from "../types.ts";

const MergeSettings = z.object({ default_merge_style: z.optional(z.string()) });

export function merging(api: Api): Merging {
  return {
    // Never `merge_when_checks_succeed`: it ignores the pinned head.
    async merge(pull, removeSourceBranch) {
      const { default_merge_style } = await api.get(repoPath(pull.project), MergeSettings);
      const body = {
        Do: default_merge_style || "merge",
        head_commit_id: pull.headSha,
        ...(removeSourceBranch && { delete_branch_after_merge: true }),
      };
      const isUnchecked = (error: unknown): boolean => isStatus(error, 405) && /try again later/i.test(error.detail);
      await whenReady(() => api.write("POST", `${pullPath(pull)}/merge`, body), isUnchecked).catch((error: unknown) => {
        if (!isUnchecked(error)) throw error;
        throw runtimeError(
          `${pull.url} has conflicts, or Gitea is still checking it for them.`,
          "Resolve any conflicts, then try again.",
        );
      });
    },
  };
}
