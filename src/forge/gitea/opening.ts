import * as z from "zod/mini";
import { isStatus, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { sameName, writeAttributes } from "../shared/attributes.ts";
import { markedAsDraft } from "../shared/drafts.ts";
import { matching, openOrNewest } from "../shared/finding.ts";
import { whenReady } from "../shared/poll.ts";
import { isFrom, issuePath, ownerOf, Pull, repoPath, toPullRequest } from "../shared/repos-api.ts";
import type { Opening, PullRequest, PullRequestRef, Route } from "../types.ts";
import { DRAFT } from "./updating.ts";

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
    findOpen: async (route) => pullsFrom(await openPulls(api, route.project), route)[0],

    // Nothing filters by source branch, so only the latest page of closed ones is searched.
    async findLatest(route) {
      const recent = { state: "closed", sort: "recentupdate", limit: "50" };
      const [open] = pullsFrom(await openPulls(api, route.project), route);
      const closed = (): Promise<Pull[]> =>
        api.get(`${repoPath(route.project)}/pulls`, z.array(Pull), recent).catch(onStatus([404], () => []));
      return open ?? openOrNewest(pullsFrom(await closed(), route));
    },

    listOpen: async (project, filter = {}) => matching((await openPulls(api, project)).map(toPullRequest), filter),

    async create({ project, sourceProject, sourceBranch, targetBranch, title, description, draft }) {
      const body = {
        title: draft ? markedAsDraft(title, DRAFT) : title,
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

function pullsFrom(pulls: Pull[], route: Route): PullRequest[] {
  return pulls.filter((pull) => isFrom(pull, route)).map(toPullRequest);
}
