import * as z from "zod/mini";
import { ForgeError, RateLimitError } from "../error.ts";
import type { Api } from "../http/api.ts";
import type { PullRequestRef } from "../types.ts";

// GraphQL reports failure under HTTP 200, often beside data.

type Schema<T> = z.ZodMiniType<T>;

const Problem = z.object({
  type: z.optional(z.string()),
  message: z.string(),
  path: z.nullish(z.array(z.union([z.string(), z.number()]))),
});
export type Problem = z.infer<typeof Problem>;
const Reply = z.object({ data: z.optional(z.unknown()), errors: z.optional(z.array(Problem)) });
type Reply = z.infer<typeof Reply>;

/** REST's statuses for GraphQL's kinds of error, so that callers expect a refusal in one way. */
const STATUSES: Record<string, number> = {
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  NOT_FOUND: 404,
  UNPROCESSABLE: 422,
};
const MAX_PAGES = 100;

/** A read in which errors beside usable data concern single items. They are returned for the caller to judge. */
export async function partialQuery<T>(
  api: Api,
  text: string,
  variables: object,
  schema: Schema<T>,
): Promise<{ data: T; problems: Problem[] }> {
  const reply = await api.ask(endpoint(api), { query: text, variables }, Reply);
  return { data: dataOf(api, reply, schema), problems: reply.errors ?? [] };
}

export async function query<T>(api: Api, text: string, variables: object, schema: Schema<T>): Promise<T> {
  const { data, problems } = await partialQuery(api, text, variables, schema);
  if (problems.length > 0) throw refusal(api, problems);
  return data;
}

/** Sent once, like any write. Any error fails it. */
export async function mutate(api: Api, name: string, input: object): Promise<void> {
  const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
  const text = `mutation ($input: ${type}!) { done: ${name}(input: $input) { clientMutationId } }`;
  const reply = await api.write("POST", endpoint(api), { query: text, variables: { input } }, Reply);
  if (reply.errors?.length) throw refusal(api, reply.errors);
  dataOf(api, reply, z.object({ done: z.object({}) }));
}

/** Reads `fields` of one pull request. An error that `mayPass` accepts is returned instead of thrown. */
export async function queryPull<T>(
  api: Api,
  { project, number }: PullRequestRef,
  fields: string,
  schema: Schema<T>,
  mayPass: (problem: Problem) => boolean = () => false,
): Promise<{ pull: T; problems: Problem[] }> {
  const [owner, name] = project.split("/");
  const text = `query ($owner: String!, $name: String!, $number: Int!) {
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { ${fields} } }
  }`;
  const whole = z.object({ repository: z.object({ pullRequest: schema }) });
  const { data, problems } = await partialQuery(api, text, { owner, name, number }, whole);
  if (!problems.every(mayPass)) throw refusal(api, problems);
  return { pull: (data.repository as { pullRequest: T }).pullRequest, problems };
}

export const PageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) });

export interface Page<T> {
  pageInfo: z.infer<typeof PageInfo>;
  nodes: T[];
}

/** A list that belongs to a node of the type `owner`, and can be longer than the page that came with that node. */
export function pagedList<T>(owner: string, field: string, fields: string, item: Schema<T>) {
  const selection = `{ pageInfo { hasNextPage endCursor } nodes { ${fields} } }`;

  const schema: Schema<Page<T>> = z.object({ pageInfo: PageInfo, nodes: z.array(item) });
  const next = `query ($id: ID!, $after: String) {
    node(id: $id) { ... on ${owner} { page: ${field}(first: 100, after: $after) ${selection} } }
  }`;
  return {
    firstPage: `${field}(first: 100) ${selection}`,
    schema,
    async all(api: Api, id: string, first: Page<T>): Promise<T[]> {
      const pages = [first];
      for (let page = first; page.pageInfo.hasNextPage; pages.push(page)) {
        if (pages.length === MAX_PAGES) {
          const message = `The list of ${field} on ${api.site.host} is over the limit of ${MAX_PAGES} pages.`;
          throw new ForgeError("size-limit", message, "Use the forge's web page for this pull request.");
        }
        const variables = { id, after: page.pageInfo.endCursor };
        page = (await query(api, next, variables, z.object({ node: z.object({ page: schema }) }))).node.page;
      }
      return pages.flatMap(({ nodes }) => nodes);
    },
  };
}

export function nodesOf<T>(item: Schema<T>): Schema<{ nodes: T[] }> {
  return z.object({ nodes: z.array(item) });
}

/** Enterprise Server has it at /api/graphql, beside /api/v3. */
function endpoint(api: Api): string {
  return api.site.apiUrl.endsWith("/v3") ? "/../graphql" : "/graphql";
}

function dataOf<T>(api: Api, reply: Reply, schema: Schema<T>): T {
  const data = schema.safeParse(reply.data);
  if (data.success) return data.data;
  throw refusal(api, reply.errors ?? []);
}

export function refusal(api: Api, problems: Problem[]): ForgeError {
  const { host } = api.site;
  if (problems.some(({ type }) => type?.startsWith("RATE_LIMIT"))) return new RateLimitError(host, 60_000);
  const reason = api.quote(problems.map(({ message }) => message).join("; ")) || "its reply has an unexpected shape";
  const status = STATUSES[problems[0]?.type ?? ""];
  const hint = "Check the URL, and that the token may read and write this repository's pull requests and contents.";
  return new ForgeError(status ? "status" : "reply", `${host} refused a request: ${reason}`, hint, status, reason);
}
