import { messageOf } from "../../domain/failure.ts";
import type { PassRecord } from "../../domain/report/pass-record.ts";
import { hasReached, PASS_RECORD_VERSION, type PassStage } from "../../domain/report/pass-stages.ts";
import type { Review } from "../../domain/review/answer.ts";
import { firstLine, shorten } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import { historyPath, prepareFolderFor } from "../../history/locations.ts";
import { savePassRecord } from "../../history/save.ts";
import type { Context } from "../context.ts";
import { FIRST_PASS, PASS_RECORD, passWriteEffect } from "../journal/report.ts";

/** How far a run has come since its review passed. */
export interface PassedRun {
  review: Review;
  commits: { sha: string; message: string }[];
  didPush: boolean;
  pullRequestUrl: string | null;
}

const MAX_FINDING_CHARS = 300;

/**
 * Brings this run's record up to date, and returns what the history holds for it. The session's id is the record's,
 * so a write that is repeated after a crash is still one record. A failure is a warning: the work itself is done.
 */
export async function recordPass(
  ctx: Context,
  repo: Repository,
  run: PassedRun | undefined,
): Promise<{ eventType: PassStage | null; filePath: string }> {
  const { writeStage, outputDirPath, maxEntries } = ctx.config.passHistory;
  const filePath = historyPath(repo.root, outputDirPath);
  let saved = ctx.session.recall(PASS_RECORD);
  try {
    const record = run && (await toRecord(ctx, repo, run));
    // A resume passes through the earlier stages again, and those must not replace a later one.
    if (record && hasReached(record.eventType, saved?.eventType ?? writeStage) && !ctx.session.paused) {
      await ctx.session.effect(
        passWriteEffect(`${record.eventType} ${record.commits.length} ${record.pullRequestUrl}`),
        {
          async act() {
            prepareFolderFor(repo.root, filePath);
            await savePassRecord(filePath, record, maxEntries);
            saved = ctx.session.record(PASS_RECORD, record);
            return true as const;
          },
        },
      );
    }
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    ctx.warn(
      `Cannot write the pass history ${filePath} (${cause}). Set passHistory.outputDirPath to a writable folder.`,
    );
  }
  return { eventType: saved?.eventType ?? null, filePath };
}

async function toRecord(ctx: Context, repo: Repository, run: PassedRun): Promise<PassRecord> {
  const { review, commits, didPush, pullRequestUrl } = run;
  const now = new Date().toISOString();
  const first = await ctx.session.read(FIRST_PASS, () => ({ at: now, branch: repo.branch }));
  return {
    version: PASS_RECORD_VERSION,
    runId: ctx.session.id,
    eventType: didPush ? "commit_push_completed" : commits.length > 0 ? "commit_completed" : "review_passed",
    reviewedAt: first.at,
    updatedAt: now,
    repositoryPath: repo.root,
    branch: first.branch,
    score: review.score,
    findings: review.details.map(({ severity, message, filePath }) => ({
      severity,
      message: shorten(message, MAX_FINDING_CHARS),
      filePath,
    })),
    commits: commits.map(({ sha, message }) => ({ sha, subject: firstLine(message) })),
    pullRequestUrl: pullRequestUrl ?? undefined,
  };
}
