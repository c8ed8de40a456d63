import * as z from "zod/mini";
import { blockedError, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { poll } from "../shared/poll.ts";
import { type Retargeting, retireBranch } from "../shared/retire.ts";
import type { MergeMethod, Merging, PullRequest } from "../types.ts";
import { MergeRequest, notAllowedTo, Project, projectPath, requestPath } from "./replies.ts";
import { describeStatus, readTrain, STILL_CHECKING, trainPath } from "./standing.ts";

const Branch = z.object({ protected: z.boolean(), commit: z.object({ id: z.string() }) });

export function merging(api: Api, pulls: Retargeting): Merging {
  const branchPath = (project: string, name: string): string =>
    `${projectPath(project)}/repository/branches/${encodeURIComponent(name)}`;
  const branch: Merging["branch"] = (project, name) =>
    api.get(branchPath(project, name), Branch).then(
      (found) => ({ sha: found.commit.id, isProtected: found.protected }),
      onStatus([404], () => undefined),
    );
  const deleteBranch = (project: string, name: string): Promise<void> => api.write("DELETE", branchPath(project, name));
  const retire: Merging["retireBranch"] = (pull) => retireBranch({ ...pulls, branch, deleteBranch }, pull);

  return {
    branch,
    retireBranch: retire,
    async merge(pull, removeSourceBranch, method) {
      const [request, project, stacked] = await Promise.all([
        poll(
          () => api.get(requestPath(pull), MergeRequest),
          (seen) => !STILL_CHECKING.includes(seen.detailed_merge_status ?? ""),
        ),
        api.get(projectPath(pull.project), Project),
        pull.fromFork ? [] : pulls.listOpen(pull.project, { targetBranch: pull.sourceBranch }),
      ]);
      const train = await readTrain(api, pull, project);
      if (train === "joined") return "queued";
      const squash = await chooseSquash(api, pull, request, project, method);
      const send = (verb: "POST" | "PUT", path: string, fields: object = {}): Promise<void> =>
        api
          .write(verb, path, { sha: pull.headSha, squash: squash || undefined, ...fields })
          .catch(notAllowedTo("merge", pull))
          .catch(
            onStatus([400, 405, 406, 422], ({ detail }) => {
              const status = request.detailed_merge_status ?? "mergeable";
              throw blockedError(pull.url, status === "mergeable" ? detail : describeStatus(api, status));
            }),
          );
      // A plain merge would skip the train.
      if (train === "available") return send("POST", trainPath(pull)).then(() => "queued");

      // GitLab would delete the branch at once, and retarget only the first four of those stacked on it.
      const removesLater = stacked.length > 0 && (removeSourceBranch || request.force_remove_source_branch);
      const removesNow = removesLater ? false : removeSourceBranch || undefined;
      await send("PUT", `${requestPath(pull)}/merge`, { should_remove_source_branch: removesNow });
      if (removesLater) await retire(pull);
      return "merged";
    },
  };
}

/** The project decides between a merge commit and a fast-forward. A merge request chooses only whether to squash. */
async function chooseSquash(
  api: Api,
  pull: PullRequest,
  request: MergeRequest,
  { merge_method, squash_option }: Project,
  method: MergeMethod | undefined,
): Promise<boolean> {
  if (!method) return Boolean(request.squash_on_merge);
  const allowed: MergeMethod[] = [];
  if (squash_option !== "always") allowed.push(merge_method === "ff" ? "rebase" : "merge");
  if (squash_option !== "never") allowed.push("squash");
  if (!allowed.includes(method)) {
    throw blockedError(pull.url, `the project does not allow the method ${method}, only ${allowed.join(" or ")}`);
  }
  // The merge itself ignores `squash: false`.
  if (method !== "squash" && request.squash_on_merge) await api.write("PUT", requestPath(pull), { squash: false });
  return method === "squash";
}
