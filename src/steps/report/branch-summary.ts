import { messageOf } from "../../domain/failure.ts";
import { type BranchFacts, renderBranchSummary } from "../../domain/report/branch-summary.ts";
import { maskStrings } from "../../domain/report/mask.ts";
import { reportLanguage, wordsFor } from "../../domain/report/words.ts";
import { firstLine } from "../../domain/text.ts";
import { readLineCounts } from "../../git/line-counts.ts";
import { readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import { branchSummaryPath, prepareFolderFor } from "../../history/locations.ts";
import { writeAtomically } from "../../system/files.ts";
import { findTarget } from "../branch/target.ts";
import type { Context } from "../context.ts";
import { workOf } from "../snapshot/work.ts";
import type { PassedRun } from "./pass-history.ts";

interface SummaryOutcome {
  generated: boolean;
  outputFilePath: string | null;
  error: string | null;
}

/** Writes a Markdown summary of the run's branch. A failure is reported in the outcome and never thrown. */
export async function writeBranchSummary(ctx: Context, repo: Repository, run: PassedRun): Promise<SummaryOutcome> {
  try {
    const facts = await readBranchFacts(ctx, repo, run);
    const words = wordsFor(reportLanguage(ctx.config.reporting.language, ctx.env));
    const outputFilePath = branchSummaryPath(repo.root, facts.branch);
    prepareFolderFor(repo.root, outputFilePath);
    writeAtomically(outputFilePath, renderBranchSummary(await maskStrings(facts), words));
    return { generated: true, outputFilePath, error: null };
  } catch (error) {
    ctx.warn(`No branch summary was written: ${messageOf(error)}`);
    return { generated: false, outputFilePath: null, error: messageOf(error) };
  }
}

async function readBranchFacts(ctx: Context, repo: Repository, run: PassedRun): Promise<BranchFacts> {
  const { branch, head: headBefore } = workOf(ctx, repo);
  const committed = run.commits.at(-1)?.sha;
  const tip = committed ?? headBefore;
  const target = await findTarget(ctx, { ...repo, branch, head: tip });
  // A trunk is merged into nothing.
  const base = target?.name === branch ? undefined : target;
  const from = base?.forkPoint ?? headBefore;
  const [commits, files] = await Promise.all([
    tip ? readCommits(repo, ["--no-merges", "--reverse", tip, ...(from ? ["--not", from] : [])]) : [],
    readLineCounts(repo, { from: from ?? repo.emptyTree, to: committed }),
  ]);
  return {
    branch: branch ?? "HEAD",
    base: base?.name ?? "",
    subjects: commits.map(({ message }) => firstLine(message)),
    files,
    isCommitted: committed !== undefined,
    review: { score: run.review.score, summary: run.review.summary, findings: run.review.details },
    pullRequestUrl: run.pullRequestUrl,
  };
}
