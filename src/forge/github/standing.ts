import * as z from "zod/mini";
import { inChunks } from "../../domain/collections.ts";
import { checksState } from "../checks.ts";
import type { Api } from "../http/api.ts";
import { readPull, repoPath, User } from "../shared/repos-api.ts";
import type { ChecksState, PullRequestRef, ReadingStanding, Standing } from "../types.ts";
import { CHECK_FIELDS, CheckFields, isAboutChecks, readChecks } from "./checks.ts";
import { nodesOf, pagedList, partialQuery, queryPull, refusal } from "./graphql.ts";

/** More pull requests than this in one query can run into GitHub's time limit. */
const BATCH_SIZE = 10;

export const RULE_FIELDS =
  "id headRefOid state mergeable mergeStateStatus reviewDecision isMergeQueueEnabled isInMergeQueue";
export const RuleFields = z.object({
  id: z.string(),
  headRefOid: z.string(),
  state: z.string(),
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.nullable(z.string()),
  isMergeQueueEnabled: z.boolean(),
  isInMergeQueue: z.boolean(),
});

const THREADS = pagedList(
  "PullRequest",
  "reviewThreads",
  "isResolved comments(first: 1) { nodes { state } }",
  z.object({ isResolved: z.boolean(), comments: nodesOf(z.object({ state: z.string() })) }),
);
const VERDICTS = pagedList(
  "PullRequest",
  "latestOpinionatedReviews",
  "state author { login } authorCanPushToRepository commit { oid }",
  z.object({
    state: z.string(),
    author: User,
    authorCanPushToRepository: z.boolean(),
    commit: z.nullable(z.object({ oid: z.string() })),
  }),
);
const FIELDS = `${RULE_FIELDS} ${CHECK_FIELDS} ${THREADS.firstPage} ${VERDICTS.firstPage}`;
const Fields = z.object({
  ...RuleFields.shape,
  ...CheckFields.shape,
  reviewThreads: THREADS.schema,
  latestOpinionatedReviews: VERDICTS.schema,
});

export function readingStanding(api: Api): ReadingStanding {
  return {
    standing: (ref) => readStanding(api, ref),
    async checksOf(pulls) {
      const batches = inChunks(pulls, BATCH_SIZE).map((batch) => checksOfBatch(api, batch));
      return (await Promise.all(batches)).flat();
    },
    streamLog: ({ project, job }, sink) =>
      api.download(`${repoPath(project)}/actions/jobs/${encodeURIComponent(job)}/logs`, sink),
  };
}

async function readStanding(api: Api, ref: PullRequestRef): Promise<Standing> {
  const [pull, { pull: fields, problems }] = await Promise.all([
    readPull(api, ref),
    queryPull(api, ref, FIELDS, Fields, isAboutChecks),
  ]);
  const [checks, threads, verdicts] = await Promise.all([
    readChecks(api, pull.project, fields, problems),
    THREADS.all(api, fields.id, fields.reviewThreads),
    VERDICTS.all(api, fields.id, fields.latestOpinionatedReviews),
  ]);
  const saying = (verdict: string): typeof verdicts => verdicts.filter(({ state }) => state === verdict);
  const queue = fields.isMergeQueueEnabled ? "available" : "none";
  return {
    // A push can land between the two reads. The checks are those of this head.
    pull: { ...pull, headSha: fields.headRefOid },
    hasConflicts: fields.mergeable === "UNKNOWN" ? null : fields.mergeable === "CONFLICTING",
    checks,
    approvals: saying("APPROVED").map(({ author, commit, authorCanPushToRepository }) => ({
      login: author?.login ?? "",
      sha: commit?.oid ?? null,
      counts: authorCanPushToRepository,
    })),
    changesRequestedBy: saying("CHANGES_REQUESTED").map(({ author }) => author?.login ?? ""),
    openThreads: threads.filter(({ isResolved, comments }) => !isResolved && comments.nodes[0]?.state === "SUBMITTED")
      .length,
    blockers: blockersOf(fields),
    queue: fields.isInMergeQueue ? "joined" : queue,
  };
}

export function blockersOf({
  mergeStateStatus,
  reviewDecision,
  isMergeQueueEnabled,
}: z.infer<typeof RuleFields>): string[] {
  if (reviewDecision === "REVIEW_REQUIRED") return ["it needs an approving review"];
  // A queue blocks every direct merge and updates the branch itself. It checks the other rules on entry.
  if (isMergeQueueEnabled) return [];
  if (mergeStateStatus === "BEHIND") return ["it is behind its target branch"];
  return mergeStateStatus === "BLOCKED" ? ["the rules of its target branch are not met"] : [];
}

async function checksOfBatch(api: Api, refs: PullRequestRef[]): Promise<ChecksState[]> {
  const declared = refs.map((_, n) => `$owner${n}: String!, $name${n}: String!, $number${n}: Int!`);
  const asked = refs.map(
    (_, n) =>
      `pull${n}: repository(owner: $owner${n}, name: $name${n}) { pullRequest(number: $number${n}) { ...checks } }`,
  );
  const variables = refs.map(({ project, number }, n) => {
    const [owner, name] = project.split("/");
    return { [`owner${n}`]: owner, [`name${n}`]: name, [`number${n}`]: number };
  });
  const text = `query (${declared.join(", ")}) { ${asked.join(" ")} } fragment checks on PullRequest { ${CHECK_FIELDS} }`;
  const Batch = z.record(z.string(), z.object({ pullRequest: CheckFields }));
  const { data, problems } = await partialQuery(api, text, Object.assign({}, ...variables), Batch);
  return Promise.all(
    refs.map(async ({ project }, n) => {
      const own = problems.filter(({ path }) => (path?.[0] ?? `pull${n}`) === `pull${n}`);
      const fields = data[`pull${n}`]?.pullRequest;
      if (!fields || !own.every(isAboutChecks)) throw refusal(api, own);
      return checksState(await readChecks(api, project, fields, own));
    }),
  );
}
