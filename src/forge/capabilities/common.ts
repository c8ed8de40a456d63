export type Provider = "github" | "gitlab" | "gitea";

/** One installation of a forge. It holds no credential, so a session may record it. */
export interface Site {
  provider: Provider;
  /** The web host, with its port if it has one. */
  host: string;
  apiUrl: string;
}

export interface Account {
  login: string;
  emails: string[];
}

export interface Project {
  /** The current name, which differs from the one asked for after a rename. */
  path: string;
  defaultBranch: string;
  /** The project that this one is a fork of. */
  parent: string | null;
}

export interface PullRequestRef {
  project: string;
  number: number;
}

export interface ListedPullRequest extends PullRequestRef {
  url: string;
  title: string;
  author: string;
  draft: boolean;
  sourceBranch: string;
  targetBranch: string;
  updatedAt: string;
}

export interface PullRequest extends ListedPullRequest {
  description: string;
  state: "open" | "closed" | "merged";
  fromFork: boolean;
  headSha: string;
  baseSha: string;
  /** The target's tip when the diff was made. GitLab wants it back with each inline comment. */
  startSha: string;
}

export interface Identifying {
  account(): Promise<Account>;
  project(path: string): Promise<Project>;
}
