import { branchesOf, changesBetween, git, hasCommit, isAncestor, logOf, tipOf } from "../bare-repository.ts";
import { Refusal } from "../double.ts";
import type { Pull, Repository } from "../hub.ts";
import { addReply, checksAt } from "../reviews.ts";
import {
  type Call,
  canWrite,
  createPull,
  createReview,
  invalid,
  merge,
  refusePendingReview,
  requestReviewers,
  requireWrite,
  textOf,
  updatePull,
  wholePull,
} from "./handlers.ts";
import {
  CONCLUSIONS,
  commentShape,
  commitShape,
  fileShape,
  pullShape,
  REVIEW_STATES,
  repositoryShape,
} from "./shapes.ts";

const MAX_LISTED_FILES = 3000;

function compare({ repository: { directory }, params: { base, head } }: Call): object {
  if (!hasCommit(directory, base)) throw new Refusal(404, { message: "Not Found" });
  const status = base === head ? "identical" : isAncestor(directory, base, head) ? "ahead" : "diverged";
  return { status, files: changesBetween(directory, base, head).files.slice(0, 300).map(fileShape) };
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
