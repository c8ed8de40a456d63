import * as z from "zod/mini";
import { withAwaited } from "../checks.ts";
import type { Api } from "../http/api.ts";
import type { Check, CheckState } from "../types.ts";
import { actionsJobs } from "./actions.ts";
import { nodesOf, type Problem, pagedList } from "./graphql.ts";

const text = z.nullish(z.string());
const WorkflowRun = z.nullish(
  z.object({ event: z.string(), url: z.string(), workflow: z.object({ name: z.string() }) }),
);

/** A check run or a commit status, under common names. */
const Context = z.object({
  name: z.string(),
  conclusion: text,
  state: text,
  url: text,
  title: text,
  summary: text,
  databaseId: z.nullish(z.number()),
  checkSuite: z.nullish(z.object({ workflowRun: WorkflowRun })),
});
type Context = z.infer<typeof Context>;

const WORKFLOW_RUN = "workflowRun { event url workflow { name } }";
const CONTEXTS = pagedList(
  "StatusCheckRollup",
  "contexts",
  `... on CheckRun { name conclusion url: detailsUrl title summary databaseId checkSuite { ${WORKFLOW_RUN} } }
   ... on StatusContext { name: context state url: targetUrl title: description }`,
  z.nullable(Context),
);

const EARLIER_COMMIT = `oid statusCheckRollup {
  contexts(first: 100) { nodes { ... on CheckRun { name } ... on StatusContext { name: context } } }
}`;
const EarlierCommit = z.object({
  oid: z.string(),
  statusCheckRollup: z.nullable(z.object({ contexts: nodesOf(z.nullable(z.object({ name: z.string() }))) })),
});

export const CHECK_FIELDS = `
  headRefOid
  head: commits(last: 1) { nodes { commit {
    oid
    statusCheckRollup { id state ${CONTEXTS.firstPage} }
    checkSuites(last: 50) { nodes { status ${WORKFLOW_RUN} } }
  } } }
  recent: commits(last: 20) { nodes { commit { ${EARLIER_COMMIT} } } }
  forcePushes: timelineItems(last: 3, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) { nodes {
    ... on HeadRefForcePushedEvent { afterCommit { oid } beforeCommit { ${EARLIER_COMMIT} } }
  } }
  baseRef {
    refUpdateRule { requiredStatusCheckContexts }
    rules(first: 100) { nodes { parameters { ... on RequiredStatusChecksParameters { requiredStatusChecks { context } } } } }
  }`;

const HeadCommit = z.object({
  oid: z.string(),
  statusCheckRollup: z.nullable(z.object({ id: z.string(), state: z.string(), contexts: CONTEXTS.schema })),
  checkSuites: z.nullable(nodesOf(z.nullable(z.object({ status: z.string(), workflowRun: WorkflowRun })))),
});
const RequiredChecks = z.object({ requiredStatusChecks: z.optional(z.array(z.object({ context: z.string() }))) });

export const CheckFields = z.object({
  headRefOid: z.string(),
  head: nodesOf(z.object({ commit: HeadCommit })),
  recent: nodesOf(z.object({ commit: EarlierCommit })),
  forcePushes: nodesOf(
    z.object({ afterCommit: z.nullable(z.object({ oid: z.string() })), beforeCommit: z.nullable(EarlierCommit) }),
  ),
  baseRef: z.nullable(
    z.object({
      refUpdateRule: z.nullable(z.object({ requiredStatusCheckContexts: z.nullable(z.array(z.string())) })),
      rules: z.nullable(nodesOf(z.object({ parameters: z.nullable(RequiredChecks) }))),
    }),
  ),
});
export type CheckFields = z.infer<typeof CheckFields>;

const STATES: Record<string, CheckState> = {
  SUCCESS: "passing",
  NEUTRAL: "neutral",
  SKIPPED: "neutral",
  PENDING: "pending",
  EXPECTED: "pending",
};
const UNREADABLE = "(checks that this token may not read)";

/**
 * A fine-grained token is refused the check runs of a private repository, and some plans are refused the rules.
 * Without the rules no required check is named, but the merge state still shows that one is missing.
 */
export function isAboutChecks({ type, path }: Problem): boolean {
  return (
    type === "FORBIDDEN" && (path ?? []).some((key) => /^(?:statusCheckRollup|checkSuites|baseRef)$/.test(`${key}`))
  );
}

