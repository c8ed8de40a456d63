import { type Failure, runtimeError } from "../../domain/failure.ts";
import type { AuthorRole, PullRequest, Remark, Summary } from "../types.ts";

export function roleOf(pull: PullRequest, login: string, isBot: boolean, isMember: boolean): AuthorRole {
  if (login === pull.author) return "author";
  if (isBot) return "bot";
  return isMember ? "member" : "outsider";
}

/** `reviewState` is GitHub's or Gitea's word. A plain comment has none. */
export function toSummary(remark: Remark, reviewState = ""): Summary {
  const asksForChanges = reviewState.includes("CHANGES") ? "changes-requested" : "commented";
  return { ...remark, verdict: reviewState === "APPROVED" ? "approved" : asksForChanges };
}

/** A review that only holds inline comments has an empty text of its own. */
export function readableInOrder(summaries: Summary[]): Summary[] {
  return summaries.filter(({ body }) => body.trim()).sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

export function pendingReviewError({ url }: PullRequest): Failure {
  return runtimeError(
    `You have a pending review of ${url}, and a reply would become part of it.`,
    "Submit or delete that review, then try again.",
  );
}
