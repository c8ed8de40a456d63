import { branchesOf, changesBetween, git, hasCommit, isAncestor, linesOf, logOf, tipOf } from "../bare-repository.ts";
import { Refusal } from "../double.ts";
import type { Hub, Pull, Repository, User } from "../hub.ts";
import { addReply, addReview, checksAt, protectionOf } from "../reviews.ts";
import type { Json } from "./description.ts";
import {
  CONCLUSIONS,
  commentShape,
  commitShape,
  fileShape,
  mergeStateOf,
  pullShape,
  REVIEW_STATES,
  repositoryShape,
} from "./shapes.ts";

export interface Call {
  hub: Hub;
  user: User;
  url: URL;
  params: Json;
  body: Json;
  repository: Repository;
  pull: Pull;
}

export const NO_RIGHT = "Resource not accessible by personal access token";
const MAX_BODY_LENGTH = 65_536;
const MAX_LISTED_FILES = 3000;

function invalid(message: string): Refusal {
  return new Refusal(422, {
    message: "Validation Failed",
    errors: [{ resource: "PullRequest", code: "custom", message }],
  });
}

function textOf(body = ""): string {
  if (body.length > MAX_BODY_LENGTH) throw invalid("body is too long (maximum is 65536 characters)");
  return body;
}

function canWrite({ repository, user }: Call): boolean {
  return repository.writers.includes(user.login);
}

function requireWrite(call: Call): void {
  if (!canWrite(call)) throw new Refusal(403, { message: NO_RIGHT });
}

function wholePull({ hub, url, pull }: Call): object {
  const changed_files = hub.changesOf(pull).files.length;
  return {
    ...pullShape(hub, url.origin, pull),
    mergeable: pull.state === "open" ? Boolean(hub.treeOf(pull)) : null,
    changed_files,
  };
}

function createPull(call: Call): object {
  const { hub, repository, user, body } = call;
  const [branch, owner] = body.head.split(":").reverse();
  const source = owner ? hub.repositories.findLast(({ path }) => path.startsWith(`${owner}/`)) : repository;
  const head = source && tipOf(source.directory, branch);
  const field = !head ? "head" : !tipOf(repository.directory, body.base) && "base";
  if (!source || field) {
    throw new Refusal(422, {
      message: "Validation Failed",
      errors: [{ resource: "PullRequest", field, code: "invalid" }],
    });
  }
  if (!source.writers.includes(user.login)) throw invalid("must be a collaborator");
  if (hub.duplicateOf(repository, source, branch, body.base))
    throw invalid(`A pull request already exists for ${body.head}.`);
  if (head === tipOf(repository.directory, body.base)) throw invalid(`No commits between ${body.base} and ${branch}`);
  const route = { repository, source, sourceBranch: branch, targetBranch: body.base };
  const text = { title: body.title, description: textOf(body.body) };
  return wholePull({
    ...call,
    pull: hub.addPull({ ...route, ...text, author: user.login, draft: body.draft === true }),
  });
}

function refusePendingReview({ reviews }: Pull, { login }: User): void {
  if (reviews.some(({ author, verdict }) => author === login && verdict === "pending"))
    throw invalid("user_id can only have one pending review per pull request");
}

function updatePull(call: Call): object {
  const { hub, repository, pull, user, body } = call;
  if (pull.author !== user.login) requireWrite(call);
  if (body.base && pull.state !== "open") throw invalid("Cannot change the base branch of a closed pull request.");
  if (body.base && !tipOf(repository.directory, body.base))
    throw invalid(`Proposed base branch '${body.base}' was not found`);
  if (![undefined, pull].includes(hub.duplicateOf(repository, pull.source, pull.sourceBranch, body.base)))
    throw invalid(`A pull request already exists for base branch '${body.base}'`);
  pull.title = body.title ?? pull.title;
  pull.description = textOf(body.body ?? pull.description);
  pull.targetBranch = body.base ?? pull.targetBranch;
  return wholePull(call);
}

function compare({ repository: { directory }, params: { base, head } }: Call): object {
  if (!hasCommit(directory, base)) throw new Refusal(404, { message: "Not Found" });
  const status = base === head ? "identical" : isAncestor(directory, base, head) ? "ahead" : "diverged";
  return { status, files: changesBetween(directory, base, head).files.slice(0, 300).map(fileShape) };
}

function createReview({ hub, pull, user, body }: Call): object {
  const refuse = (reason: string): Refusal => new Refusal(422, { message: "Unprocessable Entity", errors: [reason] });
  if (body.event === "APPROVE" && pull.author === user.login) throw refuse("Can not approve your own pull request");
  if (body.event === "COMMENT" && !body.body) throw refuse("Body is required");
  refusePendingReview(pull, user);
  const comments = (body.comments ?? []).map(({ path, line, side, body: text }: Json) => {
    const file = hub.changesOf(pull).files.find(({ newPath }) => newPath === path);
    const key = { LEFT: "oldLine", RIGHT: "newLine" }[side as string] as "oldLine" | "newLine";
    if (!file || !line || !linesOf(file).some((candidate) => candidate[key] === line))
      throw refuse("Line could not be resolved");
    return { body: textOf(text), path, line, side: side === "LEFT" ? "old" : "new" };
  });
  // An older commit is accepted: `commit_id` is no guard.
  const verdict = body.event === "APPROVE" ? "approved" : "commented";
  addReview(hub, pull, user.login, { verdict, body: body.body, comments }, body.commit_id);
  return { id: hub.nextId() };
}

