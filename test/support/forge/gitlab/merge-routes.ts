import * as z from "zod/mini";
import { tipOf } from "../bare-repository.ts";
import { Refusal } from "../double.ts";
import type { Repository } from "../hub.ts";
import { checksAt } from "../reviews.ts";
import { type Call, flag, type Route, requireHead, route, text } from "./route.ts";
import { mergeStatusOf, pipelineId, pipelinesOf, wholeRequestShape } from "./shapes.ts";

const STATUSES = { passing: "success", failing: "failed", pending: "running", neutral: "skipped" };

function statusShape({ id, name, state, summary }: Repository["checks"][number]): object {
  return { id, name, status: STATUSES[state], allow_failure: false, description: summary ?? null };
}

function carOf({ repository, params }: Call): Call["pull"] {
  const pull = repository.pulls[Number(params[0]) - 1];
  if (!pull) throw new Refusal(404, { message: "404 Not found" });
  return pull;
}

export const MERGE_ROUTES: Route[] = [
  route("GET M/pipelines", {}, ({ origin, pull }) => pipelinesOf(origin, pull)),
  // A check with a log is a job. Any other is the status of an outside service, which only `statuses` lists.
  route("GET P/pipelines/:/jobs", {}, ({ origin, repository, params }) =>
    repository.checks
      .filter(({ sha, log }) => `${pipelineId(sha)}` === params[0] && log !== undefined)
      .map((check) => ({ ...statusShape(check), web_url: `${origin}/${repository.path}/-/jobs/${check.id}` }))
      .reverse(),
  ),
  route("GET P/pipelines/:/bridges", {}, () => []),
  route("GET P/repository/commits/:/statuses", { pipeline_id: text }, ({ repository, params }) =>
    checksAt(repository, params[0]).map(statusShape),
  ),
  route("GET P/jobs/:/trace", {}, ({ repository, params }) => {
    const log = repository.checks.find(({ id }) => `${id}` === params[0])?.log;
    if (log === undefined) throw new Refusal(404, { message: "404 Not found" });
    return typeof log === "string" ? Buffer.from(log) : log;
  }),

  route("GET P/repository/branches/:", {}, ({ repository, params: [name] }) => {
    const id = tipOf(repository.directory, name);
    if (!id) throw new Refusal(404, { message: "404 Branch Not Found" });
    return { name, commit: { id }, protected: repository.protections.has(name) };
  }),
  route("DELETE P/repository/branches/:", {}, ({ hub, user, repository, params }) => {
    if (!repository.writers.includes(user.login)) throw new Refusal(403, { message: "403 Forbidden" });
    hub.deleteBranch(repository, params[0]);
  }),

  // As on GitLab, this skips a merge train.
  route("PUT M/merge", { sha: text, squash: flag, should_remove_source_branch: flag }, (call, input) => {
    const { hub, pull, origin } = call;
    requireHead(call, input.sha);
    if (mergeStatusOf(hub, pull) !== "mergeable") throw new Refusal(405, { message: "405 Method Not Allowed" });
    if (
      (pull.repository.mustSquash && !input.squash) ||
      !hub.merge(pull, input.squash || pull.squash ? "squash" : "merge")
    )
      throw new Refusal(422, { message: "Branch cannot be merged" });
    if (input.should_remove_source_branch ?? pull.removeSourceBranch) hub.deleteBranch(pull.source, pull.sourceBranch);
    return wholeRequestShape(hub, origin, pull);
  }),
  route("GET P/merge_trains/merge_requests/:", {}, (call) => {
    if (!carOf(call).isQueued) throw new Refusal(404, { message: "404 Not found" });
    return { status: "fresh" };
  }),
  route("POST P/merge_trains/merge_requests/:", { sha: z.string(), squash: flag }, (call, { sha }) => {
    const pull = carOf(call);
    requireHead({ ...call, pull }, sha);
    if (mergeStatusOf(call.hub, pull) !== "mergeable") throw new Refusal(400, { message: "Failed to merge" });
    pull.isQueued = true;
    return { status: "idle" };
  }),
];
