import type { InertText } from "../inert.ts";
import type { PullRequest, PullRequestRef } from "./common.ts";

export interface Comment {
  id: number;
  body: string;
}

/** An added line has only `newLine`, a removed one only `oldLine`, and a context line both. */
export interface InlineComment {
  path: string;
  oldPath: string;
  oldLine: number | null;
  newLine: number | null;
  body: InertText;
  /** The exact code that should replace the line. Empty suggests deleting it. */
  suggestion?: string;
}

export interface Reviewing {
  /** Only this account's comments: anyone can paste a marker into their own. */
  myComments(ref: PullRequestRef): Promise<Comment[]>;
  myInlineComments(ref: PullRequestRef): Promise<Comment[]>;
  addComment(ref: PullRequestRef, body: InertText): Promise<void>;
  editComment(ref: PullRequestRef, comment: { id: number; body: InertText }): Promise<void>;
  /** Returns the positions, in `comments`, of those that the forge would not place. */
  addInlineComments(pull: PullRequest, comments: InlineComment[]): Promise<number[]>;
  hasApproved(pull: PullRequest): Promise<boolean>;
  /** Names `pull.headSha` to the forge. */
  approve(pull: PullRequest): Promise<void>;
}
