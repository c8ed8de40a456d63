import type { ForgeError } from "../error.ts";
import type { ListedPullRequest } from "./common.ts";

export type Role = "created" | "assigned" | "reviewer";

export interface Branch {
  name: string;
  /** When its tip was committed, on forges that say. */
  committedAt?: string;
}

export interface Activity {
  project: string;
  branch?: string;
}

export interface CommitQuery {
  project: string;
  branch: string;
  /** Compared with the committer's date. */
  since: Date;
  /** Lets a forge that can do so leave out other people's commits. */
  login?: string;
}

export interface Commit {
  sha: string;
  message: string;
  url: string;
  authoredAt: string;
  author: { name: string; email: string; login?: string };
  isMerge: boolean;
}

export interface Listing {
  /** `truncated` says that the forge has more than it will list. */
  listMine(role: Role): Promise<{ pulls: ListedPullRequest[]; truncated: boolean }>;
  /** Where this account has pushed or authored commits since a time. A source that refuses goes to `noteGap`. */
  myActivity(since: Date, noteGap: (error: ForgeError) => void): Promise<Activity[]>;
  branches(project: string): Promise<Branch[]>;
  commits(query: CommitQuery): Promise<Commit[]>;
}
