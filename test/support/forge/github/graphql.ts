import { readFileSync } from "node:fs";
import { buildClientSchema, executeSync, type GraphQLSchema, parse, validate } from "graphql";
import { type Incoming, json, type Outgoing } from "../gateway.ts";
import type { Hub, Pull, User } from "../hub.ts";
import { protectionOf, threadsOf } from "../reviews.ts";
import type { Json } from "./description.ts";
import { NO_RIGHT } from "./handlers.ts";
import { connection, pullNode, rollupNode, threadNode, type Viewer } from "./nodes.ts";
import { mergeStateOf } from "./shapes.ts";

const SCHEMA_FILE = new URL("../../../../node_modules/@octokit/graphql-schema/schema.json", import.meta.url);
const MAX_SEARCH_RESULTS = 1000;
let published: GraphQLSchema | undefined;

/** An error that GitHub itself would give. Any other is a fault in the query or in the double. */
class Expected extends Error {
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

/** Runs a request on GitHub's published schema, which so checks the query, its variables and the reply. */
export function serveGraphql(hub: Hub, { url, body }: Incoming, user: User, violations?: string[]): Outgoing {
  if (!published) {
    const introspection = JSON.parse(readFileSync(SCHEMA_FILE, "utf8"));
    published = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });
  }
  const { query, variables } = JSON.parse(body.toString());
  const document = parse(query);
  const invalid = violations ? validate(published, document) : [];
  const rootValue = rootFields({ hub, user, origin: url.origin });
  const { data, errors = [] } =
    invalid.length > 0
      ? { data: undefined, errors: invalid }
      : executeSync({ schema: published, document, rootValue, variableValues: variables });
  const shown = errors.map(({ originalError, message, path }) => {
    if (originalError instanceof Expected) return { type: originalError.type, path, message };
    violations?.push(`GraphQL: ${message}`);
    return { message };
  });
  return json(200, { data, ...(shown.length > 0 && { errors: shown }) });
}

function found<T>(value: T | undefined, what: string): T {
  if (!value) throw new Expected("NOT_FOUND", `Could not resolve to ${what}.`);
  return value;
}

function rootFields(viewer: Viewer): object {
  const { hub, user } = viewer;

  /** An id is the node's kind, its pull request's id and, for a thread, the thread's. */
  function locate(id: string) {
    const [kind, pullId, threadId] = id.split(":");
    const pull = found(
      hub.repositories.flatMap(({ pulls }) => pulls).find((p) => `${p.id}` === pullId),
      `a node with the id ${id}`,
    );
    const thread = threadsOf(pull).find(([first]) => `${first.thread}` === threadId);
    return { kind, pull, thread: kind === "thread" ? found(thread, `a node with the id ${id}`) : [] };
  }

  function writable(id: string) {
    const located = locate(id);
    const { author, repository } = located.pull;
    if (user.isReadOnly || ![author, ...repository.writers].includes(user.login))
      throw new Expected("FORBIDDEN", NO_RIGHT);
    return located;
  }

  const setDraft = (draft: boolean) => (args: Json) =>
    Object.assign(writable(args.input.pullRequestId).pull, { draft });

  return {
    viewer: { login: user.login },
    search: (args: Json) => search(viewer, args),
    repository({ owner, name }: Json) {
      const { pulls } = found(hub.repository(`${owner}/${name}`), `a Repository with the name '${owner}/${name}'`);
      return {
        pullRequest: ({ number }: Json) =>
          pullNode(viewer, found(pulls[number - 1], `a PullRequest with the number of ${number}`)),
      };
    },
    node({ id }: Json) {
      const { kind, pull, thread } = locate(id);
      if (kind === "thread") return threadNode(viewer, pull, thread);
      return kind === "rollup" ? rollupNode(viewer, pull, hub.tipsOf(pull).head) : pullNode(viewer, pull);
    },

    markPullRequestReadyForReview: setDraft(false),
    convertPullRequestToDraft: setDraft(true),
    resolveReviewThread({ input }: Json) {
      const { pull, thread } = writable(input.threadId);
      pull.resolvedThreads.push(thread[0].thread);
      return {};
    },
    enqueuePullRequest({ input }: Json) {
      const { pull } = writable(input.pullRequestId);
      if (input.expectedHeadOid !== hub.tipsOf(pull).head) throw new Expected("UNPROCESSABLE", "The head has changed");
      if (!protectionOf(pull).queue || mergeStateOf(hub, pull) !== "CLEAN")
        throw new Expected("UNPROCESSABLE", "Pull request is not ready for the merge queue");
      pull.isQueued = true;
      return {};
    },
  };
}

function search(viewer: Viewer, args: Json): object {
  const { login } = viewer.user;
  const filters: Record<string, (pull: Pull) => boolean> = {
    "is:pr": () => true,
    "is:open": () => true,
    "archived:false": () => true,
    "sort:updated-desc": () => true,
    "author:@me": (pull) => pull.author === login,
    "assignee:@me": (pull) => pull.assignees.includes(login),
    "review-requested:@me": (pull) => pull.reviewers.includes(login),
  };
  const matches = viewer.hub
    .openPulls()
    .filter((pull) => args.query.split(" ").every((term: string) => filters[term]?.(pull)));
  const page = connection(
    () => matches.slice(0, MAX_SEARCH_RESULTS),
    (pull) => pullNode(viewer, pull),
  )(args);
  return { ...page, issueCount: matches.length };
}
