import * as z from "zod/mini";
import { isStatus, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { sameName, writeAttributes } from "../shared/attributes.ts";
import { whenReady } from "../shared/poll.ts";
import { issuePath, ownerOf, Pull, repoPath, toPullRequest } from "../shared/repos-api.ts";
import type { Opening, PullRequestRef } from "../types.ts";

/** A repository that is still taking in its first push answers 404. */
export function openPulls(api: Api, project: string): Promise<Pull[]> {
  return api.list(`${repoPath(project)}/pulls`, z.array(Pull), { state: "open" }).catch(onStatus([404], () => []));
}

export function opening(api: Api): Opening {
  /** One unknown name would cost all the others, so each is looked up first. */
  async function setAssignees(pull: PullRequestRef, wanted: string[]): Promise<void> {
    const eligible = await api.get(`${repoPath(pull.project)}/assignees`, z.array(z.object({ login: z.string() })));
    const assignees = wanted.filter((name) => eligible.some(({ login }) => sameName(login, name)));
    if (assignees.length > 0) await api.write("PATCH", issuePath(pull), { assignees });
  }

  return {
    // Gitea's lookup by base and head can return an old merged pull request, so the open ones are searched.
    async findOpen({ project, sourceProject, sourceBranch, targetBranch }) {
      const found = (await openPulls(api, project)).find(
        ({ head, base }) =>
          head.ref === sourceBranch &&
          [base.ref, ""].includes(targetBranch) &&
          sameName(head.repo?.full_name ?? "", sourceProject),
      );
      return found && toPullRequest(found);
    },

    async create({ project, sourceProject, sourceBranch, targetBranch, title, description, draft }) {
      const body = {
        title: draft && !/^(?:WIP:|\[WIP\])/i.test(title) ? `WIP: ${title}` : title,
        body: description,
        head: sourceProject === project ? sourceBranch : `${ownerOf(sourceProject)}:${sourceBranch}`,
        base: targetBranch,
      };
      // Gitea learns of a pushed branch in the background.
      const pull = await whenReady(
        () => api.write("POST", `${repoPath(project)}/pulls`, body, Pull),
        (error) => isStatus(error, 404),
      );
      return toPullRequest(pull);
    },

    applyAttributes: (pull, attributes) =>
      writeAttributes(api, pull, attributes, {
        addLabels: (labels) => api.write("POST", `${issuePath(pull)}/labels`, { labels }),
        addAssignees: (assignees) => setAssignees(pull, assignees),
      }),
  };
}
