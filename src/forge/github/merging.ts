import * as z from "zod/mini";
import { isStatus, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { poll } from "../shared/poll.ts";
import { Pull, pullPath, repoPath } from "../shared/repos-api.ts";
import type { Merging, PullRequest } from "../types.ts";

const MergeSettings = z.object({
  allow_merge_commit: z.optional(z.boolean()),
  allow_squash_merge: z.optional(z.boolean()),
  allow_rebase_merge: z.optional(z.boolean()),
});
const METHOD_FORBIDDEN = /merge commits|(?:squash|rebase) merges/i;

export function merging(api: Api): Merging {
  return {
    async merge(pull, removeSourceBranch) {
      const [settings] = await Promise.all([
        api.get(repoPath(pull.project), MergeSettings),
        poll(
          () => api.get(pullPath(pull), Pull),
          ({ mergeable, state }) => mergeable !== null || state !== "open",
        ),
      ]);
      await mergeByFirstOf(api, pull, allowedMethods(settings));
      if (!removeSourceBranch) return;
      const branch = pull.sourceBranch.split("/").map(encodeURIComponent).join("/");
      // The repository may have deleted the branch itself, or may protect it.
      await api
        .write("DELETE", `${repoPath(pull.project)}/git/refs/heads/${branch}`)
        .catch(onStatus([403, 404, 409, 422], () => undefined));
    },
  };
}

/** Only those who may push are told the settings. */
function allowedMethods(settings: z.infer<typeof MergeSettings>): string[] {
  const { allow_merge_commit: merge, allow_squash_merge: squash, allow_rebase_merge: rebase } = settings;
  return Object.entries({ merge, squash, rebase }).flatMap(([method, isAllowed]) =>
    isAllowed === false ? [] : method,
  );
}

/** A branch's rules can forbid a method that the repository allows, and only the refusal says so. */
async function mergeByFirstOf(api: Api, pull: PullRequest, [method, ...others]: string[]): Promise<void> {
  try {
    await api.write("PUT", `${pullPath(pull)}/merge`, { sha: pull.headSha, merge_method: method });
  } catch (error) {
    if (others.length === 0 || !isStatus(error, 405) || !METHOD_FORBIDDEN.test(error.detail)) throw error;
    await mergeByFirstOf(api, pull, others);
  }
}
