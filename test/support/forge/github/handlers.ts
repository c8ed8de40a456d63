import { linesOf, tipOf } from "../bare-repository.ts";
import { Refusal } from "../double.ts";
import type { Hub, Pull, Repository, User } from "../hub.ts";
import { addReview, protectionOf } from "../reviews.ts";
import type { Json } from "./description.ts";
import { mergeStateOf, pullShape } from "./shapes.ts";

// The writes to a pull request, with GitHub's refusals.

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

export function invalid(message: string): Refusal {
  return new Refusal(422, {
    message: "Validation Failed",
    errors: [{ resource: "PullRequest", code: "custom", message }],
  });
}

export function textOf(body = ""): string {
  if (body.length > MAX_BODY_LENGTH) throw invalid("body is too long (maximum is 65536 characters)");
  return body;
}

export function canWrite({ repository, user }: Call): boolean {
  return repository.writers.includes(user.login);
}

export function requireWrite(call: Call): void {
  if (!canWrite(call)) throw new Refusal(403, { message: NO_RIGHT });
}

export function wholePull({ hub, url, pull }: Call): object {
  const changed_files = hub.changesOf(pull).files.length;
  return {
    ...pullShape(hub, url.origin, pull),
    mergeable: pull.state === "open" ? Boolean(hub.treeOf(pull)) : null,
    changed_files,
  };
}

export function createPull(call: Call): object {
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

export function refusePendingReview({ reviews }: Pull, { login }: User): void {
  if (reviews.some(({ author, verdict }) => author === login && verdict === "pending"))
    throw invalid("user_id can only have one pending review per pull request");
}

export function updatePull(call: Call): object {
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

export function createReview({ hub, pull, user, body }: Call): object {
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

export function merge(call: Call): object {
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

export function requestReviewers(call: Call): object {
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
