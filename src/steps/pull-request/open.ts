import type { Content } from "../../domain/pull-request/content.ts";
import { isStatus } from "../../forge/error.ts";
import { inert } from "../../forge/inert.ts";
import type { Attributes, Forge, Route } from "../../forge/types.ts";
import type { Context, Report } from "../context.ts";
import { ATTRIBUTES_EFFECT, type CreationReport, OPEN_EFFECT, type Opened } from "../journal/pull-request.ts";
import { type Change, offerContent, subjectAsTitle } from "./content.ts";
import { findExisting, findRoute, isOwnTarget, type PushedBranch, previewPullRequest } from "./route.ts";

export interface FinalText extends Content {
  typedByUser: boolean;
  isDraft?: boolean;
}

export async function offerText(ctx: Context, source: PushedBranch, change: Change): Promise<void> {
  // A forge that is down must not hold up the commit and the push.
  const { base, existing, targetBranch } = await previewPullRequest(ctx, source, change.head, true);
  if (!existing && !isOwnTarget(source, targetBranch))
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
  const { targetBranch } = route;
  report({ targetBranch });
  if (isOwnTarget(source, targetBranch))
    return report({ warnings: [`No pull request was opened: ${targetBranch} is the target branch.`] });

  const opened = await openPullRequest(ctx, forge, route, async () => {
    const { base } = await previewPullRequest(ctx, source, change.head, true);
    const content = (await offerContent(ctx, source, { ...change, targetBranch, base })) as Content;
    // This pauses only if the branch had a pull request, which was then merged or closed.
    ctx.turns.pauseIfWaiting();
    const title = content.title || (await subjectAsTitle(ctx, source.repo, sha));
    return { ...content, title, typedByUser: false, isDraft };
  });
  report({ status: opened.status, title: opened.title, url: opened.url, targetBranch: opened.targetBranch });
  report({ warnings: await applyAttributes(ctx, forge, route, opened) });
}

/** Opens the pull request once, unless the branch has one. `askText` is called only if it has not, and may pause. */
export async function openPullRequest(
  ctx: Context,
  forge: Forge,
  route: Route,
  askText: () => Promise<FinalText>,
): Promise<Opened> {
  const probe = async (): Promise<Opened | undefined> => {
    const found = await findExisting(ctx, forge, route);
    return found ? { ...found, status: "created" } : undefined;
  };
  const known = (await ctx.session.recover(OPEN_EFFECT, probe)) ?? (await findExisting(ctx, forge, route));
  if (known) return known;

  const { isDraft, ...text } = await askText();
  const { draft, removeSourceBranch } = ctx.config.pullRequestCreation;
  const kind = text.typedByUser ? "typed" : "description";
  const posted = { title: inert(text.title, kind), description: inert(text.description, kind) };
  const request = {
    ...route,
    ...posted,
    draft: isDraft || draft,
    removeSourceBranch,
    attributes: wantedAttributes(ctx),
  };
  return ctx.session.effect(OPEN_EFFECT, {
    probe,
    async act() {
      ctx.progress(`Opening a pull request from ${route.sourceBranch} to ${route.targetBranch}`);
      try {
        const { url, number, targetBranch } = await forge.create(request);
        return { status: "created", title: text.title, description: text.description, url, number, targetBranch };
      } catch (error) {
        // Someone may have opened one since we looked.
        const rival = isStatus(error, 409, 422) && (await findExisting(ctx, forge, route));
        if (!rival) throw error;
        return rival;
      }
    },
  });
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
