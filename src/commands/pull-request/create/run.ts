import { configError, Failure } from "../../../domain/failure.ts";
import { type Content, titleProblem } from "../../../domain/pull-request/content.ts";
import { joinLines } from "../../../domain/text.ts";
import type { Command, Completion, FlagsOf } from "../../../engine/command.ts";
import { isAncestor } from "../../../git/push.ts";
import { assertUnmoved } from "../../../steps/commit/series.ts";
import type { Context, Report } from "../../../steps/context.ts";
import type { Outlook } from "../../../steps/journal/pull-request.ts";
import { IS_UNPUSHED, POSITION } from "../../../steps/journal/pull-request.ts";
import { gateContent, offerContent, soleSubject } from "../../../steps/pull-request/content.ts";
import { applyAttributes, openPullRequest, type Wording } from "../../../steps/pull-request/open.ts";
import { orThrow, reachRepository, recordedRemotes } from "../../../steps/pull-request/reach.ts";
import { findRoute, isOwnTarget, lookAhead, type Source } from "../../../steps/pull-request/route.ts";
import { gateOutgoing, planPush, pushCommit } from "../../../steps/push/push.ts";
import { oneLine } from "../one-line.ts";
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
    didPush: false,
    dryRun: false,
  }),
  run: create,
  text: ({ error, summary, status, title, description, url }) =>
    joinLines(
      !error && summary,
      title && oneLine(title),
      status === "ready" && !url && description && `\n${description}`,
      url,
    ),
};

async function create(
  ctx: Context,
  flags: FlagsOf<typeof createPullRequest>,
  report: Report<CreateFields>,
): Promise<Completion> {
  report({ dryRun: ctx.isDryRun });
  const given = await givenContent(ctx, flags);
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
  const reach = orThrow(await reachRepository(ctx, await recordedRemotes(ctx, repo, () => plan)));
  const source = { repo, reach, destination };
  report({ platform: reach.site.provider, sourceBranch: destination.branch });

  const isUnpushed = await ctx.session.read(
    IS_UNPUSHED,
    async () => !(await isAncestor(repo, head, `refs/remotes/${destination.remote}/${destination.branch}`)),
  );
  const pushes = isUnpushed && ctx.config.git.autoPush && !ctx.isDryRun;
  if (pushes) await gateOutgoing(ctx, repo, plan, head);
  const outlook = await lookAhead(ctx, source, head, ctx.isDryRun);
  report({ targetBranch: outlook.targetBranch || null });
  const word = (): Promise<Wording> => askForWording(ctx, source, outlook, given);
  const { title, description } = outlook.existing ?? (await word());
  report({ title, description });
  if (ctx.isDryRun) {
    if (outlook.problem) ctx.warn(`The forge could not be asked. ${outlook.problem}`);
    report({ url: outlook.existing?.url ?? null });
    return {
      status: "ready",
      summary: `${outlook.existing ? "A pull request is open already" : "Ready"}. Nothing was changed.`,
    };
  }

  if (pushes) {
    const pushed = await pushCommit(ctx, repo, {
      branch,
      sha: head,
      gate: (final) => gateOutgoing(ctx, repo, final, head),
    });
    report({ didPush: pushed !== null });
    source.destination = pushed ?? destination;
  } else if (isUnpushed) ctx.warn(`${branch} has commits that are not pushed, and pushing is off.`);

  const forge = await reach.connect();
  const route = await findRoute(ctx, forge, source);
  const opened = await openPullRequest(ctx, forge, route, word);
  const { status, ...fields } = opened;
  report({ ...fields, sourceBranch: route.sourceBranch });
  for (const warning of await applyAttributes(ctx, forge, route, opened)) ctx.warn(warning);
  const verb = status === "created" ? "Opened a pull request" : "A pull request is open already";
  return { status, summary: `${verb} from ${route.sourceBranch} to ${opened.targetBranch}.` };
}

async function givenContent(ctx: Context, { title, description }: Partial<Content>): Promise<Partial<Content>> {
  const given = { title: title?.trim(), description };
  const problem = given.title !== undefined && titleProblem(given.title);
  if (problem) throw configError(`--title ${problem}.`, "Give one short line, or leave it out to have one written.");
  await gateContent(ctx, given);
  return given;
}

/** Pauses, unless the user gave both parts. */
async function askForWording(
  ctx: Context,
  source: Source,
  { base, targetBranch }: Outlook,
  given: Partial<Content>,
): Promise<Wording> {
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
    title: title ?? (await soleSubject(ctx, repo, base, head)) ?? written.title,
    description: description ?? written.description,
    typedByUser: description !== undefined,
  };
}
