import * as z from "zod/mini";
import type { Api } from "../http/api.ts";
import { existingLabels, sameName } from "../shared/attributes.ts";
import type { Attributes, Opening } from "../types.ts";
import { MergeRequest, Project, projectPath, requestPath, toAttributes, toPullRequest, User } from "./replies.ts";

const Milestones = z.array(z.object({ id: z.number(), title: z.string() }));

export function opening(api: Api): Opening {
  const idOf = async (project: string): Promise<number> => (await api.get(projectPath(project), Project)).id;

  /** GitLab has no team reviewers. */
  async function userIds(names: string[]): Promise<number[]> {
    const people = names.filter((name) => !name.includes("/"));
    const found = await Promise.all(people.map((username) => api.get("/users", z.array(User), { username })));
    return found.flat().map(({ id }) => id);
  }

  async function milestoneId(project: string, title: string): Promise<number | undefined> {
    const query = { search: title, state: "active", include_ancestors: "true" };
    const milestones = await api.list(`${projectPath(project)}/milestones`, Milestones, query);
    return milestones.find((milestone) => sameName(milestone.title, title))?.id;
  }

  async function attributeFields(project: string, wanted: Attributes): Promise<object> {
    const [assignees, reviewers, labels, milestone] = await Promise.all([
      userIds(wanted.assignees),
      userIds(wanted.reviewers),
      existingLabels(api, `${projectPath(project)}/labels`, wanted.labels),
      wanted.milestone ? milestoneId(project, wanted.milestone) : undefined,
    ]);
    return {
      ...(assignees.length > 0 && { assignee_ids: assignees }),
      ...(reviewers.length > 0 && { reviewer_ids: reviewers }),
      ...(labels.length > 0 && { labels: labels.join(",") }),
      milestone_id: milestone,
    };
  }

  return {
    async findOpen({ project, sourceProject, sourceBranch, targetBranch }) {
      const query = {
        state: "opened",
        source_branch: sourceBranch,
        ...(targetBranch && { target_branch: targetBranch }),
      };
      const [requests, forkId] = await Promise.all([
        api.list(`${projectPath(project)}/merge_requests`, z.array(MergeRequest), query),
        sourceProject === project ? undefined : idOf(sourceProject),
      ]);
      const found = requests.find((request) => request.source_project_id === (forkId ?? request.target_project_id));
      return found && toPullRequest(found);
    },

    async create({ project, sourceProject, title, draft, ...request }) {
      const [attributes, targetId] = await Promise.all([
        attributeFields(project, request.attributes),
        sourceProject === project ? undefined : idOf(project),
      ]);
      const body = {
        title: draft && !/^(?:draft:|\[draft\]|\(draft\))/i.test(title) ? `Draft: ${title}` : title,
        description: request.description,
        source_branch: request.sourceBranch,
        target_branch: request.targetBranch,
        target_project_id: targetId,
        remove_source_branch: request.removeSourceBranch,
        ...attributes,
      };
      // A fork's merge request is posted to the fork.
      return toPullRequest(await api.write("POST", `${projectPath(sourceProject)}/merge_requests`, body, MergeRequest));
    },

    // `create` has sent them all, so that the first pipeline already sees the labels.
    applyAttributes: async (pull) => ({
      held: toAttributes(await api.get(requestPath(pull), MergeRequest)),
      refusals: [],
    }),
  };
}
