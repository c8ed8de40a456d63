import { filterRaw } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import type { Finding, Review } from "../../domain/review/answer.ts";
import { combineReviews, isSameFinding, passes, withoutFindings } from "../../domain/review/findings.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import { once } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { blockedRoundSlot, coverageSlot, dismissalsSlot, roundOutcomeSlot, summarizedSlot } from "../journal/review.ts";
import { workSlot } from "../journal/snapshot.ts";
import { lowest, saveReceipts } from "../receipts/unreviewed.ts";
import { awaitFix } from "../snapshot/work.ts";
import { dismissalNotes } from "./dismiss.ts";
import { earlierCoverage, fixSection } from "./fix.ts";
import { offerReview, type ReviewProgress } from "./review.ts";
import { planRound, type Round, type Section, sectionsOf } from "./sections.ts";

const PLAN_NOTE = "If the plan skips anything, judge only what it commits.";

export interface RoundVerdict {
  /** Its findings are numbered, and lack those that were dismissed. Absent if there was nothing to review. */
  review?: Review;
  /** The files that got one line in place of their diff. */
  summarizedFiles: string[];
  /** The commits that it covers. Someone else may add more during the pause. */
  commits: string[];
  /** Leaves the receipts of a pass. */
  keep(): Promise<void>;
}

/** Offers the turns of a round: after a block, just the fix. It does not pause, and is undefined while undecided. */
export async function offerRound(ctx: Context, rules: ReviewRules, round: Round): Promise<RoundVerdict | undefined> {
  const { key, repo, snapshot, labels, skippedPaths = [] } = round;
  const plan = await planRound(ctx, round);
  const sections = sectionsOf(ctx, round, plan);
  if (sections.length === 0) {
    const review =
      plan.score === undefined
        ? undefined
        : { score: plan.score, summary: "It passed an earlier review.", details: [] };
    return { review, summarizedFiles: [], commits: plan.commits, keep: async () => {} };
  }
  const raw = sections.map((section) => section.raw).join("");
  const earlier = await earlierCoverage(ctx, round);
  const fix = earlier && (await fixSection(ctx, round, plan, earlier, raw));
  const dismissals = ctx.session.recall(dismissalsSlot(repo)) ?? [];
  const earlierFindings = earlier?.findings.filter(
    (finding) => !dismissals.some((other) => isSameFinding(finding, other)),
  );

  const shown: (Section & ReviewProgress)[] = [];
  const summarized = new Set(snapshot?.summarizedFiles);
  for (const section of fix ? [fix] : sections) {
    const { files } = section.target;
    const listSummarized = async (): Promise<string[]> =>
      (await files()).flatMap((file) => (file.summarizedAs ? file.path : []));
    if (files !== snapshot?.files)
      for (const path of await ctx.session.read(summarizedSlot(section.target), listSummarized)) summarized.add(path);
    const notes = once(async () => [
      ...(labels ? [{ text: PLAN_NOTE, materials: [] }] : []),
      ...(await dismissalNotes(ctx, repo, section.target)),
    ]);
    const target = {
      ...section.target,
      rules,
      notes,
      earlierFindings: shown.length === 0 ? earlierFindings : undefined,
    };
    shown.push({ ...section, ...(await offerReview(ctx, target)) });
  }

  const dismissed = dismissals.filter((dismissal) => dismissal.round === key);
  const blocks = (answer: Review | undefined): boolean =>
    answer !== undefined && !passes(withoutFindings(answer, dismissed), rules.threshold);
  const answers = shown.flatMap((section) => section.answers);
  const isBlocked = answers.some(blocks);
  if (!isBlocked && answers.includes(undefined)) return undefined;
  const review = combineNumbered(
    answers.filter((answer) => answer !== undefined),
    dismissed,
  );
  ctx.debug(`The review ${key} scored ${review.score}, and ${isBlocked ? "blocks" : "passes"}`);

  const coverage = {
    ...(plan.net ?? { snapshotNumber: snapshot?.number }),
    unreadPaths: [...shown.flatMap(({ unreadPaths }) => unreadPaths), ...skippedPaths.map(unquotePath)],
    // The first part carries the earlier findings, so without its answer they are still open.
    findings: [...(answers[0] ? [] : (earlierFindings ?? [])), ...review.details].map(
      ({ number: _, ...finding }) => finding,
    ),
  };
  const outcome = `${key}:${review.score}:${answers.filter(Boolean).length}:${skippedPaths.length}`;
  if (ctx.session.recall(roundOutcomeSlot(round)) !== outcome) {
    ctx.session.record(coverageSlot(round), coverage);
    if (!isBlocked && ctx.session.recall(blockedRoundSlot(repo))) endBlock(ctx, repo);
    ctx.session.record(roundOutcomeSlot(round), outcome);
  }
  if (isBlocked) {
    ctx.session.record(blockedRoundSlot(repo), { key, findings: review.details });
    if (snapshot) awaitFix(ctx, snapshot);
    const blockedRaw = shown.map((section) => (section.answers.some(blocks) ? section.raw : "")).join("");
    await saveReceipts(ctx, repo, outcome, blockedRaw, review.score);
  }
  const keep = (): Promise<void> => {
    const skipped = new Set(skippedPaths);
    const kept = skipped.size > 0 ? filterRaw(raw, (gitPath) => !skipped.has(gitPath)) : raw;
    return saveReceipts(ctx, repo, outcome, kept, lowest([review.score, plan.partialScore]) as number);
  };
  return { review, summarizedFiles: [...summarized], commits: plan.commits, keep };
}

/** Numbers come before dismissals, so that sending the same `--dismiss` twice cannot hit another finding. */
function combineNumbered(answers: Review[], dismissed: Finding[]): Review {
  const numbered = combineReviews(answers).details.map((finding, at) => ({ number: at + 1, ...finding }));
  const combined = combineReviews(answers.map((answer) => withoutFindings(answer, dismissed)));
  return { ...combined, details: withoutFindings({ ...combined, details: numbered }, dismissed).details };
}

function endBlock(ctx: Context, repo: Repository): void {
  ctx.session.record(blockedRoundSlot(repo), null);
  const work = ctx.session.recall(workSlot(repo));
  if (work) ctx.session.record(workSlot(repo), { ...work, blocked: undefined });
}