function merge(call: Call): object {
  const { hub, pull, body } = call;
  requireWrite(call);
  if (pull.draft) throw new Refusal(405, { message: "Pull Request is still a draft" });
  if (body.sha && body.sha !== hub.tipsOf(pull).head) throw new Refusal(409, { message: "Head branch was modified." });
  if (call.repository.mustSquash && body.merge_method !== "squash")
    throw new Refusal(405, { message: "This branch must not contain merge commits." });
  // An admin's merge goes through every protection, unasked.
  const isBlocked = mergeStateOf(hub, pull) === "BLOCKED" || protectionOf(pull).queue;
  if (isBlocked && call.user.login !== call.repository.writers[0])
    throw new Refusal(405, { message: "Repository rule violations found" });
  const sha = pull.state === "open" && hub.merge(pull, body.merge_method);
  if (!sha) throw new Refusal(405, { message: "Pull Request is not mergeable" });
  return { sha, merged: true };
}

function requestReviewers(call: Call): object {
  const { hub, url, repository, pull } = call;
  const { reviewers = [], team_reviewers = [] } = call.body;
  requireWrite(call);
  if (reviewers.includes(pull.author)) throw invalid("Review cannot be requested from pull request author.");
  const known = [...repository.writers, ...repository.teams];
  if ([...reviewers, ...team_reviewers].some((name) => !known.includes(name))) {
    throw invalid("Reviews may only be requested from collaborators.");
  }
  pull.reviewers = [...new Set([...pull.reviewers, ...reviewers])];
  pull.teams = [...new Set([...pull.teams, ...team_reviewers])];
  return pullShape(hub, url.origin, pull);
}

function commitsOf({ hub, url }: Call, repository: Repository, branch: string, login: string | null) {
  return logOf(repository.directory, branch, url.searchParams.get("since"))
    .map((commit) => commitShape(hub, `${url.origin}/${repository.path}`, commit))
    .filter(({ author }) => !login || author?.login === login);
}

