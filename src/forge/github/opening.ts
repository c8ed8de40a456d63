import * as z from "zod/mini";
import type { Api } from "../http/api.ts";
import { existingLabels, writeAttributes } from "../shared/attributes.ts";
import { matching, openOrNewest } from "../shared/finding.ts";
import { isFrom, issuePath, ownerOf, Pull, repoPath, toPullRequest } from "../shared/repos-api.ts";
import type { Opening, PullRequest, Route } from "../types.ts";

export function opening(api: Api): Opening {
  async function pullsFrom(route: Route, state: "open" | "all"): Promise<PullRequest[]> {
    const query = { state, head: headOf(route), ...(route.targetBranch && { base: route.targetBranch }) };
    const pulls = await api.list(`${repoPath(route.project)}/pulls`, z.array(Pull), query);
    return pulls.filter((pull) => isFrom(pull, route)).map(toPullRequest);
  }

  return {
    findOpen: async (route) => (await pullsFrom(route, "open"))[0],
    findLatest: async (route) => openOrNewest(await pullsFrom(route, "all")),

    async listOpen(project, filter = {}) {
      const { sourceBranch, targetBranch } = filter;
      const query = {
        state: "open",
        ...(sourceBranch && { head: headOf({ sourceProject: project, sourceBranch }) }),
        ...(targetBranch && { base: targetBranch }),
      };
      return matching((await api.list(`${repoPath(project)}/pulls`, z.array(Pull), query)).map(toPullRequest), filter);
    },

    async create(request) {
      const { project, sourceProject } = request;
      const isFork = sourceProject !== project;
      const body = {
        title: request.title,
        body: request.description,
        head: isFork ? headOf(request) : request.sourceBranch,
        base: request.targetBranch,
        draft: request.draft,
        // The owner's name alone cannot tell two repositories of one organisation apart.
        ...(isFork && ownerOf(sourceProject) === ownerOf(project) && { head_repo: sourceProject }),
      };
      return toPullRequest(await api.write("POST", `${repoPath(project)}/pulls`, body, Pull));
    },

    // Labels and assignees are added, not replaced, so that what a workflow has set meanwhile stays.
    applyAttributes: (pull, attributes) =>
      writeAttributes(api, pull, attributes, {
        async addLabels(wanted) {
          const labels = await existingLabels(api, `${repoPath(pull.project)}/labels`, wanted);
          if (labels.length > 0) await api.write("POST", `${issuePath(pull)}/labels`, { labels });
        },
        addAssignees: (assignees) => api.write("POST", `${issuePath(pull)}/assignees`, { assignees }),
      }),
  };
}

function headOf({ sourceProject, sourceBranch }: Pick<Route, "sourceProject" | "sourceBranch">): string {
  return `${ownerOf(sourceProject)}:${sourceBranch}`;
}
