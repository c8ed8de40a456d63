import { git, linesOf } from "../bare-repository.ts";
import type { Hub, InlineNote, Note, Pull, User } from "../hub.ts";
import { checksAt, lacksApprovals, protectionOf, threadsOf, verdictsOf } from "../reviews.ts";
import type { Json } from "./description.ts";
import { CONCLUSIONS, mergeStateOf, pullUrl, REVIEW_STATES } from "./shapes.ts";

// The double's state as GraphQL nodes. A field that costs something is a function, and runs only if asked for.

export interface Viewer {
  hub: Hub;
  user: User;
  origin: string;
}

export function connection<T>(all: () => T[], toNode: (item: T) => unknown = (item) => item) {
  return ({ first, last, after }: Json) => {
    if (!((first ?? last) <= 100)) throw new Error("A connection needs `first` or `last`, of at most 100");
    const items = all();
    const start = last ? Math.max(0, items.length - last) : Number(after ? atob(after) : 0);
    const end = start + (first ?? last);
    return {
      nodes: items.slice(start, end).map(toNode),
      pageInfo: { hasNextPage: end < items.length, endCursor: btoa(`${end}`) },
    };
  };
}

function actor(login: string): object {
  return { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") };
}

function remark({ user }: Viewer, { repository }: Pull, { id, author, body, at }: Note): object {
  return {
    ...{ fullDatabaseId: `${id}`, body, createdAt: at, isMinimized: false, author: actor(author) },
    viewerDidAuthor: author === user.login,
    authorAssociation: repository.writers.includes(author) ? "COLLABORATOR" : "NONE",
    authorCanPushToRepository: repository.writers.includes(author),
  };
}

export function pullNode(viewer: Viewer, pull: Pull): object {
  const { hub, user, origin } = viewer;
  const { base, head } = hub.tipsOf(pull);
  const { requiredChecks = [], requiredApprovals, queue = false } = protectionOf(pull);
  const commit = (oid: string): object => ({
    oid,
    statusCheckRollup: () => (checksAt(pull.repository, oid).length > 0 ? rollupNode(viewer, pull, oid) : null),
    checkSuites: connection(() => []),
  });
  const review = (item: Pull["reviews"][number]): object => ({
    ...remark(viewer, pull, item),
    ...{ state: REVIEW_STATES[item.verdict], commit: { oid: item.sha } },
  });
  // A branch's old protection names the first required check and a ruleset the rest, so that tests meet both.
  const requiredStatusChecks = requiredChecks.slice(1).map((context) => ({ context }));
  const rules = [
    { parameters: null },
    { parameters: { __typename: "RequiredStatusChecksParameters", requiredStatusChecks } },
  ];
  return {
    __typename: "PullRequest",
    ...{
      id: `pull:${pull.id}`,
      number: pull.number,
      url: pullUrl(origin, pull),
      title: pull.title,
      isDraft: pull.draft,
    },
    ...{ headRefName: pull.sourceBranch, headRefOid: head, baseRefName: pull.targetBranch, updatedAt: pull.updatedAt },
    ...{ state: pull.state.toUpperCase(), isMergeQueueEnabled: queue, isInMergeQueue: pull.isQueued },
    author: actor(pull.author),
    repository: { nameWithOwner: pull.repository.path },
    mergeable: () => (pull.state !== "open" ? "UNKNOWN" : hub.treeOf(pull) ? "MERGEABLE" : "CONFLICTING"),
    mergeStateStatus: () => mergeStateOf(hub, pull),
    reviewDecision: requiredApprovals ? (lacksApprovals(pull) ? "REVIEW_REQUIRED" : "APPROVED") : null,
    baseRef: {
      refUpdateRule: { requiredStatusCheckContexts: requiredChecks.slice(0, 1) },
      rules: connection(() => rules),
    },
    commits: connection(
      () => commitsOf(hub, pull, base, head),
      (oid) => ({ commit: commit(oid) }),
    ),
    timelineItems: connection(() =>
      pull.heads.flatMap(({ sha, wasForced }, index) =>
        wasForced
          ? {
              __typename: "HeadRefForcePushedEvent",
              beforeCommit: commit(pull.heads[index - 1].sha),
              afterCommit: commit(sha),
            }
          : [],
      ),
    ),
    // As on GitHub, the account sees its own pending review among the others.
    reviews: connection(
      () => pull.reviews.filter(({ verdict, author }) => verdict !== "pending" || author === user.login),
      review,
    ),
    reviewThreads: connection(
      () => threadsOf(pull).filter(([{ isPending, author }]) => !isPending || author === user.login),
      (notes) => threadNode(viewer, pull, notes),
    ),
    latestOpinionatedReviews: connection(() => verdictsOf(pull), review),
    comments: connection(
      () => pull.comments,
      (note) => remark(viewer, pull, note),
    ),
  };
}

const commitLists = new Map<string, string[]>();

function commitsOf(hub: Hub, pull: Pull, base: string, head: string): string[] {
  if (!commitLists.has(base + head)) {
    if (pull.source !== pull.repository) hub.changesOf(pull);
    const listed = git(pull.repository.directory, "rev-list", "--reverse", `${base}..${head}`);
    commitLists.set(base + head, listed.split("\n").filter(Boolean));
  }
  return commitLists.get(base + head) as string[];
}

export function threadNode(viewer: Viewer, pull: Pull, notes: InlineNote[]): object {
  const [{ thread, path, line, side, base, sha }] = notes;
  const { hub } = viewer;
  const diffHunk = (): string => {
    const file = hub.changesAt(pull.repository, base, sha).files.find(({ newPath }) => newPath === path);
    const index = file ? linesOf(file).findIndex((candidate) => candidate[`${side}Line`] === line) : -1;
    let seen = -1;
    const lines = (file?.hunks ?? "")
      .split("\n")
      .filter((text) => (/^[-+ ]/.test(text) ? ++seen <= index : seen < index));
    return lines.slice(lines.findLastIndex((text) => text.startsWith("@@"))).join("\n");
  };
  const isOutdated = sha !== hub.tipsOf(pull).head;
  return {
    ...{ __typename: "PullRequestReviewThread", id: `thread:${pull.id}:${thread}`, path, isOutdated },
    ...{ line: isOutdated ? null : line, originalLine: line, diffSide: side === "old" ? "LEFT" : "RIGHT" },
    isResolved: pull.resolvedThreads.includes(thread),
    comments: connection(
      () => notes,
      (note) => ({ ...remark(viewer, pull, note), diffHunk, state: note.isPending ? "PENDING" : "SUBMITTED" }),
    ),
  };
}

/** A check with a log, or a skipped one, is a job of Actions. Any other is a commit status. */
export function rollupNode({ origin }: Viewer, pull: Pull, sha: string): object {
  const checks = checksAt(pull.repository, sha);
  const url = `${origin}/${pull.repository.path}/actions`;
  const has = (wanted: string): boolean => checks.some(({ state }) => state === wanted);
  const contexts = connection(
    () => checks,
    ({ id, name, state, summary, log }) =>
      log === undefined && state !== "neutral"
        ? { __typename: "StatusContext", context: name, state: CONCLUSIONS[state] ?? "PENDING", description: summary }
        : {
            ...{ __typename: "CheckRun", databaseId: id, name, conclusion: CONCLUSIONS[state], summary },
            detailsUrl: `${url}/job/${id}`,
            checkSuite: { workflowRun: { event: "pull_request", url, workflow: { name: "CI" } } },
          },
  );
  const state = has("failing") ? "FAILURE" : has("pending") ? "PENDING" : "SUCCESS";
  return { __typename: "StatusCheckRollup", id: `rollup:${pull.id}`, state, contexts };
}
