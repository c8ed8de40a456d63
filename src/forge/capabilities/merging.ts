import type { PullRequest } from "./common.ts";

export interface Merging {
  /** Names `pull.headSha` to the forge. */
  merge(pull: PullRequest, removeSourceBranch: boolean): Promise<void>;
}
