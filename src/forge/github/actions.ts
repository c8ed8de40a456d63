import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { repoPath } from "../shared/repos-api.ts";

const Runs = z.pipe(
  z.object({ workflow_runs: z.array(z.object({ id: z.number(), workflow_id: z.number(), event: z.string() })) }),
  z.transform((reply) => reply.workflow_runs),
);
const Job = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.nullable(z.string()),
  html_url: z.nullable(z.string()),
});
const Jobs = z.pipe(
  z.object({ jobs: z.array(Job) }),
  z.transform((reply) => reply.jobs),
);

/** The jobs of each workflow's latest run on a commit. A token that may not read check runs may still read these. */
export async function actionsJobs(api: Api, project: string, sha: string): Promise<z.infer<typeof Job>[]> {
  const path = `${repoPath(project)}/actions/runs`;
  const runs = await api.list(path, Runs, { head_sha: sha }).catch(onStatus([403, 404], () => []));
  const latest = new Map(runs.sort((a, b) => a.id - b.id).map((run) => [`${run.workflow_id} ${run.event}`, run.id]));
  return (await Promise.all([...latest.values()].map((id) => api.list(`${path}/${id}/jobs`, Jobs)))).flat();
}
