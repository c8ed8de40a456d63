import { configError, Failure } from "../../../domain/failure.ts";
import type { Content } from "../../../domain/pull-request/content.ts";
import { joinLines, listSome, oneLine } from "../../../domain/text.ts";
import type { Command, Completion, FlagsOf } from "../../../engine/command.ts";
import { isAncestor } from "../../../git/revisions.ts";
import { assertUnmoved } from "../../../steps/commit/series.ts";
import type { Context, Report } from "../../../steps/context.ts";
import { IS_UNPUSHED, POSITION, type Preview } from "../../../steps/journal/pull-request.ts";
import { checkGiven, offerContent, subjectAsTitle } from "../../../steps/pull-request/content.ts";
import {
  findRepositoryAccess,
  orThrow,
  type PushedBranch,
  recordedRemotes,
} from "../../../steps/pull-request/forge-access.ts";
import { applyAttributes, type FinalText, openPullRequest } from "../../../steps/pull-request/open.ts";
import { whileOpening } from "../../../steps/pull-request/opening-lock.ts";
import { findRoute, isOwnTarget, previewPullRequest } from "../../../steps/pull-request/route.ts";
import { planPush } from "../../../steps/push/destination.ts";
import { baseOf, outgoingAsLastFetched, revisionsOf } from "../../../steps/push/outgoing.ts";
import { pushCommit } from "../../../steps/push/push.ts";
import { previewOutgoing, routeFor } from "../../../steps/push/route.ts";
import { listUnreviewedCommits, type NamedCommit } from "../../../steps/receipts/commits.ts";
import type { createPullRequest } from "./definition.ts";
import type { CreateFields } from "./schema.ts";

