import * as z from "zod/mini";
import { blockedError, isStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { whenReady } from "../shared/poll.ts";
import { encodePath, pullPath, repoPath } from "../shared/repos-api.ts";
import { type Retargeting, retireBranch } from "../shared/retire.ts";
import type { Merging } from "../types.ts";
import { readBranch } from "./standing.ts";

const MergeSettings = z.object({ default_merge_style: z.optional(z.string()) });

export function merging(api: Api, pulls: Retargeting): Merging {
  const branch: Merging["branch"] = async (project, name) => {
    const found = await readBranch(api, project, name);
    return found?.name === name ? { sha: found.commit.id, isProtected: found.protected } : undefined;
  };
  const deleteBranch = (project: string, name: string): Promise<void> =>
    api.write("DELETE", `${repoPath(project)}/branches/${encodePath(name)}`);
  const retire: Merging["retireBranch"] = (pull) => retireBranch({ ...pulls, branch, deleteBranch }, pull);

  return {
    branch,
    retireBranch: retire,
    // Never `force_merge`, which skips the protections, nor `merge_when_checks_succeed`, which ignores the pinned head.
    async merge(pull, removeSourceBranch, method) {
      const style = method ?? (await api.get(repoPath(pull.project), MergeSettings)).default_merge_style;
      const body = { Do: style || "merge", head_commit_id: pull.headSha };
      await whenReady(() => api.write("POST", `${pullPath(pull)}/merge`, body), isUnchecked).catch((error: unknown) => {
        if (isUnchecked(error))
          throw blockedError(pull.url, "it has conflicts, or Gitea is still checking it for them");
        throw isStatus(error, 405) ? blockedError(pull.url, error.detail) : error;
      });
      if (removeSourceBranch) await retire(pull);
      return "merged";
    },
  };
}

function isUnchecked(error: unknown): boolean {
  return isStatus(error, 405) && /try again later/i.test(error.detail);
}
