import * as z from "zod/mini";
import { blockedError, ForgeError, isStatus, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { poll } from "../shared/poll.ts";
import { encodePath, pullPath, repoPath } from "../shared/repos-api.ts";
import { type Retargeting, retireBranch } from "../shared/retire.ts";
import type { Merging, PullRequest } from "../types.ts";
import { mutate, queryPull } from "./graphql.ts";
import { blockersOf, RULE_FIELDS, RuleFields } from "./standing.ts";

const Branch = z.object({ name: z.string(), protected: z.boolean(), commit: z.object({ sha: z.string() }) });
const MergeSettings = z.object({
  allow_merge_commit: z.optional(z.boolean()),
  allow_squash_merge: z.optional(z.boolean()),
  allow_rebase_merge: z.optional(z.boolean()),
});
const METHOD_FORBIDDEN = /merge commits|(?:squash|rebase) merges/i;

export function merging(api: Api, pulls: Retargeting): Merging {
  // The name of a renamed branch leads to the new one.
  const branch: Merging["branch"] = (project, name) =>
    api.get(`${repoPath(project)}/branches/${encodePath(name)}`, Branch).then(
      (found) => (found.name === name ? { sha: found.commit.sha, isProtected: found.protected } : undefined),
      onStatus([404], () => undefined),
    );
  const deleteBranch = (project: string, name: string): Promise<void> =>
    api.write("DELETE", `${repoPath(project)}/git/refs/heads/${encodePath(name)}`);
  const retire: Merging["retireBranch"] = (pull) => retireBranch({ ...pulls, branch, deleteBranch }, pull);

  return {
    branch,
    retireBranch: retire,
    async merge(pull, removeSourceBranch, method) {
      const [settings, rules] = await Promise.all([
        api.get(repoPath(pull.project), MergeSettings),
        readRules(api, pull),
      ]);
      if (rules.headRefOid !== pull.headSha) {
        const message = `The head of ${pull.url} is no longer ${pull.headSha}.`;
        throw new ForgeError("status", message, "Check the new head, then try again.", 409);
      }
      // GitHub lets an admin's merge through every protection unasked, so the refusal has to be ours.
      const [blocker] = blockersOf(rules);
      if (blocker) throw blockedError(pull.url, blocker);
      const asBlocked = onStatus([405, 422], (error): never => {
        throw blockedError(pull.url, error.detail);
      });
      if (rules.isMergeQueueEnabled) {
        const entry = { pullRequestId: rules.id, expectedHeadOid: pull.headSha };
        if (!rules.isInMergeQueue) await mutate(api, "enqueuePullRequest", entry).catch(asBlocked);
        return "queued";
      }
      await mergeByFirstOf(api, pull, method ? [method] : allowedMethods(settings)).catch(asBlocked);
      if (removeSourceBranch) await retire(pull);
      return "merged";
    },
  };
}

async function readRules(api: Api, pull: PullRequest): Promise<z.infer<typeof RuleFields>> {
  const isKnown = ({ state, mergeStateStatus, isMergeQueueEnabled }: z.infer<typeof RuleFields>): boolean =>
    mergeStateStatus !== "UNKNOWN" || state !== "OPEN" || isMergeQueueEnabled;
  const rules = await poll(async () => (await queryPull(api, pull, RULE_FIELDS, RuleFields)).pull, isKnown);
  if (isKnown(rules)) return rules;
  throw blockedError(pull.url, "GitHub is still checking it against the rules of its target branch");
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