export const command: Command<typeof createPullRequest, CreateFields> = {
  blank: () => ({
    repositoryPath: null,
    platform: null,
    sourceBranch: null,
    targetBranch: null,
    title: null,
    description: null,
    url: null,
    number: null,
    unreviewedCommits: [],
    didPush: false,
    dryRun: false,
  }),
  run: create,
  text: ({ error, summary, status, title, description, url, unreviewedCommits }) =>
    joinLines(
      !error && summary,
      title && oneLine(title),
      status === "ready" && !url && description && `\n${description}`,
      url,
      unreviewedCommits.length > 0 &&
        `Not reviewed: ${listSome(unreviewedCommits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${oneLine(subject)}`))}`,
    ),
};

async function create(
  ctx: Context,
  flags: FlagsOf<typeof createPullRequest>,
  report: Report<CreateFields>,
): Promise<Completion> {
  report({ dryRun: ctx.isDryRun });
  const given = await checkGiven(ctx, flags);
  const repo = await ctx.repository();
  const { branch, head } = repo;
  report({ repositoryPath: repo.root });
  assertUnmoved(await ctx.session.read(POSITION, () => ({ branch, head })), repo);
  if (!branch || !head) {
    throw configError(
      branch ? `${branch} has no commit yet.` : "HEAD is detached.",
      "Commit the work on a branch, then run this again.",
    );
  }
  const plan = await planPush(ctx, repo, branch);
  const { destination } = plan;
  if (!destination)
    throw configError(`Cannot open a pull request: ${plan.skipReason}.`, "Add the forge's project as origin.");
  const access = orThrow(await findRepositoryAccess(ctx, await recordedRemotes(ctx, repo, () => plan)));
  const source = { repo, access, destination };
  report({ platform: access.site.provider, sourceBranch: destination.branch });

  const isUnpushed = await ctx.session.read(
    IS_UNPUSHED,
    async () => !(await isAncestor(repo, head, `refs/remotes/${destination.remote}/${destination.branch}`)),
  );
  const pushes = isUnpushed && ctx.config.git.autoPush && !ctx.isDryRun;
  if (pushes) await previewOutgoing(ctx, repo, routeFor(ctx, repo, branch), [head]);
  const preview = await previewPullRequest(ctx, source, head, ctx.isDryRun);
  report({
    targetBranch: preview.targetBranch || null,
    unreviewedCommits: await findUnreviewedCommits(ctx, source, preview),
  });
  const askText = (): Promise<FinalText> => askForText(ctx, source, preview, given);
  const { title, description } = preview.existing ?? (await askText());
  report({ title, description });
  if (preview.existing) warnOfUnused(ctx, given, preview.existing);
  if (ctx.isDryRun) {
    if (preview.problem) ctx.warn(`The forge could not be asked. ${preview.problem}`);
    report({ url: preview.existing?.url ?? null });
    return {
      status: "ready",
      summary: `${preview.existing ? "A pull request is open already" : "Ready"}. Nothing was changed.`,
    };
  }

  if (isUnpushed && !pushes) ctx.warn(`${branch} has commits that are not pushed, and pushing is off.`);
  const forge = await access.connect();
  const opened = await whileOpening(ctx, source, async () => {
    const pushed = pushes ? await pushCommit(ctx, repo, { branch, sha: head }) : null;
    report({ didPush: pushed !== null });
    return openPullRequest(ctx, forge, { source, pushedSha: pushed || !isUnpushed ? head : undefined, askText });
  });
  const route = await findRoute(ctx, forge, source);
  const { status, ...fields } = opened;
  report({ ...fields, sourceBranch: route.sourceBranch });
  if (status === "existing") warnOfUnused(ctx, given, opened);
  for (const warning of await applyAttributes(ctx, forge, route, opened)) ctx.warn(warning);
  const verb = status === "created" ? "Opened a pull request" : "A pull request is open already";
  return { status, summary: `${verb} from ${route.sourceBranch} to ${opened.targetBranch}.` };
}

/** Where this clone lacks the target, the branch starts where it left what the remote has. */
async function findUnreviewedCommits(
  ctx: Context,
  { repo, destination }: PushedBranch,
  { base }: Preview,
): Promise<NamedCommit[]> {
  const head = repo.head as string;
  if (base) return listUnreviewedCommits(ctx, repo, base, head);
  const outgoing = await outgoingAsLastFetched(repo, destination, [head]);
  return listUnreviewedCommits(ctx, repo, (await baseOf(repo, outgoing)).trusted, head, revisionsOf(outgoing));
}

function warnOfUnused(ctx: Context, given: Partial<Content>, existing: Content): void {
  const unused = (["title", "description"] as const).filter(
    (part) => (given[part] ?? existing[part]) !== existing[part],
  );
  if (unused.length === 0) return;
  const flags = unused.map((part) => `--${part}`).join(" and ");
  ctx.warn(
    `The open pull request keeps its ${unused.join(" and ")}. To change that, pass ${flags} to: ${ctx.spell("pull-request", "update")}`,
  );
}

/** Pauses, unless both parts are known. */
async function askForText(
  ctx: Context,
  source: PushedBranch,
  { base, targetBranch }: Preview,
  given: Partial<Content>,
): Promise<FinalText> {
  const { repo } = source;
  const head = repo.head as string;
  const target = targetBranch || "the default branch";
  if (isOwnTarget(source, targetBranch)) {
    throw configError(
      `A pull request cannot go from ${target} to itself.`,
      "Switch to the branch with the work, or pass --target-branch.",
    );
  }
  if (base === head) {
    throw new Failure(
      "NO_CHANGES",
      `${repo.branch} has no commit that ${target} lacks.`,
      "Commit the work, then run this again.",
    );
  }
  const { title, description } = given;
  if (title !== undefined && description !== undefined) return { title, description, typedByUser: true };
  if (!base) {
    throw configError(
      `This clone has no ${target} that shares history with ${repo.branch}.`,
      "Check the target branch's name, fetch it, and run this again.",
    );
  }

  const written = (await offerContent(ctx, source, { targetBranch, base, head }, given)) as Content;
  ctx.turns.pauseIfWaiting();
  return {
    title: title ?? (written.title || (await subjectAsTitle(ctx, repo, head))),
    description: description ?? written.description,
    typedByUser: description !== undefined,
  };
}