export async function readChecks(api: Api, project: string, pull: CheckFields, problems: Problem[]): Promise<Check[]> {
  const head = pull.head.nodes.find(({ commit }) => commit.oid === pull.headRefOid)?.commit;
  // The list of commits can lag behind a push, and no checks seen is not the same as none.
  if (!head) return [{ name: "(checks of the latest push)", state: "pending" }];
  const rollup = head.statusCheckRollup;
  const isRefused = problems.some(({ path }) => path?.includes("head") && path.at(-1) === "statusCheckRollup");
  if (isRefused || rollup?.contexts.nodes.includes(null)) return readWithoutCheckRuns(api, project, pull, rollup);
  const contexts = latestOf(rollup ? await CONTEXTS.all(api, rollup.id, rollup.contexts) : []);
  const checks = contexts.map((context) => toCheck(context, project, pull));
  const all = withAwaited(checks, requiredNames(pull), previousNames(pull));
  if (all.some(({ state }) => state === "pending")) return all;
  // A job that waits for another has no check run yet. Only its workflow shows that more is to come.
  const running = (head.checkSuites?.nodes ?? []).flatMap((suite) =>
    suite?.workflowRun && suite.status !== "COMPLETED" ? suite.workflowRun : [],
  );
  return [...all, ...running.map(({ workflow, url }): Check => ({ name: workflow.name, state: "pending", url }))];
}

/** Other apps' check runs stay unseen, so the commit's overall state is added where nothing that was seen explains it. */
async function readWithoutCheckRuns(
  api: Api,
  project: string,
  pull: CheckFields,
  rollup: z.infer<typeof HeadCommit>["statusCheckRollup"],
): Promise<Check[]> {
  const sha = pull.headRefOid;
  const jobs = (await actionsJobs(api, project, sha)).map(({ id, name, conclusion, html_url }) => ({
    name,
    state: stateOf(conclusion?.toUpperCase()),
    url: html_url ?? undefined,
    log: { project, sha, job: String(id) },
  }));
  const checks = [...latestOf(rollup?.contexts.nodes ?? []).map((context) => toCheck(context, project, pull)), ...jobs];
  const overall = stateOf(rollup?.state);
  return checks.some(({ state }) => state === overall) ? checks : [...checks, { name: UNREADABLE, state: overall }];
}

/** A workflow that ran again leaves its earlier, often cancelled, runs on the commit. */
function latestOf(contexts: (Context | null)[]): Context[] {
  const byAge = contexts
    .filter((context) => context !== null)
    .sort((a, b) => (a.databaseId ?? 0) - (b.databaseId ?? 0));
  const keyOf = ({ name, state, checkSuite }: Context): string =>
    JSON.stringify([name, Boolean(state), checkSuite?.workflowRun?.workflow.name, checkSuite?.workflowRun?.event]);
  return [...new Map(byAge.map((context) => [keyOf(context), context])).values()];
}

function stateOf(word: string | null | undefined): CheckState {
  return word ? (STATES[word] ?? "failing") : "pending";
}

function toCheck(context: Context, project: string, { headRefOid: sha }: CheckFields): Check {
  const { name, conclusion, state, url, title, summary, databaseId, checkSuite } = context;
  return {
    name,
    state: stateOf(conclusion ?? state),
    url: url || undefined,
    summary: [title, summary].filter(Boolean).join("\n") || undefined,
    // Only Actions keeps logs, and there a check run's id is its job's.
    log: checkSuite?.workflowRun && databaseId ? { project, sha, job: String(databaseId) } : undefined,
  };
}

function requiredNames({ baseRef }: CheckFields): string[] {
  const byRulesets = (baseRef?.rules?.nodes ?? []).flatMap(({ parameters }) => parameters?.requiredStatusChecks ?? []);
  return [...(baseRef?.refUpdateRule?.requiredStatusCheckContexts ?? []), ...byRulesets.map(({ context }) => context)];
}

/** CI runs on the tip of each push, so the previous head is the newest earlier commit that has any check. */
function previousNames({ headRefOid, recent, forcePushes }: CheckFields): string[] {
  const commits = recent.nodes.map(({ commit }) => commit);
  const forcedTo = forcePushes.nodes.at(-1)?.afterCommit?.oid;
  const split = Math.max(
    0,
    commits.findIndex(({ oid }) => oid === forcedTo),
  );
  const replaced = forcePushes.nodes.flatMap(({ beforeCommit }) => beforeCommit ?? []);
  const previous = [...commits.slice(0, split), ...replaced, ...commits.slice(split)].findLast(
    ({ oid, statusCheckRollup }) => oid !== headRefOid && statusCheckRollup,
  );
  return (previous?.statusCheckRollup?.contexts.nodes ?? []).flatMap((context) => context?.name ?? []);
}
