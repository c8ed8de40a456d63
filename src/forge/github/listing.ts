import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { Commits, RepositoryName, repoPath, toCommit, User } from "../shared/repos-api.ts";
import type { Account, Activity, ListedPullRequest, Listing, Role } from "../types.ts";
import { PageInfo, partialQuery, query } from "./graphql.ts";

/** A search yields 1,000 results at most, 100 to a page. */
const SEARCH_PAGES = 10;
const QUALIFIERS: Record<Role, string> = { created: "author", assigned: "assignee", reviewer: "review-requested" };

/** REST's search gives no branch names, which would cost one more request for each pull request. */
const SEARCH_QUERY = `query ($search: String!, $after: String) {
  search(type: ISSUE, query: $search, first: 100, after: $after) {
    issueCount
    pageInfo { hasNextPage endCursor }
    nodes {
      ... on PullRequest {
        number url title isDraft headRefName baseRefName updatedAt
        author { login }
        repository { nameWithOwner }
      }
    }
  }
}`;

const Me = z.object({ login: z.string(), email: z.nullish(z.string()) });
const Node = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  isDraft: z.boolean(),
  headRefName: z.string(),
  baseRefName: z.string(),
  updatedAt: z.string(),
  author: User,
  repository: z.object({ nameWithOwner: z.string() }),
});
const Search = z.object({
  search: z.object({
    issueCount: z.number(),
    pageInfo: PageInfo,
    nodes: z.array(z.nullable(Node)),
  }),
});
const Events = z.array(
  z.object({
    type: z.nullable(z.string()),
    created_at: z.string(),
    repo: z.object({ name: z.string() }),
    payload: z.object({ ref: z.nullish(z.string()) }),
  }),
);
const FoundCommits = z.pipe(
  z.object({ items: z.array(z.object({ repository: RepositoryName })) }),
  z.transform(({ items }): Activity[] => items.map(({ repository }) => ({ project: repository.full_name }))),
);

export async function readAccount(api: Api): Promise<Account> {
  // REST refuses to describe a workflow's or an app's token.
  const viewer = async (): Promise<z.infer<typeof Me>> =>
    (await query(api, "query { viewer { login } }", {}, z.object({ viewer: Me }))).viewer;
  const { login, email } = await api.get("/user", Me).catch(onStatus([403], viewer));
  return { login, emails: email ? [email] : [] };
}

export function listing(api: Api, account: () => Promise<Account>): Listing {
  return {
    async listMine(role) {
      const search = `is:pr is:open archived:false ${QUALIFIERS[role]}:@me sort:updated-desc`;
      const pulls: ListedPullRequest[] = [];
      let after: string | null = null;
      for (let page = 1; ; page++) {
        const found: { data: z.infer<typeof Search> } = await partialQuery(
          api,
          SEARCH_QUERY,
          { search, after },
          Search,
        );
        const { nodes, pageInfo, issueCount } = found.data.search;
        pulls.push(...nodes.flatMap((node) => (node ? toListed(node) : [])));
        if (!pageInfo.hasNextPage || page === SEARCH_PAGES) return { pulls, truncated: pulls.length < issueCount };
        after = pageInfo.endCursor;
      }
    },

    // The search sees only default branches, and the event feed only the last few weeks.
    async myActivity(since, noteGap) {
      const { login } = await account();
      const q = `author:${login} author-date:>=${since.toISOString().replace(/\.\d+/, "")}`;
      const [found, events] = await Promise.all([
        api.list("/search/commits", FoundCommits, { q }).catch(
          onStatus([422], (error) => {
            noteGap(error);
            return [];
          }),
        ),
        // Events are not in time order, so every page is read.
        api.list(`/users/${encodeURIComponent(login)}/events`, Events),
      ]);
      const pushes = events.filter(
        (event) => /^(?:Push|Create)Event$/.test(event.type ?? "") && new Date(event.created_at) >= since,
      );
      return [
        ...found,
        ...pushes.map(({ repo, payload }) => ({ project: repo.name, branch: payload.ref?.replace("refs/heads/", "") })),
      ];
    },

    branches: (project) => api.list(`${repoPath(project)}/branches`, z.array(z.object({ name: z.string() }))),

    async commits({ project, branch, since, login }) {
      const filter = { sha: branch, since: since.toISOString(), ...(login && { author: login }) };
      return (await api.list(`${repoPath(project)}/commits`, Commits, filter)).map(toCommit);
    },
  };
}

function toListed(node: z.infer<typeof Node>): ListedPullRequest {
  return {
    project: node.repository.nameWithOwner,
    number: node.number,
    url: node.url,
    title: node.title,
    author: node.author?.login ?? "",
    draft: node.isDraft,
    sourceBranch: node.headRefName,
    targetBranch: node.baseRefName,
    updatedAt: node.updatedAt,
  };
}
