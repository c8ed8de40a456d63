import * as z from "zod/mini";
import { branchesOf, git, hasCommit, logOf, tipOf } from "../bare-repository.ts";
import { Refusal } from "../double.ts";
import type { Pull } from "../hub.ts";
import { MERGE_ROUTES } from "./merge-routes.ts";
import { REVIEW_ROUTES } from "./review-routes.ts";
import { flag, id, ids, type Route, route, runQuickActions, state, text } from "./route.ts";
import { fileShape, MAX_DIFF_FILES, needsPipeline, requestShape, userShape, wholeRequestShape } from "./shapes.ts";

const inState =
  (wanted = "all") =>
  (pull: Pull) =>
    wanted === "all" || pull.state === wanted.replace("opened", "open");

export const ROUTES: Route[] = [
  route("GET /user", {}, ({ hub, user }) => ({ ...userShape(hub, user.login), email: user.email })),
  route("GET /users", { username: z.string() }, ({ hub }, { username }) =>
    [hub.user(username)].flatMap((user) => (user ? userShape(hub, user.login) : [])),
  ),
  route("GET /events", { action: z.literal("pushed"), after: z.iso.date() }, ({ hub, user }, { after }) =>
    hub.pushes
      .filter(({ login, at }) => login === user.login && at.slice(0, 10) > after)
      .map(({ repository, branch }) => ({ project_id: repository.id, push_data: { ref: branch, ref_type: "branch" } })),
  ),
  route(
    "GET /merge_requests",
    { state, scope: text, reviewer_id: text, non_archived: text },
    ({ hub, user, origin }, input) => {
      const inScope = {
        created_by_me: (pull: Pull) => pull.author === user.login,
        assigned_to_me: (pull: Pull) => pull.assignees.includes(user.login),
        reviews_for_me: (pull: Pull) => pull.reviewers.includes(user.login),
        all: () => true,
      }[input.scope ?? "created_by_me"];
      if (!inScope) throw new Refusal(400, { error: "scope does not have a valid value" });
      const reviewer = hub.users.find((candidate) => `${candidate.id}` === input.reviewer_id);
      return hub.repositories
        .flatMap(({ pulls }) => pulls.filter(inState(input.state)).filter(inScope))
        .filter((pull) => !reviewer || pull.reviewers.includes(reviewer.login))
        .map((pull) => requestShape(hub, origin, pull));
    },
  ),

  route("GET P", {}, ({ repository }) => ({
    id: repository.id,
    path_with_namespace: repository.path,
    default_branch: "main",
    forked_from_project: repository.parent && { path_with_namespace: repository.parent.path },
    merge_method: "merge",
    squash_option: repository.mustSquash ? "always" : "default_off",
    merge_trains_enabled: [...repository.protections.values()].some(({ queue }) => queue),
    only_allow_merge_if_pipeline_succeeds: needsPipeline(repository),
  })),
  route("GET P/labels", {}, ({ repository }) => repository.labels.map((name) => ({ name }))),
  route(
    "GET P/milestones",
    { search: text, state: z.literal("active"), include_ancestors: text },
    ({ repository }, { search = "" }) =>
      repository.milestones.filter(({ title }) => title.toLowerCase().includes(search.toLowerCase())),
  ),
  route("GET P/repository/branches", {}, ({ repository }) =>
    branchesOf(repository.directory).map(({ name, date }) => ({ name, commit: { committed_date: date } })),
  ),
  route(
    "GET P/repository/commits",
    { ref_name: z.string(), since: z.iso.datetime() },
    ({ repository, origin }, input) =>
      logOf(repository.directory, input.ref_name, input.since).map((commit) => ({
        ...{ id: commit.sha, message: commit.message, parent_ids: commit.parents, authored_date: commit.authoredAt },
        ...{ author_name: commit.name, author_email: commit.email },
        web_url: `${origin}/${repository.path}/-/commit/${commit.sha}`,
      })),
  ),
  route(
    "GET P/merge_requests",
    { state, source_branch: text, target_branch: text },
    ({ hub, origin, repository }, input) =>
      repository.pulls
        .filter(inState(input.state))
        .filter((pull) => (input.source_branch ?? pull.sourceBranch) === pull.sourceBranch)
        .filter((pull) => (input.target_branch ?? pull.targetBranch) === pull.targetBranch)
        .map((pull) => requestShape(hub, origin, pull)),
  ),
  route(
    "POST P/merge_requests",
    {
      ...{ title: z.string(), description: text, source_branch: z.string(), target_branch: z.string(), labels: text },
      ...{ target_project_id: id, assignee_ids: ids, reviewer_ids: ids, milestone_id: id, remove_source_branch: flag },
    },
    (call, { source_branch: sourceBranch, target_branch: targetBranch, title, ...input }) => {
      const { hub, user, repository: source } = call;
      const repository = hub.repository(`${input.target_project_id}`) ?? source;
      if (!source.writers.includes(user.login)) throw new Refusal(403, { message: "403 Forbidden" });
      if (title.length > 255)
        throw new Refusal(400, { message: { title: ["is too long (maximum is 255 characters)"] } });
      if (!tipOf(repository.directory, targetBranch))
        throw new Refusal(400, { message: { target_branch: ["does not exist"] } });
      if (!tipOf(source.directory, sourceBranch))
        throw new Refusal(400, { message: { source_branch: ["does not exist"] } });
      const duplicate = hub.duplicateOf(repository, source, sourceBranch, targetBranch);
      if (duplicate)
        throw new Refusal(409, { message: [`Another open merge request already exists: !${duplicate.number}`] });
      const logins = (wanted: number[] = []): string[] =>
        hub.users.filter((u) => wanted.includes(u.id)).map((u) => u.login);
      const labels = input.labels?.split(",") ?? [];
      repository.labels = [...new Set([...repository.labels, ...labels])];
      const pull = hub.addPull({
        ...{ repository, source, sourceBranch, targetBranch, title, labels, author: user.login },
        ...{
          assignees: logins(input.assignee_ids),
          reviewers: logins(input.reviewer_ids),
          draft: /^draft:/i.test(title),
        },
        milestone: repository.milestones.find((milestone) => milestone.id === input.milestone_id)?.title ?? "",
        removeSourceBranch: input.remove_source_branch === true,
      });
      pull.description = runQuickActions(call, pull, input.description ?? "");
      // The diff fields are filled in later.
      return { ...requestShape(hub, call.origin, pull), diff_refs: null, changes_count: null };
    },
  ),

  route("GET M", {}, ({ hub, origin, pull }) => wholeRequestShape(hub, origin, pull)),
  route("GET M/diffs", {}, ({ hub, pull }) => hub.changesOf(pull).files.slice(0, MAX_DIFF_FILES).map(fileShape)),
  route(
    "PUT M",
    { title: text, description: text, target_branch: text, squash: flag },
    (call, { title, description, target_branch, squash }) => {
      const { hub, origin, pull, user, repository } = call;
      if (![pull.author, ...repository.writers].includes(user.login))
        throw new Refusal(403, { message: "403 Forbidden" });
      if (target_branch && !tipOf(repository.directory, target_branch))
        throw new Refusal(400, { message: { target_branch: ["does not exist"] } });
      if (title !== undefined) Object.assign(pull, { title, draft: /^(?:draft:|\[draft\]|\(draft\))/i.test(title) });
      if (description !== undefined) pull.description = runQuickActions(call, pull, description);
      pull.targetBranch = target_branch ?? pull.targetBranch;
      pull.squash = squash ?? pull.squash;
      return wholeRequestShape(hub, origin, pull);
    },
  ),
  route("GET M/versions", {}, ({ pull }) =>
    pull.heads.map(({ sha, at }) => ({ head_commit_sha: sha, created_at: at })).reverse(),
  ),
  route("GET P/repository/merge_base", { refs: z.string() }, ({ repository: { directory } }, { refs }) => {
    if (!refs.split(",").every((ref) => hasCommit(directory, ref)))
      throw new Refusal(400, { message: "Could not find ref" });
    return { id: git(directory, "merge-base", ...refs.split(",")).trim() };
  }),
  route("GET P/repository/compare", { from: z.string(), to: z.string() }, ({ hub, repository }, { from, to }) => {
    if (!hasCommit(repository.directory, from)) throw new Refusal(404, { message: "404 Ref Not Found" });
    return { diffs: hub.changesAt(repository, from, to).files.map(fileShape), compare_timeout: false };
  }),
  ...REVIEW_ROUTES,
  ...MERGE_ROUTES,
];
