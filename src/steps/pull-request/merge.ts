import { Failure, runtimeError } from "../../domain/failure.ts";
import { listSome } from "../../domain/text.ts";
import { ForgeError, isStatus } from "../../forge/error.ts";
import { poll } from "../../forge/shared/poll.ts";
import type { Check, Forge, MergeMethod, PullRequest, Standing } from "../../forge/types.ts";
import { isSharedBranch } from "../branch/trunk.ts";
import type { Context } from "../context.ts";
import { type RetiredBranch, retireEffect } from "../journal/pull-request.ts";

const AWAITED = {
  required: "is required, and has not reported",
  "on-previous-head": "ran on the previous head, and has not reported on this one",
};

/** The one gate before any merge: every reason against it, each as a clause. */
export function reasonsAgainstMerge({ pull, checks, changesRequestedBy, hasConflicts, blockers }: Standing): string[] {
  if (pull.state !== "open") return [`it is ${pull.state}`];
  const named = (isWanted: (check: Check) => boolean, verb: string): string[] => {
    const names = checks.filter(isWanted).map(({ name }) => JSON.stringify(name));
    return names.length > 0
      ? [`${names.length > 1 ? "each of the checks" : "the check"} ${listSome(names)} ${verb}`]
      : [];
  };
  return [
    ...(pull.draft ? ["it is a draft"] : []),
    ...(hasConflicts ? [`it conflicts with ${pull.targetBranch}`] : []),
    ...named(({ state }) => state === "failing", "has failed"),
    ...named(({ state, awaited }) => state === "pending" && !awaited, "is pending"),
    ...Object.entries(AWAITED).flatMap(([why, verb]) =>
      named(({ awaited }) => awaited === why, `is pending: it ${verb}`),
    ),
    ...(changesRequestedBy.length > 0 ? [`${listSome(changesRequestedBy)} requested changes`] : []),
    ...blockers,
  ];
}

export class NotMergeable extends Failure {
  readonly reasons: string[];

  constructor(url: string, reasons: string[], hint: string) {
    super("NOT_MERGEABLE", `${url} is not merged: ${reasons.join("; ")}.`, hint, { reasons });
    this.reasons = reasons;
  }
}

export const askStatus = (ctx: Context, { url }: PullRequest): string =>
  `See what to do next: ${ctx.spell("status", url)}`;

/** Merges, or queues, exactly the head of `standing`, if the gate lets it through. Call it inside an effect. */
export async function mergeThroughGate(
  ctx: Context,
  forge: Forge,
  standing: Standing,
  method?: MergeMethod,
): Promise<"merged" | "queued"> {
  const { pull } = standing;
  const reasons = reasonsAgainstMerge(standing);
  if (reasons.length > 0) throw new NotMergeable(pull.url, reasons, askStatus(ctx, pull));
  ctx.progress(`Merging ${pull.url}`);
  const outcome = await forge.merge(pull, false, method).catch(async (error: unknown) => {
    if (!(error instanceof ForgeError) || (error.kind !== "blocked" && !isStatus(error, 409))) throw error;
    const now = await forge.read(pull);
    if (now.state === "merged") return "merged" as const;
    if (now.headSha === pull.headSha)
      throw new NotMergeable(pull.url, [error.detail.replace(/\.$/, "")], askStatus(ctx, pull));
    throw new Failure(
      "REPOSITORY_MOVED",
      `${pull.url} got a new head, ${now.headSha.slice(0, 12)}, just before the merge. Nothing was merged.`,
      `Have it checked as it is now: ${ctx.spellResume()}`,
    );
  });
  const isMerged = ({ state }: PullRequest): boolean => state === "merged";
  if (outcome === "queued" || isMerged(await poll(() => forge.read(pull), isMerged))) return outcome;
  throw runtimeError(`The forge accepted the merge of ${pull.url}, but has not made it.`, "Resume to look again.");
}

/** What a merge that may have been sent came to, for an effect's probe. */
export function mergeOutcome({ pull, queue }: Standing): "merged" | "queued" | undefined {
  return pull.state === "merged" ? "merged" : queue === "joined" ? "queued" : undefined;
}

/** After a merge, deletes the branch if it is the user's own, once what is stacked on it has been retargeted. */
export async function retireOwnBranch(ctx: Context, forge: Forge, pull: PullRequest): Promise<RetiredBranch> {
  const retired = await ctx.session.effect(retireEffect(pull), {
    async act() {
      if (!(await removesBranch(ctx, forge, pull))) return { isDeleted: false, retargeted: [] };
      const { retargeted, keptBecause } = await forge.retireBranch(pull);
      const children = retargeted.map(({ url, sourceBranch, fromFork }) => ({
        url,
        branch: fromFork ? null : sourceBranch,
      }));
      return { isDeleted: keptBecause === undefined, retargeted: children, keptBecause };
    },
  });
  if (retired.keptBecause) ctx.warn(`${pull.sourceBranch} was not deleted: ${retired.keptBecause.replace(/\.$/, "")}.`);
  return retired;
}

/** The setting is the user's wish for their own branches. It never deletes someone else's, or a trunk. */
async function removesBranch(ctx: Context, forge: Forge, pull: PullRequest): Promise<boolean> {
  const { removeSourceBranch } = ctx.config.pullRequestCreation;
  if (!removeSourceBranch || pull.fromFork || !(await isOwn(forge, pull))) return false;
  return !isSharedBranch(ctx, pull.sourceBranch, (await forge.project(pull.project)).defaultBranch);
}

export async function isOwn(forge: Forge, { author }: PullRequest): Promise<boolean> {
  return author === (await forge.account()).login;
}
