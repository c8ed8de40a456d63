import type { InertText } from "../inert.ts";
import type { PullRequest } from "./common.ts";

/** `author` wrote the pull request, and a `member` belongs to its project. */
export type AuthorRole = "author" | "member" | "outsider" | "bot";

export interface Remark {
  id: string;
  author: string;
  role: AuthorRole;
  /** Written by the account whose token this is. */
  isMine: boolean;
  body: string;
  createdAt: string;
}

export interface Thread {
  id: string;
  /** Null for a GitLab thread about the whole merge request. */
  path: string | null;
  /** Null for a thread about a whole file. */
  line: number | null;
  side: "old" | "new";
  /** The diff as the reviewer saw it, down to that line. Empty if the forge no longer has it. */
  hunk: string;
  /** The line's number is that of an earlier head. */
  isOutdated: boolean;
  isResolved: boolean;
  /** Oldest first, and never empty. */
  comments: Remark[];
}

/** A review's own text, or a comment on the pull request as a whole. */
export interface Summary extends Remark {
  verdict: "approved" | "changes-requested" | "commented";
}

/** Bots are included, and reviews that were never submitted are not. Both lists are oldest first. */
export interface Feedback {
  threads: Thread[];
  summaries: Summary[];
}

export interface Discussing {
  feedback(pull: PullRequest): Promise<Feedback>;
  /** Fails, and posts nothing, if the reply would join or publish the account's own pending review. */
  reply(pull: PullRequest, thread: Thread, body: InertText): Promise<"posted" | "gone">;
  /** Safe to repeat. */
  resolve(pull: PullRequest, thread: Thread): Promise<"resolved" | "gone" | "unsupported">;
}
