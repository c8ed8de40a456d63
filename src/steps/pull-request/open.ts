import { Failure } from "../../domain/failure.ts";
import type { Content } from "../../domain/pull-request/content.ts";
import { isStatus } from "../../forge/error.ts";
import { inert } from "../../forge/inert.ts";
import type { Attributes, Forge, Route } from "../../forge/types.ts";
import { isAncestor } from "../../git/revisions.ts";
import type { Context, Report } from "../context.ts";
import { ATTRIBUTES_EFFECT, type CreationReport, OPEN_EFFECT, type Opened } from "../journal/pull-request.ts";
import { type Change, offerContent, subjectAsTitle } from "./content.ts";
import type { PushedBranch } from "./forge-access.ts";
import { whileOpening } from "./opening-lock.ts";
import { askRemoteTip, findBase, findExisting, findRoute, isOwnTarget, previewPullRequest } from "./route.ts";
import { chooseTarget, liveTarget, noteBaseOf } from "./target.ts";

export interface FinalText extends Content {
  typedByUser: boolean;
}

interface OpenRequest {
  source: PushedBranch;
  /** The commit that the text describes, if the branch is known to have been pushed with it. */
  pushedSha?: string;
  isDraft?: boolean;
  /** Called only if the branch has no pull request. It may pause. */
  askText(route: Route): Promise<FinalText>;
}

export async function offerText(ctx: Context, branch: PushedBranch, change: Change): Promise<void> {
  const source = { ...branch, isAboutToCommit: change.snapshot !== undefined };
  // A forge that is down must not hold up the commit and the push.
  const { base, existing, targetBranch } = await previewPullRequest(ctx, source, change.head, true);
  const isEmpty = !change.snapshot && base === change.head;
  if (!existing && !isEmpty && !isOwnTarget(source, targetBranch))
    await offerContent(ctx, source, { ...change, targetBranch, base });
}

export async function openAfterPush(
  ctx: Context,
  source: PushedBranch,
  { sha, isDraft, ...change }: Change & { sha: string; isDraft: boolean },
  report: Report<CreationReport>,
): Promise<void> {
  const forge = await source.access.connect();
  const route = await findRoute(ctx, forge, source);
  report({ targetBranch: route.targetBranch });
  const skip = (reason: string): void => report({ warnings: [`No pull request was opened: ${reason}.`] });
  if (isOwnTarget(source, route.targetBranch)) return skip(`${route.targetBranch} is the target branch`);
  const { base, existing, targetBranch } = await previewPullRequest(ctx, source, change.head, true);
  if (!existing && base === sha) return skip(`the branch has no commit that ${targetBranch} lacks`);

  const askText = async (final: Route): Promise<FinalText> => {
    const work = { ...change, targetBranch: final.targetBranch };
    const workBase =
      final.targetBranch === targetBranch ? base : await findBase(source, final, final.targetBranch, change.head);
    const content = (await offerContent(ctx, source, { ...work, base: workBase })) as Content;
    // This pauses only if the branch had a pull request, which was then merged or closed.
    ctx.turns.pauseIfWaiting();
    return { ...content, title: content.title || (await subjectAsTitle(ctx, source.repo, sha)), typedByUser: false };
  };
  const opened = await whileOpening(ctx, source, () =>
    openPullRequest(ctx, forge, { source, pushedSha: sha, isDraft, askText }),
  );
  report({ status: opened.status, title: opened.title, url: opened.url, targetBranch: opened.targetBranch });
  const staysAsItIs = `--draft does not change an open pull request. For that: ${ctx.spell("pull-request", "update", "--draft")}`;
  report({
    warnings:
      isDraft && opened.status === "existing" ? [staysAsItIs] : await applyAttributes(ctx, forge, route, opened),
  });
}

