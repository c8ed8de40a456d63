import { fileName } from "../../../domain/diff/paths.ts";
import { passes } from "../../../domain/review/findings.ts";
import { describeFinding } from "../../../domain/review/prompt.ts";
import { joinLines } from "../../../domain/text.ts";
import type { Command, Completion, FlagsOf } from "../../../engine/command.ts";
import type { Forge } from "../../../forge/types.ts";
import type { Context, Report } from "../../../steps/context.ts";
import { concludeReview } from "../../../steps/pull-request/conclude.ts";
import { fetchForReview } from "../../../steps/pull-request/earlier-review.ts";
import { parseLink } from "../../../steps/pull-request/find.ts";
import { findAccess, optionalRepository, orThrow, recordedRemotes } from "../../../steps/pull-request/forge-access.ts";
import {
  assertPullPasses,
  loadForReview,
  loadPullRequestRules,
  offerPullReview,
  type PullReview,
} from "../../../steps/pull-request/review.ts";
import { BLANK_VERDICT, describeActions, reviewFields } from "../verdict.ts";
import type { reviewPullRequest } from "./definition.ts";
import type { ReviewFields } from "./schema.ts";

export const command: Command<typeof reviewPullRequest, ReviewFields> = {
  blank: () => ({
    url: null,
    platform: null,
    number: null,
    title: null,
    threshold: null,
    passed: null,
    reviewedSince: null,
    dryRun: false,
    ...BLANK_VERDICT,
  }),
  run: review,
  text(result) {
    return joinLines(
      !result.error && result.summary,
      ...result.reviewDetails.map(describeFinding),
      result.score !== null && `${result.url}: ${describeActions(result, result.dryRun)}`,
    );
  },
};

async function review(
  ctx: Context,
  flags: FlagsOf<typeof reviewPullRequest>,
  report: Report<ReviewFields>,
): Promise<Completion> {
  const { threshold } = ctx.config.pullRequestReview;
  report({ threshold, dryRun: ctx.isDryRun });
  const { url, "fixture-pr": fixture } = flags;
  const { location, number } = parseLink(url);
  report({ url, number, platform: location.shape });

  const repo = await optionalRepository(ctx);
  const pushRemote = repo && (await recordedRemotes(ctx, repo)).push[0];
  const isSameProject = flags.repo !== undefined || fileName(pushRemote?.path ?? "") === fileName(location.path);
  const rules = await loadPullRequestRules(ctx, repo?.root ?? flags.repo ?? ctx.cwd, isSameProject);
  const access = fixture ? undefined : orThrow(await findAccess(ctx, location, pushRemote));
  const forge = await access?.connect();
  const ref = { project: access?.project ?? location.path, number };
  report({ platform: access?.site.provider ?? location.shape });

  const subject = await loadForReview(ctx, "pull-request", async () =>
    fixture
      ? (await import("../../../steps/pull-request/fixture.ts")).readFixture(ctx, fixture, ref, url)
      : fetchForReview(ctx, forge as Forge, ref),
  );
  report({ url: subject.pull.url, title: subject.pull.title, reviewedSince: subject.earlier?.headSha ?? null });
  const answer = (await offerPullReview(ctx, subject, rules)) as PullReview;
  report(reviewFields(subject, answer));
  ctx.turns.pauseIfWaiting();

  await concludeReview(ctx, forge, subject, answer, report);
  report({ passed: passes(answer, threshold) });
  assertPullPasses(answer, threshold);
  return { status: "passed", summary: `The review passed with ${answer.score}/10. ${answer.summary}`.trim() };
}
