import { passes } from "../../domain/review/findings.ts";
import { readRawDiff } from "../../git/diff.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import type { Repository } from "../../git/repository.ts";
import type { Outgoing } from "../../steps/journal/push.ts";
import { baseOf } from "../../steps/push/outgoing.ts";
import { reviewBlocked } from "../../steps/review/review.ts";
import { offerRound, type RoundVerdict } from "../../steps/review/round.ts";
import { isMerge, type Round } from "../../steps/review/sections.ts";
import { parentsOf, type Snapshot } from "../../steps/snapshot/snapshot.ts";
import { fixWording } from "../../steps/snapshot/work.ts";
import type { OfferedCommits } from "./change.ts";
import type { Job } from "./job.ts";

// The stages that have a change reviewed, and stop the run if it blocks.

interface ReviewRequest {
  snapshot?: Snapshot;
  offered?: OfferedCommits;
  /** Unpushed commits under the snapshot. */
  commits?: Outgoing;
  /** The snapshot is reviewed even if it has receipts. */
  isGiven?: boolean;
}

function keyOfCommits({ root }: Repository, commits: Outgoing | undefined): string {
  return `${root}@${commits?.tips}^${commits?.boundaries}`;
}

/** One round for the snapshot and the commits that would be pushed with it. Undefined while it waits for answers. */
export async function reviewChange(
  job: Job,
  { snapshot, offered, commits = sidesOf(snapshot), isGiven }: ReviewRequest,
): Promise<RoundVerdict | undefined> {
  const { ctx, repo } = job;
  const round = {
    key: snapshot?.key ?? keyOfCommits(repo, commits),
    repo,
    snapshot,
    labels: offered?.labels,
    skippedPaths: offered?.plan?.skipped?.flatMap(({ gitPaths }) => gitPaths),
    commits:
      commits && (commits.commits.length > 0 || isMerge(snapshot))
        ? await netChange(repo, commits, snapshot)
        : undefined,
    isGiven: { snapshot: isGiven },
  };
  const verdict = await decide(job, round, `${fixWording(ctx, repo, "the findings")}, and have only the fix reviewed`);
  // Until the plan is known, so is not what it skips.
  if (!offered?.labels || offered.plan) await verdict?.keep();
  return verdict;
}

/** A merge that is not about to be pushed is compared with git's own merge of its parents. */
function sidesOf(snapshot: Snapshot | undefined): Outgoing | undefined {
  if (!snapshot || !isMerge(snapshot)) return undefined;
  const parents = parentsOf(snapshot);
  return { tips: parents, commits: [], boundaries: parents };
}

/** The last review before a push, of whatever has no receipt. It pauses if there is any. */
export async function reviewBeforePush(job: Job, commits: Outgoing, canResume: boolean): Promise<void> {
  const { ctx, repo } = job;
  const round = {
    key: keyOfCommits(repo, commits),
    repo,
    commits: await netChange(repo, commits),
    isGiven: {},
  };
  const fix = canResume
    ? "Fix the findings, commit the fix, and have only the fix reviewed"
    : "It is committed but not pushed. Fix it and start a new run. If the user says that a finding is wrong, add --dismiss N --reason TEXT to";
  const verdict = await decide(job, round, fix, !canResume);
  await verdict?.keep();
  if (!ctx.isDryRun) ctx.turns.pauseIfWaiting();
}

async function netChange(repo: Repository, commits: Outgoing, snapshot?: Snapshot): Promise<Round["commits"]> {
  const { base, trusted } = await baseOf(repo, commits);
  const raw = async (): Promise<string> =>
    snapshot
      ? readRawDiff(withScratchObjects(await snapshot.index()), { from: base })
      : readRawDiff(withScratchObjects(repo), { from: base, to: commits.tips[0] });
  const title = isMerge(snapshot) ? "what the merge adds to its sides" : "unpushed commits that have no review";
  return { title, shas: commits.commits, base, trusted, raw };
}

/** With `isSecond`, a pass is not reported: the result keeps the review that the run began with. */
export async function decide(
  { ctx, rules, report }: Job,
  round: Round,
  fix: string,
  isSecond = false,
): Promise<RoundVerdict | undefined> {
  const verdict = await offerRound(ctx, rules, round);
  if (!verdict?.review) return verdict;
  const { review, summarizedFiles } = verdict;
  if (summarizedFiles.length > 0 && !isSecond) report({ summarizedFiles });
  const isPassed = passes(review, rules.threshold);
  const { score, summary: reviewSummary, details: reviewDetails } = review;
  if (!isPassed || !isSecond)
    report({ phase: "review", score, reviewSummary, reviewDetails, reviewDecision: isPassed ? "pass" : "block" });
  if (isPassed) return verdict;
  throw reviewBlocked(review, rules.threshold, `${fix}: ${ctx.spellResume()}`);
}
