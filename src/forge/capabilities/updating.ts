import type { InertText } from "../inert.ts";
import type { PullRequest } from "./common.ts";

/** What is left out stays as it is. So a new title does not make a draft ready, even where the title marks drafts. */
export interface PullRequestEdit {
  title?: InertText;
  description?: InertText;
  targetBranch?: string;
  draft?: boolean;
}

export interface Updating {
  /** Safe to repeat. Pass a fresh `pull`, whose title and draft state are taken as current. */
  update(pull: PullRequest, edit: PullRequestEdit): Promise<PullRequest>;
}
