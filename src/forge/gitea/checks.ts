import * as z from "zod/mini";
import { withAwaited } from "../checks.ts";
import { noneIfHidden, onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { issuePath, listOrNull, listUnder, repoPath } from "../shared/repos-api.ts";
import type { Check, CheckState, LogOutcome, LogRef, LogSink, PullRequest } from "../types.ts";

const STATES: Record<string, CheckState> = { success: "passing", pending: "pending", skipped: "neutral" };
/** How many earlier heads are searched for one that had checks. */
const EARLIER_HEADS = 5;
const ACTIONS_JOB = /\/actions\/runs\/\d+\/jobs\/\d+$/;

const Status = z.object({ context: z.string(), status: z.string(), description: z.string(), target_url: z.string() });
const Statuses = listUnder("statuses", listOrNull(Status));
const Timeline = listOrNull(z.object({ type: z.string(), body: z.string() }));
const Push = z.object({ is_force_push: z.boolean(), commit_ids: z.nullable(z.array(z.string())) });
const Linked = z.array(z.object({ id: z.number(), html_url: z.string() }));

/** `required` holds the globs of the target's protection. */
export async function readChecks(api: Api, pull: PullRequest, required: Promise<string[]>): Promise<Check[]> {
  const [checks, previous, globs] = await Promise.all([
    statusesOf(api, pull.project, pull.headSha),
    previousNames(api, pull),
    required,
  ]);
  const unmet = globs.filter((glob) => !checks.some(({ name }) => matchesGlob(name, glob)));
  return withAwaited(checks, unmet, previous);
}

/** Unlike in a path, `*` here also matches the slash in "CI / test (push)". */
function matchesGlob(name: string, glob: string): boolean {
  const source = glob
    .replace(/[.+^$()|[\]\\]/g, "\\$&")
    .replace(/\{([^{}]*)\}|[{}]/g, (brace, choices?: string) =>
      choices === undefined ? `\\${brace}` : `(?:${choices.replaceAll(",", "|")})`,
    )
    .replace(/(?<!\()\?/g, ".")
    .replace(/\*+/g, ".*");
  return name === glob || new RegExp(`^${source}$`).test(name);
}

async function statusesOf(api: Api, project: string, sha: string): Promise<Check[]> {
  const statuses = await api.list(`${repoPath(project)}/commits/${encodeURIComponent(sha)}/status`, Statuses);
  return statuses.map(({ context, status, description, target_url }) => {
    const job = ACTIONS_JOB.exec(target_url)?.[0];
    return {
      name: context,
      state: STATES[status] ?? "failing",
      url: target_url || undefined,
      summary: description || undefined,
      log: job ? { project, sha, job } : undefined,
    };
  });
}

/** The timeline records each push: its new commits or, if it was forced, the old head and the new. */
async function previousNames(api: Api, pull: PullRequest): Promise<string[]> {
  const events = await api.get(`${issuePath(pull)}/timeline`, Timeline);
  const heads = events
    .filter(({ type }) => type === "pull_push")
    .flatMap(({ body }) => {
      const push = Push.safeParse(JSON.parse(body)).data;
      return push?.commit_ids?.slice(push.is_force_push ? 0 : -1) ?? [];
    });
  for (const sha of [...new Set(heads.reverse())].filter((head) => head !== pull.headSha).slice(0, EARLIER_HEADS)) {
    const checks = await statusesOf(api, pull.project, sha).catch(onStatus([404], () => []));
    if (checks.length > 0) return checks.map(({ name }) => name);
  }
  return [];
}

/** A status links to its job's web page, whose numbers are not the ids that the API takes. */
export async function streamLog(api: Api, { project, sha, job }: LogRef, sink: LogSink): Promise<LogOutcome> {
  const actions = `${repoPath(project)}/actions`;
  const find = async (
    path: string,
    key: string,
    page: string,
    query?: Record<string, string>,
  ): Promise<number | undefined> => {
    const items = await api.list(actions + path, listUnder(key, Linked), query).catch(noneIfHidden);
    return items.find(({ html_url }) => html_url.endsWith(page))?.id;
  };
  const runId = await find("/runs", "workflow_runs", job.replace(/\/jobs\/\d+$/, ""), { head_sha: sha });
  const jobId = runId && (await find(`/runs/${runId}/jobs`, "jobs", job));
  return jobId ? api.download(`${actions}/jobs/${jobId}/logs`, sink) : "unavailable";
}
