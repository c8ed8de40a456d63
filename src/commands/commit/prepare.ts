import { type CommitterSettings, loadCommitterSettings } from "../../config/committer-file.ts";
import { Failure } from "../../domain/failure.ts";
import { messageProblem } from "../../domain/message/rules.ts";
import { plural } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import { type CommitPlan, offerCommitPlan, type SplitMode, singleCommit } from "../../steps/commit/plan.ts";
import { commitsMade } from "../../steps/commit/series.ts";
import type { Context } from "../../steps/context.ts";
import { loadWording, type MessageSettings, type Wording } from "../../steps/message/writer.ts";
import { type Snapshot, takeSnapshot } from "../../steps/snapshot/snapshot.ts";
import { workOf } from "../../steps/snapshot/work.ts";

export interface Prepared {
  snapshot: Snapshot;
  wording: Wording;
  /** Undefined until the agent has answered. */
  plan: CommitPlan | undefined;
}

/** With --keep-snapshot, a repository that was refused before it had a snapshot gets none on a resume either. */
export async function prepareOnce(ctx: Context, repo: Repository, startPath: string): Promise<Prepared> {
  const key = `refused:${repo.root}`;
  const earlier = ctx.session.recall<Failure>(key);
  if (earlier) throw new Failure(earlier.code, earlier.message, earlier.hint, earlier.fields);
  try {
    return await prepare(ctx, repo, startPath);
  } catch (error) {
    if (error instanceof Failure && ctx.flags.has("keep-snapshot") && !workOf(ctx, repo)?.isKept)
      ctx.session.record(key, { ...error, message: error.message });
    throw error;
  }
}

/** Takes one repository's snapshot and decides its commits, offering a turn if the agent is needed. */
async function prepare(ctx: Context, repo: Repository, startPath: string): Promise<Prepared> {
  const { flags, config } = ctx;
  const committer = await ctx.session.read(`committer:${repo.root}`, () => loadCommitterSettings(startPath));
  const snapshot = await takeSnapshot(ctx, repo, {
    stage: flags.has("all") ? "always" : config.git.autoStageWhenNothingStaged ? "if-empty" : "never",
    exclude: [...committer.exclude_patterns, ...flags.list("exclude")],
    isDryRun: flags.has("dry-run"),
    isPinned: flags.has("keep-snapshot"),
  });
  const { fileCount, operation } = snapshot;
  if (fileCount < committer.min_changes && !operation && commitsMade(ctx, repo).length === 0) {
    const message = `Only ${plural(fileCount, "file")} changed, and min_changes is ${committer.min_changes}.`;
    throw new Failure("NO_CHANGES", message, "Change more files, or lower min_changes in the committer file.");
  }
  const wording = await loadWording(ctx, snapshot, messageSettings(ctx, committer), { request: flags.text("message") });
  await snapshot.keepStaged();
  return { snapshot, wording, plan: await decide(ctx, snapshot, wording, committer) };
}

async function decide(
  ctx: Context,
  snapshot: Snapshot,
  wording: Wording,
  committer: CommitterSettings,
): Promise<CommitPlan | undefined> {
  const verbatim = ctx.flags.text("verbatim");
  if (verbatim !== undefined) {
    const problem = messageProblem(verbatim, { ...wording.rules, protocol: "conventional" });
    if (!problem) return singleCommit(verbatim.replace(/\n+$/, ""), "provided");
    throw new Failure(
      "COMMIT_MESSAGE_INVALID",
      problem,
      "The changes are still staged. Run this again with a corrected --verbatim.",
    );
  }
  if (snapshot.fileCount < committer.subagent_message_min_files && !snapshot.operation && !ctx.flags.has("message")) {
    const message = await ctx.session.read(`${snapshot.key}:described`, async () => (await wording.fallback()) ?? null);
    if (message) return singleCommit(message, "generated");
  }
  const groups = committer.staged_commits && snapshot.fileCount >= committer.subagent_grouping_min_files;
  const split = (ctx.flags.text("split") as SplitMode | undefined) ?? (groups ? "auto" : "off");
  return (await offerCommitPlan(ctx, snapshot, wording, split)).plan;
}

/** The committer file and this command's own defaults fill in whatever the config leaves unset. */
function messageSettings({ config, sources }: Context, committer: CommitterSettings): MessageSettings {
  const own = config.commitMessage;
  const unlessSet = <T>(key: string, configured: T, otherwise: T): T =>
    `commitMessage.${key}` in sources ? configured : otherwise;
  const { protocol, customTypes, allowedScopes } = own.validation;
  return {
    ...own,
    structure: unlessSet("structure", own.structure, committer.detailed_body ? "subjectBody" : "subjectOnly"),
    matchRepoStyle: unlessSet("matchRepoStyle", own.matchRepoStyle, committer.match_repo_style),
    deterministicFallback: unlessSet(
      "deterministicFallback",
      own.deterministicFallback,
      committer.deterministic_fallback,
    ),
    validation: {
      ...own.validation,
      protocol: unlessSet("validation.protocol", protocol, own.skill.path ? "none" : own.skill.id),
      customTypes: unlessSet("validation.customTypes", customTypes, committer.custom_types),
      allowedScopes: unlessSet("validation.allowedScopes", allowedScopes, committer.allowed_scopes),
    },
  };
}
