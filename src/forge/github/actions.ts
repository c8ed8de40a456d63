import * as z from "zod/mini";
import { noneIfHidden } from "../error.ts";
import type { Api } from "../http/api.ts";
import { listUnder, repoPath } from "../shared/repos-api.ts";

const Run = z.object({ id: z.number(), workflow_id: z.number(), event: z.string() });
const Runs = listUnder("workflow_runs", z.array(Run));
const Job = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.nullable(z.string()),
  html_url: z.nullable(z.string()),
});
const Jobs = listUnder("jobs", z.array(Job));

/** The jobs of each workflow's latest run on a commit. A token that may not read check runs may still read these. */
export async function actionsJobs(api: Api, project: string, sha: string): Promise<z.infer<typeof Job>[]> {
  const path = `${repoPath(project)}/actions/runs`;
  const runs = await api.list(path, Runs, { head_sha: sha }).catch(noneIfHidden);
  const latest = new Map(runs.sort((a, b) => a.id - b.id).map((run) => [`${run.workflow_id} ${run.event}`, run.id]));
  return (await Promise.all([...latest.values()].map((id) => api.list(`${path}/${id}/jobs`, Jobs)))).flat();
}
