import type { FileDiff } from "../../domain/diff/parse.ts";
import type { Finding } from "../../domain/review/answer.ts";
import type { Location } from "../../forge/access/location.ts";
import type { ListedPullRequest, Provider, PullRequest, PullRequestRef } from "../../forge/capabilities/common.ts";
import type { Role } from "../../forge/capabilities/listing.ts";
import type { Route } from "../../forge/capabilities/opening.ts";
import type { Destination } from "../../git/push.ts";
import type { Position } from "../../git/repository.ts";
import { type EffectSlot, effectSlot, type Slot, slot } from "../../session/slot.ts";
import { type KeyedScope, keyedEffect, keyedSlot, repositorySlot } from "./scopes.ts";

/** `pullRequestCreation` in the result of `bridge` and `ship`. */
export interface CreationReport {
  enabled: boolean;
  status: "skipped" | "created" | "existing" | "error";
  platform: Provider | null;
  sourceBranch: string | null;
  targetBranch: string | null;
  title: string | null;
  url: string | null;
  warnings: string[];
  error: string | null;
}

export interface Opened {
  status: "created" | "existing";
  title: string;
  description: string;
  url: string;
  number: number;
  targetBranch: string;
}

/** What is known before the text is asked for. */
export interface Preview {
  targetBranch: string;
  existing: Opened | null;
  /** Where the branch left the target, if this clone knows the target. */
  base: string | null;
  /** Why the forge could not be asked. */
  problem?: string;
}

/** A repository's remotes as a session records them, which is without their credentials. */
export interface Remotes {
  /** The addresses of the remote that the branch pushes to, best first. */
  push: Location[];
  /** Those of the remote that may be the project, if the first is a fork. */
  upstream: Location[];
  /** `upstream` where it is absent. */
  upstreamName?: string;
}

/** One head of a pull request, ready to show and safe to record: every secret is masked. */
export interface FetchedPull {
  pull: PullRequest;
  files: FileDiff[];
  withheld: string[];
  /** Changed content that no reviewer sees, and that the user has not excluded. It prevents approval. */
  unread: string[];
  /** One P0 for each secret that the pull request adds. */
  secretFindings: Finding[];
  earlier?: EarlierReview;
}

/** This account's review of an ancestor of the head. */
export interface EarlierReview {
  headSha: string;
  /** What has changed since. */
  files: FileDiff[];
  findings: Finding[];
  replies: string;
}

/** Digests of what a pull request held, to tell whether someone has edited it since. */
export type EditableFields = Record<"title" | "description" | "targetBranch" | "draft", string>;

export interface RetiredBranch {
  isDeleted: boolean;
  keptBecause?: string;
  /** The pull requests that were stacked on it. The branch of one from a fork is null. */
  retargeted: { url: string; branch: string | null }[];
}

export interface MyPullRequest extends ListedPullRequest {
  roles: Role[];
  apiUrl: string;
}

export type CommentAction = "created" | "updated" | "skipped" | "failed";

/** What a review did on the forge. */
export interface ReviewActions {
  inlineCommentAction: CommentAction;
  summaryCommentAction: CommentAction;
  approved: boolean;
  merged: boolean;
}

export interface BatchOutcome extends ReviewActions {
  status: "passed" | "not_passed" | "error" | "skipped";
  title: string;
  url: string;
  threshold: number;
  errorMessage: string | null;
  headSha: string | null;
  score: number | null;
  reviewSummary: string | null;
  reviewDetails: Finding[];
  summarizedFiles: string[];
  unreadFiles: string[];
}

export const POSITION = slot<Position>("position");
export const IS_UNPUSHED = slot<boolean>("is-unpushed");
export const tokenSourceSlot = (host: string): Slot<string> => slot(`token-source:${host}`);
export const remotesSlot = repositorySlot<Remotes>("remotes");

export const EXPECTED_DESTINATION = slot<Destination | null>("pull-request:destination");
export const PREVIEW = slot<Preview>("pull-request:outlook");
export const routeSlot = (branch: string): Slot<Route> => slot(`pull-request:route:${branch}`);
export const CHOSEN_TARGET = slot<string>("pull-request:target");
export const OPEN_EFFECT = effectSlot<Opened>("pull-request:open");
export const ATTRIBUTES_EFFECT = effectSlot<string[]>("pull-request:attributes");

export const CHOSEN_PULL = slot<PullRequestRef>("pull-request:chosen");
export const seenFieldsSlot = keyedSlot<EditableFields>("seen-fields");
export const editEffect = keyedEffect<boolean>("edit");
export const MERGE_EFFECT = effectSlot<"merged" | "queued">("pull-request:merge");
export const retireEffect = ({ url }: { url: string }): EffectSlot<RetiredBranch> => effectSlot(`${url}:retire`);

export const MY_PULL_REQUESTS = slot<MyPullRequest[]>("pull-requests");
/** A dry run that is added on a resume must not count as the real thing. */
export const outcomeSlot = (url: string, isDryRun: boolean): Slot<BatchOutcome> =>
  slot(`${url}:${isDryRun ? "dry-outcome" : "outcome"}`);
/** How often a new head has voided this pull request's review. */
export const voidedSlot = (name: string): Slot<number> => slot(`${name}:voided`);
export const fetchedPullSlot = keyedSlot<FetchedPull>("reading");
export const inlineCountSlot = keyedSlot<number>("inline-count");
export const inlineEffect = keyedEffect<{ action: CommentAction; refused: string[] }>("inline");
export const summaryActionSlot = keyedSlot<CommentAction>("summary-action");
export const summaryEffect = keyedEffect<CommentAction>("summary");
/** True, or the reason why it does not apply. */
export const verdictEffect = ({ key }: KeyedScope, verb: "approve" | "merge"): EffectSlot<true | string> =>
  effectSlot(key + verb);
