import * as z from "zod/mini";
import { withAwaited } from "../checks.ts";
import { noneIfHidden, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import type { Check, CheckState } from "../types.ts";
import { type MergeRequest, Pipeline, projectPath } from "./replies.ts";

/** Stands for a pipeline's result where none of its jobs shows it, as after an error in its configuration. */
const WHOLE_PIPELINE = "pipeline";
const MAX_DEPTH = 3;
/** These pipelines run on a merge of the head into the target, and so have that commit's id. */
const MERGED_RESULT = /^refs\/merge-requests\/\d+\/(?:merge|train)$/;

const STATES: Record<string, CheckState> = {
  success: "passing",
  failed: "failing",
  canceled: "failing",
  canceling: "failing",
  skipped: "neutral",
};

/** A job, a trigger of another pipeline, or the status that an outside service posted. */
const Job = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.nullish(z.boolean()),
  web_url: z.nullish(z.string()),
  target_url: z.nullish(z.string()),
  description: z.nullish(z.string()),
  failure_reason: z.nullish(z.string()),
  downstream_pipeline: z.nullish(Pipeline),
});
type Job = z.infer<typeof Job>;

/** `pipelines` are the merge request's, newest first. */
export async function readChecks(
  api: Api,
  request: MergeRequest,
  pipelines: Pipeline[],
  needsPipeline: boolean,
): Promise<Check[]> {
  const latest = request.head_pipeline;
  const previous = pipelines.find(
    ({ sha, ref }) => sha !== latest?.sha && sha !== request.sha && !ref?.endsWith("/train"),
  );
  const [isCurrent, ofLatest, ofPrevious] = await Promise.all([
    isOfHead(api, request),
    latest ? jobsOf(api, latest, MAX_DEPTH) : [],
    previous ? jobsOf(api, previous, 0) : [],
  ]);
  const names = (checks: Check[]): string[] => checks.map(({ name }) => name);
  if (latest && isCurrent) {
    const whole = wholePipeline(latest);
    const isShown = ofLatest.some(({ state }) => state === whole.state);
    return withAwaited(isShown ? ofLatest : [...ofLatest, whole], [], names(ofPrevious));
  }
  const earlier = names(latest ? ofLatest : ofPrevious);
  if (earlier.length > 0) return withAwaited([], [], earlier);
  return withAwaited([], needsPipeline ? [WHOLE_PIPELINE] : [], latest || previous ? [WHOLE_PIPELINE] : []);
}

/** After a push, the merge request goes on naming the old head's pipeline until a new one exists. */
export async function isOfHead(api: Api, { head_pipeline: pipeline, sha }: MergeRequest): Promise<boolean> {
  if (!pipeline || !MERGED_RESULT.test(pipeline.ref ?? "")) return pipeline?.sha === sha;
  const Commit = z.object({ parent_ids: z.array(z.string()) });
  const path = `${projectPath(pipeline.project_id)}/repository/commits/${encodeURIComponent(pipeline.sha)}`;
  const { parent_ids } = await api.get(path, Commit).catch(onStatus([403, 404], () => ({ parent_ids: [] })));
  // A push takes a merge request off its train, so a train's pipeline is current even if it squashed the head away.
  return parent_ids.some((id) => id === sha) || (parent_ids.length === 1 && Boolean(pipeline.ref?.endsWith("/train")));
}

export function wholePipeline({ status, web_url }: Pipeline): Check {
  return { name: WHOLE_PIPELINE, state: STATES[status] ?? "pending", url: web_url };
}

/** A failed trigger has no log, so the failed jobs of the pipeline that it started are added, `depth` levels down. */
async function jobsOf(api: Api, pipeline: Pipeline, depth: number): Promise<Check[]> {
  const project = projectPath(pipeline.project_id);
  // A fork's pipeline, or another project's, may be closed to this account.
  const list = (path: string, query?: Record<string, string>): Promise<Job[]> =>
    api.list(project + path, z.array(Job), query).catch(noneIfHidden);
  const [jobs, triggers, statuses] = await Promise.all([
    list(`/pipelines/${pipeline.id}/jobs`),
    list(`/pipelines/${pipeline.id}/bridges`),
    list(`/repository/commits/${encodeURIComponent(pipeline.sha)}/statuses`, { pipeline_id: String(pipeline.id) }),
  ]);
  const known = new Set([...jobs, ...triggers].map(({ name }) => name));
  const downstream = triggers.map(async (trigger) => {
    if (depth === 0 || stateOf(trigger) !== "failing" || !trigger.downstream_pipeline) return [];
    const failed = (await jobsOf(api, trigger.downstream_pipeline, depth - 1)).filter(
      ({ state }) => state === "failing",
    );
    return failed.map((check) => ({ ...check, name: `${trigger.name} / ${check.name}` }));
  });
  const source = { project: String(pipeline.project_id), sha: pipeline.sha };
  return [
    ...jobs.sort((a, b) => a.id - b.id).map((job) => ({ ...toCheck(job), log: { ...source, job: String(job.id) } })),
    ...[...triggers, ...statuses.filter(({ name }) => !known.has(name))].map(toCheck),
    ...(await Promise.all(downstream)).flat(),
  ];
}

function stateOf({ status, allow_failure }: Job): CheckState {
  const state = STATES[status] ?? "pending";
  // An optional manual job would otherwise be pending for ever.
  return allow_failure && (state === "failing" || status === "manual") ? "neutral" : state;
}

function toCheck(job: Job): Check {
  const summary = job.description || job.failure_reason || undefined;
  return { name: job.name, state: stateOf(job), url: job.web_url || job.target_url || undefined, summary };
}
