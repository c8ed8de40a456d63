import * as z from "zod/mini";
import { checksState } from "../checks.ts";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import type { Approval, ChecksState, PullRequestRef, ReadingStanding, Standing } from "../types.ts";
import { isOfHead, readChecks, wholePipeline } from "./checks.ts";
import {
  Approvals,
  Discussions,
  isUnresolved,
  MergeRequest,
  type Note,
  Pipeline,
  Project,
  projectPath,
  requestPath,
  toPullRequest,
  User,
} from "./replies.ts";

export const STILL_CHECKING = ["unchecked", "checking", "preparing", "approvals_syncing"];
/** Statuses that block nothing, or that another part of the standing already tells. */
const NO_BLOCKERS = [...STILL_CHECKING, "mergeable", "not_open", "draft_status", "conflict", "ci_still_running"];
const BLOCKERS: Record<string, string> = {
  ci_must_pass: "its pipeline must succeed",
  discussions_not_resolved: "all its threads must be resolved",
  not_approved: "it needs more approvals",
  requested_changes: "a reviewer has requested changes",
  need_rebase: "it must be rebased onto its target branch",
  merge_request_blocked: "another merge request must be merged first",
};

const Reviewers = z.array(z.object({ user: User, state: z.string() }));
const Versions = z.array(z.object({ head_commit_sha: z.nullable(z.string()), created_at: z.string() }));

export function readingStanding(api: Api): ReadingStanding {
  return {
    standing: (ref) => readStanding(api, ref),
    checksOf: (pulls) => Promise.all(pulls.map((ref) => pipelineState(api, ref))),
    streamLog: ({ project, job }, sink) =>
      api.download(`${projectPath(project)}/jobs/${encodeURIComponent(job)}/trace`, sink),
  };
}

async function readStanding(api: Api, ref: PullRequestRef): Promise<Standing> {
  const path = requestPath(ref);
  const reads = Promise.all([
    api.get(path, MergeRequest),
    api.get(projectPath(ref.project), Project),
    api.get(`${path}/pipelines`, z.array(Pipeline)).catch(onStatus([403], () => [])),
  ]);
  const [[request], checks, queue, discussions, { approved_by }, versions, reviewers] = await Promise.all([
    reads,
    reads.then(([seen, project, pipelines]) =>
      readChecks(api, seen, pipelines, Boolean(project.only_allow_merge_if_pipeline_succeeds)),
    ),
    reads.then(([, project]) => readTrain(api, ref, project)),
    api.list(`${path}/discussions`, Discussions),
    api.get(`${path}/approvals`, Approvals),
    api.get(`${path}/versions`, Versions),
    api.list(`${path}/reviewers`, Reviewers),
  ]);
  const events = discussions.flatMap(({ notes }) => notes).filter(({ system }) => system);
  const status = request.detailed_merge_status ?? "mergeable";
  return {
    pull: toPullRequest(request),
    hasConflicts: STILL_CHECKING.includes(status) ? null : Boolean(request.has_conflicts),
    checks,
    approvals: (approved_by ?? []).map(({ user, approved_at }) => toApproval(user, approved_at, events, versions)),
    changesRequestedBy: reviewers.filter(({ state }) => state === "requested_changes").map(({ user }) => user.username),
    openThreads: discussions.filter(({ notes }) => isUnresolved(notes)).length,
    blockers: NO_BLOCKERS.includes(status) ? [] : [describeStatus(api, status)],
    queue,
  };
}

export function describeStatus(api: Api, status: string): string {
  return BLOCKERS[status] ?? `GitLab gives its merge status as ${api.quote(status)}`;
}

export async function readTrain(api: Api, ref: PullRequestRef, project: Project): Promise<Standing["queue"]> {
  if (!project.merge_trains_enabled) return "none";
  const car = await api
    .get(trainPath(ref), z.object({ status: z.string() }))
    .catch(onStatus([403, 404], () => undefined));
  return car && !car.status.endsWith("merged") ? "joined" : "available";
}

export function trainPath({ project, number }: PullRequestRef): string {
  return `${projectPath(project)}/merge_trains/merge_requests/${number}`;
}

/**
 * An approval names no commit and can outlive a push, so its head is the newest version that is older than it.
 * Older servers give its time only in a system note. Only members can approve.
 */
function toApproval(
  user: z.infer<typeof User>,
  approvedAt: string | null | undefined,
  events: Note[],
  versions: z.infer<typeof Versions>,
): Approval {
  const note = events.findLast(({ author, body }) => author.id === user.id && body.startsWith("approved this"));
  const time = Date.parse(approvedAt ?? note?.created_at ?? "");
  const version = versions.find(({ created_at }) => Date.parse(created_at) <= time);
  return { login: user.username, sha: version?.head_commit_sha ?? null, counts: true };
}

/** A pipeline knows all its jobs from the start, so its own status is enough for a listing. */
async function pipelineState(api: Api, ref: PullRequestRef): Promise<ChecksState> {
  const request = await api.get(requestPath(ref), MergeRequest);
  if (!request.head_pipeline) return request.detailed_merge_status === "ci_must_pass" ? "pending" : "none";
  return (await isOfHead(api, request)) ? checksState([wholePipeline(request.head_pipeline)]) : "pending";
}
