import * as z from "zod/mini";
import type { Api } from "../http/api.ts";
import { existingLabels, heldAsAsked, pickMilestone } from "../shared/attributes.ts";
import { markedAsDraft } from "../shared/drafts.ts";
import { matching, openOrNewest } from "../shared/finding.ts";
import type { Attributes, BranchFilter, Opening, PullRequest, Route } from "../types.ts";
import {
  DRAFT,
  MergeRequest,
  Project,
  projectPath,
  requestPath,
  toAttributes,
  toPullRequest,
  User,
} from "./replies.ts";

const Milestones = z.array(z.object({ id: z.number(), title: z.string() }));

export function opening(api: Api): Opening {
  const idOf = async (project: string): Promise<number> => (await api.get(projectPath(project), Project)).id;

  /** GitLab has no team reviewers. */
  async function userIds(names: string[]): Promise<number[]> {
    const people = names.filter((name) => !name.includes("/"));
    const found = await Promise.all(people.map((username) => api.get("/users", z.array(User), { username })));
    return found.flat().map(({ id }) => id);
  }

  async function findMilestone(
    project: string,
    wanted: string,
  ): Promise<z.infer<typeof Milestones>[number] | undefined> {
    if (!wanted) return undefined;
    // A search looks only at words, so it would miss an id.
    const query = { ...(!/^\d+$/.test(wanted) && { search: wanted }), state: "active", include_ancestors: "true" };
    return pickMilestone(
      await api.list(`${projectPath(project)}/milestones`, Milestones, query),
      wanted,
      ({ id }) => id,
    );
  }

  function listRequests(project: string, state: string, filter: BranchFilter): Promise<MergeRequest[]> {
    const { sourceBranch, targetBranch } = filter;
    return api.list(`${projectPath(project)}/merge_requests`, z.array(MergeRequest), {
      state,
      ...(sourceBranch && { source_branch: sourceBranch }),
      ...(targetBranch && { target_branch: targetBranch }),
    });
  }

  async function pullsFrom(route: Route, state: "opened" | "all"): Promise<PullRequest[]> {
    const [requests, forkId] = await Promise.all([
      listRequests(route.project, state, route),
      route.sourceProject === route.project ? undefined : idOf(route.sourceProject),
    ]);
    return requests
      .filter((request) => request.source_project_id === (forkId ?? request.target_project_id))
      .map(toPullRequest);
  }

  async function attributeFields(project: string, wanted: Attributes): Promise<object> {
    const [assignees, reviewers, labels, milestone] = await Promise.all([
      userIds(wanted.assignees),
      userIds(wanted.reviewers),
      existingLabels(api, `${projectPath(project)}/labels`, wanted.labels),
      findMilestone(project, wanted.milestone),
    ]);
    return {
      ...(assignees.length > 0 && { assignee_ids: assignees }),
      ...(reviewers.length > 0 && { reviewer_ids: reviewers }),
      ...(labels.length > 0 && { labels: labels.join(",") }),
      milestone_id: milestone?.id,
    };
  }

  return {
    findOpen: async (route) => (await pullsFrom(route, "opened"))[0],
    findLatest: async (route) => openOrNewest(await pullsFrom(route, "all")),
    listOpen: async (project, filter = {}) =>
      matching((await listRequests(project, "opened", filter)).map(toPullRequest), filter),

    async create({ project, sourceProject, title, draft, ...request }) {
      const [attributes, targetId] = await Promise.all([
        attributeFields(project, request.attributes),
        sourceProject === project ? undefined : idOf(project),
      ]);
      const body = {
        title: draft ? markedAsDraft(title, DRAFT) : title,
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
    async applyAttributes(pull, { milestone }) {
      const [request, picked] = await Promise.all([
        api.get(requestPath(pull), MergeRequest),
        findMilestone(pull.project, milestone),
      ]);
      return { held: heldAsAsked(toAttributes(request), milestone, picked), refusals: [] };
    },
  };
}
