import type { CheckState, MergeMethod, Provider } from "../../../src/forge/types.ts";
import type { Gateway } from "./gateway.ts";

export interface TestUser {
  login: string;
  email: string;
  token: string;
}

export interface RepositoryOptions {
  owner: TestUser;
  collaborators?: TestUser[];
  labels?: string[];
  milestones?: string[];
  /** Puts the repository in an organisation (a subgroup on GitLab) that has this team. */
  team?: string;
  /** In the doubles, a rule that allows only a squash. */
  mustSquash?: boolean;
}

export interface SeenComment {
  author: string;
  body: string;
}

/** A pull request as the forge holds it, read without the product's client. */
export interface SeenPull {
  number: number;
  title: string;
  description: string;
  state: "open" | "closed" | "merged";
  draft: boolean;
  sourceProject: string;
  sourceBranch: string;
  targetBranch: string;
  assignees: string[];
  reviewers: string[];
  teams: string[];
  labels: string[];
  milestone: string;
  comments: SeenComment[];
  inline: (SeenComment & { path: string; side: "old" | "new"; line: number })[];
  approvals: { author: string; sha: string }[];
  resolved: Place[];
  isQueued: boolean;
}

/** Names a thread by its line. */
export interface Place {
  path: string;
  line: number;
}

export interface TestReview {
  /** A pending review is never submitted. */
  verdict?: "commented" | "approved" | "changes-requested" | "pending";
  body?: string;
  comments?: (Place & { body: string; side?: "old" | "new" })[];
}

export interface TestCheck {
  name: string;
  state: CheckState;
  summary?: string;
  /** Only the doubles keep it. Gitea has logs only for jobs of its Actions. */
  log?: string | Buffer;
}

export interface Protection {
  /** On GitLab, any name here means that a pipeline must succeed. */
  requiredChecks?: string[];
  requiredApprovals?: number;
  /** A merge queue or train. Gitea has none. */
  queue?: boolean;
}

/** What other people do to a pull request, without the product's client. */
export interface PullActions {
  review(user: TestUser, review: TestReview): Promise<void>;
  reply(user: TestUser, place: Place, body: string): Promise<void>;
  comment(user: TestUser, body: string): Promise<void>;
  deleteThread(place: Place): Promise<void>;
  resolveThread(place: Place): Promise<void>;
  merge(user: TestUser, method?: MergeMethod): Promise<void>;
  close(): Promise<void>;
}

/** What the tests need of a forge, real or double. Repositories are at `${url}/${path}.git`. */
export interface TestForge {
  provider: Provider;
  url: string;
  apiUrl: string;
  gateway: Gateway;
  addUser(name: string): Promise<TestUser>;
  addBot(name: string): Promise<TestUser>;
  /** The same account, with a token that cannot write. */
  readOnly(user: TestUser): Promise<TestUser>;
  addRepository(options: RepositoryOptions): Promise<string>;
  fork(project: string, owner: TestUser): Promise<string>;
  pulls(project: string, sourceBranch: string): Promise<SeenPull[]>;
  on(project: string, number: number): PullActions;
  /** Replaces the commit's check of that name. */
  postCheck(project: string, sha: string, check: TestCheck): Promise<void>;
  protect(project: string, branch: string, protection?: Protection): Promise<void>;
  /** Merges what waits in the project's queue or train. */
  runQueue(project: string): Promise<void>;
  /** Waits until a pull request shows a head that was just pushed. */
  sawPush(project: string, number: number, sha: string): Promise<void>;
  /** Fails if any request or reply broke the forge's API description. */
  stop(): Promise<void>;
}
