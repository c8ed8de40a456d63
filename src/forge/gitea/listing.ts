import * as z from "zod/mini";
import type { Api } from "../http/api.ts";
import {
  Commits,
  listOrNull,
  Pull,
  pullPath,
  RepositoryName,
  repoPath,
  toCommit,
  toPullRequest,
} from "../shared/repos-api.ts";
import type { Account, Listing, Role } from "../types.ts";
import { openPulls } from "./opening.ts";

/** With more matches than this in one repository, listing all its open pull requests takes fewer requests. */
const SINGLE_READS = 5;
const FILTERS: Record<Role, string> = { created: "created", assigned: "assigned", reviewer: "review_requested" };

const Issues = z.array(z.object({ number: z.number(), repository: RepositoryName }));
const Feed = z.array(
  z.object({
    op_type: z.string(),
    created: z.string(),
    ref_name: z.string(),
    repo: z.nullish(RepositoryName),
  }),
);
/** An empty repository's list is null. */
const Branches = listOrNull(z.object({ name: z.string(), commit: z.object({ timestamp: z.string() }) }));

export function listing(api: Api, account: () => Promise<Account>): Listing {
  // The roles are listed side by side, and often meet in one repository.
  const lists = new Map<string, Promise<Pull[]>>();

  /** The search finds issues, which lack the branches. */
  async function details(project: string, issues: { number: number }[]): Promise<Pull[]> {
    const numbers = issues.map(({ number }) => number);
    if (numbers.length <= SINGLE_READS) {
      return Promise.all(numbers.map((number) => api.get(pullPath({ project, number }), Pull)));
    }
    const list = lists.get(project) ?? openPulls(api, project);
    lists.set(project, list);
    return (await list.finally(() => lists.delete(project))).filter(({ number }) => numbers.includes(number));
  }

  return {
    async listMine(role) {
      const query = { type: "pulls", state: "open", [FILTERS[role]]: "true" };
      const byProject = Map.groupBy(
        await api.list("/repos/issues/search", Issues, query),
        (issue) => issue.repository.full_name,
      );
      const pulls = await Promise.all([...byProject].map(([project, issues]) => details(project, issues)));
      return { pulls: pulls.flat().map(toPullRequest), truncated: false };
    },

    async myActivity(since) {
      const path = `/users/${encodeURIComponent((await account()).login)}/activities/feeds`;
      const isPast = (entry: z.infer<typeof Feed>[number]): boolean => new Date(entry.created) < since;
      const feed = await api.list(path, Feed, { "only-performed-by": "true" }, isPast);
      return feed.flatMap(({ op_type, repo, ref_name, ...entry }) =>
        repo && /^(?:commit_repo|create_pull_request)$/.test(op_type) && new Date(entry.created) >= since
          ? { project: repo.full_name, branch: ref_name.replace("refs/heads/", "") || undefined }
          : [],
      );
    },

    async branches(project) {
      const branches = await api.list(`${repoPath(project)}/branches`, Branches);
      return branches.map(({ name, commit }) => ({ name, committedAt: commit.timestamp }));
    },

    // Older servers ignore `since`, so reading also stops by date. The other switches spare Gitea a diff a commit.
    async commits({ project, branch, since }) {
      const query = { sha: branch, since: since.toISOString(), stat: "false", verification: "false", files: "false" };
      const isPast = ({ commit }: z.infer<typeof Commits>[number]): boolean => new Date(commit.committer.date) < since;
      return (await api.list(`${repoPath(project)}/commits`, Commits, query, isPast)).map(toCommit);
    },
  };
}
