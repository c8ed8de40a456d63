import pLimit from "p-limit";
import { configError, Failure } from "../../../domain/failure.ts";
import { passes } from "../../../domain/review/findings.ts";
import type { ReviewRules } from "../../../domain/review/prompt.ts";
import { maskSecrets } from "../../../domain/secrets/gate.ts";
import { oneLine } from "../../../domain/text.ts";
import { ForgeError } from "../../../forge/error.ts";
import type { Forge } from "../../../forge/types.ts";
import type { Context } from "../../../steps/context.ts";
import { type BatchOutcome, type MyPullRequest, outcomeSlot } from "../../../steps/journal/pull-request.ts";
import { concludeReview } from "../../../steps/pull-request/conclude.ts";
import { fetchForReview } from "../../../steps/pull-request/earlier-review.ts";
import type { ListedForge } from "../../../steps/pull-request/listing-scope.ts";
import {
  loadForReview,
  offerPullReview,
  type PullReview,
  type PullUnderReview,
} from "../../../steps/pull-request/review.ts";
import { BLANK_VERDICT, reviewFields } from "../../pull-request/verdict.ts";

const REVIEWS_PER_PAUSE = 10;
const CONCLUDED_AT_ONCE = 4;

/** Reviews many pull requests, so that a failure costs only its own. */
export class Batch {
  /** A failure that every later request would meet too. */
  stoppedBy?: ForgeError;
  /** By URL. One that waits for its answer or its turn has none. */
  private readonly settled = new Map<string, BatchOutcome>();
  private readonly ctx: Context;
  private readonly pulls: MyPullRequest[];
  private readonly forges: ListedForge[];
  private readonly rules: ReviewRules;

  constructor(ctx: Context, pulls: MyPullRequest[], forges: ListedForge[], rules: ReviewRules) {
    this.ctx = ctx;
    this.pulls = pulls;
    this.forges = forges;
    this.rules = rules;
    for (const { url } of pulls) {
      const finished = ctx.session.recall(outcomeSlot(url, ctx.isDryRun));
      if (finished) this.settled.set(url, finished);
    }
  }

  get outcomes(): BatchOutcome[] {
    return this.pulls.flatMap(({ url }) => this.settled.get(url) ?? []);
  }

  /** Concludes every review that has its answer, and offers the next ones. It does not pause. */
  async advance(): Promise<void> {
    const isUnsettled = ({ url }: MyPullRequest): boolean => !this.settled.has(url);
    const queue = this.pulls.filter(isUnsettled);
    // Merges into one branch would invalidate each other.
    const inTurn = pLimit(this.ctx.config.pullRequestReview.autoMerge ? 1 : CONCLUDED_AT_ONCE);
    let waiting = 0;
    while (queue.length > 0 && waiting < REVIEWS_PER_PAUSE && !this.stoppedBy) {
      const pulls = queue.splice(0, REVIEWS_PER_PAUSE - waiting);
      const subjects = await Promise.all(pulls.map((pull) => this.load(pull).catch((error) => this.fail(pull, error))));
      const conclusions: (() => Promise<void>)[] = [];
      // In order, so that turn ids follow the list.
      for (const [index, pull] of pulls.entries()) {
        const subject = subjects[index];
        if (!subject) continue;
        const offered = offerPullReview(this.ctx, subject, this.rules, `code-review:${pull.url}`);
        const review = await offered.catch((error) => this.fail(pull, error, subject));
        if (review) conclusions.push(() => this.conclude(pull, subject, review));
      }
      await Promise.all(conclusions.map((conclude) => inTurn(conclude)));
      waiting += pulls.filter(isUnsettled).length;
    }
    if (!this.stoppedBy) return;
    this.ctx.turns.withdraw("");
    for (const pull of this.pulls.filter(isUnsettled))
      this.settled.set(pull.url, this.outcomeOf(pull, { errorMessage: "The batch stopped before its turn." }));
  }

  private async load(pull: MyPullRequest): Promise<PullUnderReview | undefined> {
    const forge = this.forgeOf(pull);
    const subject = await loadForReview(this.ctx, pull.url, () => {
      this.ctx.progress(`Reading ${pull.url}`);
      return fetchForReview(this.ctx, forge, pull);
    });
    if (subject.pull.state === "open") return subject;
    this.settle(this.outcomeOf(pull, { errorMessage: `It is ${subject.pull.state} by now.` }));
  }

  private async conclude(pull: MyPullRequest, subject: PullUnderReview, review: PullReview): Promise<void> {
    if (this.stoppedBy) return;
    let fields: Partial<BatchOutcome> = reviewFields(subject, review);
    try {
      await concludeReview(this.ctx, this.forgeOf(pull), subject, review, (actions) => {
        fields = { ...fields, ...actions };
      });
      const status = passes(review, this.rules.threshold) ? "passed" : "not_passed";
      this.settle(this.outcomeOf(pull, { ...fields, status }));
    } catch (error) {
      await this.fail(pull, error, subject, fields);
    }
  }

  private async fail(pull: MyPullRequest, error: unknown, subject?: PullUnderReview, fields = {}): Promise<undefined> {
    if (!(error instanceof Failure) || error.code === "CONFIG_ERROR") throw error;
    if (error instanceof ForgeError && (error.kind === "rate-limit" || error.status === 401)) this.stoppedBy ??= error;
    if (subject) this.ctx.turns.withdraw(subject.key);
    const errorMessage = await maskSecrets(`${error.message} ${error.hint}`);
    this.settle(this.outcomeOf(pull, { ...fields, status: "error", errorMessage }));
  }

  /** An error is not recorded, so a resume tries that pull request again. */
  private settle(outcome: BatchOutcome): void {
    const { url, status, title } = outcome;
    if (status !== "error") this.ctx.session.record(outcomeSlot(url, this.ctx.isDryRun), outcome);
    this.settled.set(url, outcome);
    this.ctx.progress(`[${this.settled.size}/${this.pulls.length}] ${status.replace("_", " ")}: ${oneLine(title)}`);
  }

  private outcomeOf({ title, url }: MyPullRequest, fields: Partial<BatchOutcome>): BatchOutcome {
    const { threshold } = this.rules;
    return { status: "skipped", title, url, threshold, errorMessage: null, ...BLANK_VERDICT, ...fields };
  }

  private forgeOf({ url, apiUrl }: MyPullRequest): Forge {
    const listed = this.forges.find(({ site }) => site.apiUrl === apiUrl);
    if (listed) return listed.forge;
    throw configError(`The forge of ${url} can no longer be reached.`, "Provide its token again, and resume.");
  }
}