/** Keyed by the operation ids of GitHub's description. A list is returned whole, and paged by the caller. */
export const ROUTES: Record<string, (call: Call) => unknown> = {
  "users/get-authenticated": ({ user }) => ({ login: user.login, id: user.id, email: null }),
  "repos/get": ({ repository }) => ({
    ...repositoryShape(repository),
    allow_merge_commit: true,
    ...(repository.parent && { parent: repositoryShape(repository.parent) }),
  }),
  "repos/get-branch": ({ repository, params }) => {
    const name = decodeURIComponent(params.branch);
    const sha = tipOf(repository.directory, name);
    if (!sha) throw new Refusal(404, { message: "Branch not found" });
    return { name, commit: { sha }, protected: repository.protections.has(name) };
  },
  "repos/compare-commits": compare,
  // The jobs of a commit make one run, which has the id of the first.
  "actions/list-workflow-runs-for-repo": ({ repository, url }) => {
    const runs = checksAt(repository, url.searchParams.get("head_sha") ?? "").slice(0, 1);
    return { workflow_runs: runs.map(({ id }) => ({ id, event: "pull_request" })) };
  },
  "actions/list-jobs-for-workflow-run": ({ repository, params }) => {
    const sha = repository.checks.find(({ id }) => `${id}` === params.run_id)?.sha ?? "";
    const jobs = checksAt(repository, sha).filter(({ log }) => log !== undefined);
    return {
      jobs: jobs.map(({ id, name, state }) => ({ id, name, conclusion: CONCLUSIONS[state]?.toLowerCase() ?? null })),
    };
  },
  "actions/download-job-logs-for-workflow-run": ({ repository, params }) => {
    if (!repository.checks.some(({ id, log }) => `${id}` === params.job_id && log !== undefined))
      throw new Refusal(404, { message: "Not Found" });
    return `/storage/${params.job_id}?signature=only-for-a-minute`;
  },
  "repos/list-branches": ({ repository }) => branchesOf(repository.directory).map(({ name }) => ({ name })),
  "repos/list-commits": (call) => {
    const branch = call.url.searchParams.get("sha") ?? "main";
    if (!tipOf(call.repository.directory, branch)) throw new Refusal(404, { message: "Not Found" });
    return commitsOf(call, call.repository, branch, call.url.searchParams.get("author"));
  },
  "search/commits": (call) => {
    const [, login, since] = /^author:(\S+) author-date:>=(\S+)$/.exec(call.url.searchParams.get("q") ?? "") ?? [];
    if (!login) throw invalid("The double does not know this search");
    const items = call.hub.repositories
      .filter(({ directory }) => tipOf(directory, "main"))
      .flatMap((repository) =>
        commitsOf(call, repository, "main", login)
          .filter(({ commit }) => new Date(commit.author.date) >= new Date(since))
          .map(({ sha }) => ({ sha, repository: { full_name: repository.path } })),
      );
    return { total_count: items.length, items };
  },
  "activity/list-events-for-authenticated-user": ({ hub, params }) =>
    hub.pushes
      .filter(({ login }) => login === params.username)
      .map(({ repository, branch, at }) => ({
        ...{ type: "PushEvent", created_at: at, repo: { name: repository.path } },
        payload: { push_id: 1, ref: `refs/heads/${branch}` },
      })),
  "git/get-tree": ({ repository, params }) => ({
    tree: git(repository.directory, "ls-tree", "-rz", params.tree_sha)
      .split("\0")
      .filter(Boolean)
      .map((entry) => ({ sha: entry.slice(12, 52), path: entry.slice(53) })),
  }),
  "git/delete-ref": (call) => {
    requireWrite(call);
    call.hub.deleteBranch(call.repository, decodeURIComponent(call.params.ref).replace("heads/", ""));
  },

  "pulls/list": ({ hub, url, repository }) => {
    const { state = "open", head = "", base } = Object.fromEntries(url.searchParams);
    const headOf = (pull: Pull): string => `${pull.source.path.split("/")[0]}:${pull.sourceBranch}`;
    return repository.pulls
      .filter((pull) => state === "all" || (pull.state === "open") === (state === "open"))
      .filter((pull) => (!head.includes(":") || headOf(pull) === head) && (!base || pull.targetBranch === base))
      .map((pull) => pullShape(hub, url.origin, pull));
  },
  "pulls/create": createPull,
  "pulls/get": wholePull,
  "pulls/update": updatePull,
  "pulls/create-reply-for-review-comment": ({ hub, pull, user, params, body }) => {
    const first = pull.inline.find(({ id, thread }) => `${id}` === params.comment_id && id === thread);
    if (!first) throw new Refusal(404, { message: "Parent comment not found" });
    refusePendingReview(pull, user);
    return commentShape(addReply(hub, pull, first, user.login, textOf(body.body)));
  },
  "pulls/list-files": ({ hub, pull }) => hub.changesOf(pull).files.slice(0, MAX_LISTED_FILES).map(fileShape),
  "pulls/request-reviewers": requestReviewers,
  "pulls/create-review": createReview,
  "pulls/list-reviews": ({ pull }) =>
    pull.reviews.map(({ id, author, verdict, sha }) => ({
      id,
      user: { login: author },
      state: REVIEW_STATES[verdict],
      commit_id: sha,
    })),
  "pulls/list-review-comments": ({ pull }) => pull.inline.filter(({ isPending }) => !isPending).map(commentShape),
  "pulls/merge": merge,

  "issues/list-labels-for-repo": ({ repository }) => repository.labels.map((name) => ({ name })),
  "issues/list-milestones": ({ repository }) => repository.milestones.map(({ id, title }) => ({ number: id, title })),
  "issues/add-labels": (call) => {
    requireWrite(call);
    call.repository.labels = [...new Set([...call.repository.labels, ...call.body.labels])];
    call.pull.labels = [...new Set([...call.pull.labels, ...call.body.labels])];
    return call.pull.labels.map((name) => ({ name }));
  },
  // Without push access, and for strangers, these two succeed and do nothing.
  "issues/add-assignees": (call) => {
    const eligible = call.body.assignees.filter((login: string) => call.repository.writers.includes(login));
    if (canWrite(call)) call.pull.assignees = [...new Set([...call.pull.assignees, ...eligible])];
    return { number: call.pull.number };
  },
  "issues/update": (call) => {
    const milestone = call.repository.milestones.find(({ id }) => id === call.body.milestone);
    if (!milestone) throw invalid("milestone is invalid");
    if (canWrite(call)) call.pull.milestone = milestone.title;
    return { number: call.pull.number };
  },
  "issues/list-comments": ({ pull }) => pull.comments.map(commentShape),
  "issues/create-comment": ({ hub, pull, user, body }) => {
    pull.comments.push(hub.note(user.login, textOf(body.body)));
    return commentShape(pull.comments[pull.comments.length - 1]);
  },
  "issues/update-comment": (call) => {
    const comment = call.repository.pulls
      .flatMap((pull) => pull.comments)
      .find(({ id }) => `${id}` === call.params.comment_id);
    if (!comment) throw new Refusal(404, { message: "Not Found" });
    if (comment.author !== call.user.login) requireWrite(call);
    return commentShape(Object.assign(comment, { body: textOf(call.body.body) }));
  },
};
