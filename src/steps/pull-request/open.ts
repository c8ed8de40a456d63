import type { Content } from "../../domain/pull-request/content.ts";
import { isStatus } from "../../forge/error.ts";
import type { Attributes, Forge, Route } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import type { Opened } from "../journal/pull-request.ts";
import { ATTRIBUTES_EFFECT, OPEN_EFFECT } from "../journal/pull-request.ts";
import { findExisting } from "./route.ts";

export interface Wording extends Content {
  typedByUser: boolean;
}

/** Opens the pull request once, unless the branch has one. `word` is called only if it has not, and may pause. */
export async function openPullRequest(
  ctx: Context,
  forge: Forge,
  route: Route,
  word: () => Promise<Wording>,
): Promise<Opened> {
  const probe = async (): Promise<Opened | undefined> => {
    const found = await findExisting(ctx, forge, route);
    return found ? { ...found, status: "created" } : undefined;
  };
  const known = (await ctx.session.recover(OPEN_EFFECT, probe)) ?? (await findExisting(ctx, forge, route));
  if (known) return known;

  const wording = await word();
  const { draft, removeSourceBranch } = ctx.config.pullRequestCreation;
  const request = { ...route, ...wording, draft, removeSourceBranch, attributes: wantedAttributes(ctx) };
  return ctx.session.effect(OPEN_EFFECT, {
    probe,
    async act() {
      ctx.progress(`Opening a pull request from ${route.sourceBranch} to ${route.targetBranch}`);
      try {
        const { url, number, targetBranch } = await forge.create(request);
        return { status: "created", title: wording.title, description: wording.description, url, number, targetBranch };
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
