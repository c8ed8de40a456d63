import * as z from "zod/mini";
import type { Api } from "../http/api.ts";
import { existingLabels, sameName, writeAttributes } from "../shared/attributes.ts";
import { issuePath, ownerOf, Pull, repoPath, toPullRequest } from "../shared/repos-api.ts";
import type { Opening, Route } from "../types.ts";

export function opening(api: Api): Opening {
  return {
    async findOpen(route) {
      const query = { state: "open", head: headOf(route), ...(route.targetBranch && { base: route.targetBranch }) };
      const pulls = await api.list(`${repoPath(route.project)}/pulls`, z.array(Pull), query);
      const found = pulls.find(
        ({ head }) => head.ref === route.sourceBranch && sameName(head.repo?.full_name ?? "", route.sourceProject),
      );
      return found && toPullRequest(found);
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

function headOf({ sourceProject, sourceBranch }: Route): string {
  return `${ownerOf(sourceProject)}:${sourceBranch}`;
}
