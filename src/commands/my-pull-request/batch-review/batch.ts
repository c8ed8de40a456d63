import pLimit from "p-limit";
import { configError, Failure } from "../../../domain/failure.ts";
import type { Review } from "../../../domain/review/answer.ts";
import { passes } from "../../../domain/review/findings.ts";
import type { ReviewRules } from "../../../domain/review/prompt.ts";
import { maskSecrets } from "../../../domain/secrets/gate.ts";
import { ForgeError } from "../../../forge/error.ts";
import type { Forge } from "../../../forge/types.ts";
import type { Slot } from "../../../session/slot.ts";
import { slot } from "../../../session/slot.ts";
import type { Context } from "../../../steps/context.ts";
import type { MyPullRequest } from "../../../steps/journal/pull-request.ts";
import { concludeReview } from "../../../steps/pull-request/conclude.ts";
import { fetchPullRequest } from "../../../steps/pull-request/fetch.ts";
import { loadSubject, offerSubjectReview, type Subject } from "../../../steps/pull-request/review.ts";
import type { Place } from "../../../steps/pull-request/scope.ts";
import { oneLine } from "../../pull-request/one-line.ts";
import { blankVerdict, noteReview } from "../../pull-request/verdict.ts";
import type { Outcome } from "./schema.ts";

const REVIEWS_PER_PAUSE = 10;
const CONCLUDED_AT_ONCE = 4;

export interface Batch {
  pulls: MyPullRequest[];
  places: Place[];
  rules: ReviewRules;
  /** By URL, filled in as the batch goes. One that waits for its answer or its turn has none. */
  outcomes: Map<string, Outcome>;
  /** A failure that every later request would meet too. */
  stoppedBy?: Failure;
}

interface Item {
  pull: MyPullRequest;
  forge: Forge;
  outcome: Outcome;
  subject?: Subject;
  review?: Review;
}

/** Concludes every review that has its answer, and offers the next ones. It does not pause. */
export async function advance(ctx: Context, batch: Batch): Promise<void> {
  for (const { url } of batch.pulls) {
    const finished = ctx.session.recall(outcomeSlot(ctx, url));
    if (finished) batch.outcomes.set(url, finished);
  }
  const queue = batch.pulls.filter(({ url }) => !batch.outcomes.has(url)).map((pull) => toItem(batch, pull));
  // Merges into one branch would invalidate each other.
  const inTurn = pLimit(ctx.config.pullRequestReview.autoMerge ? 1 : CONCLUDED_AT_ONCE);
  let waiting = 0;
  while (queue.length > 0 && waiting < REVIEWS_PER_PAUSE && !batch.stoppedBy) {
    const items = queue.splice(0, REVIEWS_PER_PAUSE - waiting);
    await Promise.all(items.map((item) => attempt(ctx, batch, item, load)));
    // In order, so that turn ids follow the list.
    for (const item of items) await attempt(ctx, batch, item, offer);
    await Promise.all(items.map((item) => inTurn(() => attempt(ctx, batch, item, conclude))));
    waiting += items.filter(({ pull }) => !batch.outcomes.has(pull.url)).length;
  }
  if (!batch.stoppedBy) return;
  ctx.turns.withdraw("");
  for (const pull of batch.pulls.filter(({ url }) => !batch.outcomes.has(url))) {
    batch.outcomes.set(pull.url, {
      ...toItem(batch, pull).outcome,
      errorMessage: "The batch stopped before its turn.",
    });
  }
}

/** A dry run that is added on a resume must not count as the real thing. */
function outcomeSlot(ctx: Context, url: string): Slot<Outcome> {
  return slot(`${url}:${ctx.isDryRun ? "dry-outcome" : "outcome"}`);
}

function toItem({ places, rules }: Batch, pull: MyPullRequest): Item {
  const forge = places.find(({ site }) => site.apiUrl === pull.apiUrl)?.forge;
  if (!forge)
    throw configError(`The forge of ${pull.url} can no longer be reached.`, "Provide its token again, and resume.");
  const { title, url } = pull;
  return {
    pull,
    forge,
    outcome: { status: "skipped", title, url, threshold: rules.threshold, errorMessage: null, ...blankVerdict() },
  };
}

type Stage = (ctx: Context, batch: Batch, item: Item) => Promise<void>;

/** A failure costs only this pull request. It is not recorded, so a resume tries that one again. */
async function attempt(ctx: Context, batch: Batch, item: Item, stage: Stage): Promise<void> {
  if (batch.outcomes.has(item.pull.url)) return;
  try {
    await stage(ctx, batch, item);
  } catch (error) {
    if (!(error instanceof Failure) || error.code === "CONFIG_ERROR") throw error;
    if (error instanceof ForgeError && (error.kind === "rate-limit" || error.status === 401)) batch.stoppedBy ??= error;
    if (item.subject) ctx.turns.withdraw(item.subject.key);
    report(ctx, batch, {
      ...item.outcome,
      status: "error",
      errorMessage: await maskSecrets(`${error.message} ${error.hint}`),
    });
  }
}

async function load(ctx: Context, batch: Batch, item: Item): Promise<void> {
  item.subject = await loadSubject(ctx, item.pull.url, () => {
    ctx.progress(`Reading ${item.pull.url}`);
    return fetchPullRequest(ctx, item.forge, item.pull);
  });
  const { state } = item.subject.pull;
  if (state !== "open") finish(ctx, batch, { ...item.outcome, errorMessage: `It is ${state} by now.` });
}

async function offer(ctx: Context, { rules }: Batch, item: Item): Promise<void> {
  const subject = item.subject as Subject;
  item.review = await offerSubjectReview(ctx, subject, rules, `code-review:${item.pull.url}`);
  noteReview(item.outcome, subject, item.review);
}

async function conclude(ctx: Context, batch: Batch, { forge, subject, review, outcome }: Item): Promise<void> {
  if (!subject || !review || batch.stoppedBy) return;
  await concludeReview(ctx, forge, subject, review, outcome);
  finish(ctx, batch, { ...outcome, status: passes(review, batch.rules.threshold) ? "passed" : "not_passed" });
}

function finish(ctx: Context, batch: Batch, outcome: Outcome): void {
  report(ctx, batch, ctx.session.record(outcomeSlot(ctx, outcome.url), outcome));
}

function report(ctx: Context, { outcomes, pulls }: Batch, outcome: Outcome): void {
  outcomes.set(outcome.url, outcome);
  ctx.progress(`[${outcomes.size}/${pulls.length}] ${outcome.status.replace("_", " ")}: ${oneLine(outcome.title)}`);
}