/** Opens the pull request once, unless the branch has one. Call it inside `whileOpening`. */
export async function openPullRequest(ctx: Context, forge: Forge, request: OpenRequest): Promise<Opened> {
  const route = await findRoute(ctx, forge, request.source);
  const probe = async (): Promise<Opened | undefined> => {
    const found = await findExisting(ctx, forge, route);
    return found ? { ...found, status: "created" } : undefined;
  };
  let opened = (await ctx.session.recover(OPEN_EFFECT, probe)) ?? (await findExisting(ctx, forge, route));
  if (!opened) {
    const chosen = await chooseTarget(ctx, forge, request.source, route);
    const text = await request.askText({ ...route, targetBranch: chosen });
    opened = await ctx.session.effect(OPEN_EFFECT, {
      probe,
      async act() {
        // A parent pull request may have been merged since it was chosen.
        const [targetBranch] = await Promise.all([
          liveTarget(ctx, forge, route, chosen),
          assertStillPushed(ctx, forge, route, request),
        ]);
        return create(ctx, forge, { ...route, targetBranch }, text, request.isDraft);
      },
    });
  }
  await noteBaseOf(ctx, request.source, { ...opened, fromFork: route.project !== route.sourceProject });
  return opened;
}

/** Commits on top of ours do no harm, but the text must not be put on work that has replaced them. */
async function assertStillPushed(ctx: Context, forge: Forge, route: Route, request: OpenRequest): Promise<void> {
  const { source, pushedSha } = request;
  if (!pushedSha || (await forge.branch(route.sourceProject, route.sourceBranch))?.sha === pushedSha) return;
  const tip = await askRemoteTip(ctx, source);
  if (tip && (await isAncestor(source.repo, pushedSha, tip))) return;
  throw new Failure(
    "REPOSITORY_MOVED",
    `${source.destination.remote}/${route.sourceBranch} ${tip ? "has changed" : "is gone"} since its pull request was written.`,
    `${tip ? `Run ${ctx.spell("sync")}, then open` : "Run git fetch --prune, then open"} one for the branch as it is now: ${ctx.spell("pull-request", "create")}`,
  );
}

async function create(ctx: Context, forge: Forge, route: Route, text: FinalText, isDraft = false): Promise<Opened> {
  const { draft, removeSourceBranch } = ctx.config.pullRequestCreation;
  const { title, description, typedByUser } = text;
  ctx.progress(`Opening a pull request from ${route.sourceBranch} to ${route.targetBranch}`);
  try {
    const { url, number, targetBranch } = await forge.create({
      ...route,
      title: inert(title, typedByUser ? "typed" : "description"),
      description: inert(description, typedByUser ? "typed" : "description"),
      draft: isDraft || draft,
      removeSourceBranch,
      attributes: wantedAttributes(ctx),
    });
    return { status: "created", title, description, url, number, targetBranch };
  } catch (error) {
    // Someone may have opened one since we looked.
    const rival = isStatus(error, 409, 422) && (await findExisting(ctx, forge, route));
    if (!rival) throw error;
    return rival;
  }
}

/** Gives a pull request that this session created its people, labels and milestone. Returns what did not take. */
export async function applyAttributes(
  ctx: Context,
  forge: Forge,
  route: Route,
  { status, number }: Opened,
): Promise<string[]> {
  const wanted = wantedAttributes(ctx);
  if (status !== "created" || Object.values(wanted).every(({ length }) => length === 0)) return [];
  return ctx.session.effect(ATTRIBUTES_EFFECT, {
    async act() {
      const { held, refusals } = await forge.applyAttributes({ project: route.project, number }, wanted);
      // The forges drop unknown names in silence, so what they hold is compared with what was asked.
      return [...missingAttributes(wanted, held), ...refusals];
    },
  });
}

function wantedAttributes(ctx: Context): Attributes {
  const { assignees, reviewers, labels, milestone } = ctx.config.pullRequestCreation;
  const logins = (names: string[]): string[] => names.map((name) => name.replace(/^@/, ""));
  return { assignees: logins(assignees), reviewers: logins(reviewers), labels, milestone };
}

function missingAttributes(wanted: Attributes, attributes: Attributes): string[] {
  return (["assignees", "reviewers", "labels", "milestone"] as const).flatMap((key) => {
    const held = [attributes[key]].flat().map((name) => name.toLowerCase());
    const missing = [wanted[key]].flat().filter((name) => name && !held.includes(name.toLowerCase()));
    return missing.length > 0 ? `The forge did not take pullRequestCreation.${key}: ${missing.join(", ")}.` : [];
  });
}
