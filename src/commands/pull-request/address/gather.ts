import { pathsIn } from "../../../domain/diff/entries.ts";
import { unquotePath } from "../../../domain/diff/paths.ts";
import { Failure } from "../../../domain/failure.ts";
import { maskStrings } from "../../../domain/report/mask.ts";
import { findCommit } from "../../../git/revisions.ts";
import type { Context } from "../../../steps/context.ts";
import type { OfferedFeedback } from "../../../steps/journal/address.ts";
import { readFailedChecks } from "../../../steps/pull-request/check-logs.ts";
import { editableFields } from "../../../steps/pull-request/edit.ts";
import {
  lastAnswerTime,
  maskRemarks,
  needsAnswer,
  reviewSummaries,
  showThreads,
} from "../../../steps/pull-request/feedback.ts";
import { assertOpen, type FoundPull, requireCheckedOut } from "../../../steps/pull-request/find.ts";
import { listMissing } from "../../../steps/pull-request/local-branch.ts";
import { stagePrivately } from "../../../steps/snapshot/staging.ts";

const DESCRIPTION_CHARS = 4000;

/** All that there is to address. With no open thread and no failed check, only summaries since our last answer count. */
export async function gatherFeedback(ctx: Context, found: FoundPull): Promise<OfferedFeedback> {
  const { forge, ref } = found;
  const [standing, feedback] = await Promise.all([
    forge.standing(ref),
    Promise.resolve(found.pull ?? forge.read(ref)).then((known) => forge.feedback(known)),
  ]);
  const { pull } = standing;
  assertOpen(ctx, pull);
  const { repo } = await requireCheckedOut(found, pull);
  const head = repo.head as string;
  if (!(await findCommit(repo, pull.headSha)) || (await listMissing(repo, head, [pull.headSha])).length > 0) {
    throw new Failure(
      "REPOSITORY_MOVED",
      `${pull.url} has commits that ${repo.branch} lacks, so a fix could not be pushed.`,
      `Take them in, then run this again: ${ctx.spell("sync")}`,
    );
  }

  const open = feedback.threads.filter(needsAnswer);
  const failed = standing.checks.filter(({ state }) => state === "failing");
  const answeredAt = lastAnswerTime(feedback);
  const summaries = reviewSummaries(feedback).filter(
    ({ createdAt, verdict }) =>
      open.length + failed.length > 0 || (verdict !== "approved" && Date.parse(createdAt) > answeredAt),
  );
  const [threads, failedChecks, description, uncommitted] = await Promise.all([
    showThreads(ctx, repo, pull.headSha, open),
    readFailedChecks(ctx, forge, failed),
    ctx.mask(pull.description),
    stagePrivately(repo, head, undefined, !ctx.isDryRun),
  ]);
  return {
    url: pull.url,
    threads,
    summaries: await maskRemarks(ctx, summaries),
    failedChecks,
    description: description.length <= DESCRIPTION_CHARS ? description : undefined,
    hasConflicts: standing.hasConflicts === true,
    seen: editableFields(pull),
    uncommittedRaw: uncommitted.raw,
    uncommittedFiles: await maskStrings(pathsIn(uncommitted.raw).map(unquotePath)),
    changeRequestIds: summaries.flatMap(({ id, verdict }) => (verdict === "changes-requested" ? id : [])),
  };
}
