import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import type { Listing, Role } from "../types.ts";
import { type Me, MergeRequest, Project, projectPath, toPullRequest } from "./replies.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const SCOPES: Record<Role, string> = {
  created: "created_by_me",
  assigned: "assigned_to_me",
  reviewer: "reviews_for_me",
};

const Events = z.array(
  z.object({ project_id: z.nullable(z.number()), push_data: z.nullish(z.object({ ref: z.nullable(z.string()) })) }),
);
const Branches = z.array(z.object({ name: z.string(), commit: z.object({ committed_date: z.string() }) }));
const Commits = z.array(
  z.object({
    id: z.string(),
    message: z.string(),
    web_url: z.string(),
    authored_date: z.string(),
    author_name: z.string(),
    author_email: z.string(),
    parent_ids: z.array(z.string()),
  }),
);

export function listing(api: Api, me: () => Promise<Me>): Listing {
  const openRequests = (filter: Record<string, string>): Promise<MergeRequest[]> =>
    api.list("/merge_requests", z.array(MergeRequest), { state: "opened", non_archived: "true", ...filter });

  return {
    async listMine(role) {
      // Older servers lack the reviewer's scope, and need the account's id instead.
      const requests = await openRequests({ scope: SCOPES[role] }).catch(
        onStatus(role === "reviewer" ? [400] : [], async () =>
          openRequests({ scope: "all", reviewer_id: String((await me()).id) }),
        ),
      );
      return { pulls: requests.map(toPullRequest), truncated: false };
    },

    async myActivity(since) {
      // `after` is a whole day and exclusive, in the server's time zone.
      const after = new Date(since.getTime() - 2 * DAY_MS).toISOString().slice(0, 10);
      const events = await api.list("/events", Events, { action: "pushed", after });
      const ids = new Set(events.flatMap((event) => event.project_id ?? []));
      const projects = await Promise.all(
        [...ids].map((id) => api.get(projectPath(id), Project).catch(onStatus([403, 404], () => undefined))),
      );
      return events.flatMap(({ project_id, push_data }) => {
        const project = projects.find((candidate) => candidate?.id === project_id);
        return project ? { project: project.path_with_namespace, branch: push_data?.ref ?? undefined } : [];
      });
    },

    async branches(project) {
      const branches = await api.list(`${projectPath(project)}/repository/branches`, Branches);
      return branches.map(({ name, commit }) => ({ name, committedAt: commit.committed_date }));
    },

    async commits({ project, branch, since }) {
      const query = { ref_name: branch, since: since.toISOString() };
      const commits = await api.list(`${projectPath(project)}/repository/commits`, Commits, query);
      return commits.map((commit) => ({
        sha: commit.id,
        url: commit.web_url,
        message: commit.message.trimEnd(),
        authoredAt: commit.authored_date,
        author: { name: commit.author_name, email: commit.author_email },
        isMerge: commit.parent_ids.length > 1,
      }));
    },
  };
}
