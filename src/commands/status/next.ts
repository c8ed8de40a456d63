import type { Context } from "../../steps/context.ts";
import { shellWords } from "../../system/shell-words.ts";
import type { LocalStatus } from "./local.ts";
import type { PullStatus } from "./schema.ts";

export interface Situation {
  /** Absent when the checkout has nothing to do with the pull request that was named. */
  local?: LocalStatus;
  pull?: PullStatus & { hasNewFeedback?: boolean; betterBase?: string };
  /** The forge has been asked, so a missing pull request is really missing. */
  isForgeAsked: boolean;
}

/** The one command that moves the work on: first what is only local, then what the pull request waits for. */
export function nextCommand(ctx: Context, { local, pull, isForgeAsked }: Situation): string {
  const isOpen = pull?.state === "open";
  if (local) {
    const { ahead, target, unreviewedFiles } = local.fields;
    if (local.isMidOperation) return "git status";
    if (local.isOvertaken && pull?.state !== "merged") return ctx.spell("sync");
    if (local.hasChange) return ctx.spell(local.hasRemote || local.fields.branch === null ? "ship" : "commit");
    if (pull?.state === "merged")
      return ahead === 0 && target ? shellWords(["git", "switch", target]) : ctx.spell("sync");
    if (local.needsPush && local.hasRemote) return ctx.spell(isOpen ? "push" : "ship");
    if (!isOpen && local.hasWork && isForgeAsked && !local.isTrunk) return ctx.spell("ship");
    if (!isOpen) return ctx.spell(unreviewedFiles.length > 0 ? "review" : "sync");
  }
  if (!pull || !isOpen) return ctx.spell("status");
  const url = local ? [] : [pull.url];
  if (pull.betterBase) return ctx.spell("pull-request", "update", ...url, "--target-branch", pull.betterBase);
  if (pull.hasNewFeedback || pull.checks === "failing") return ctx.spell("pull-request", "address", ...url);
  const isStale = pull.hasConflicts || pull.blockers.some((blocker) => /behind|rebase/.test(blocker));
  if (local && isStale) return ctx.spell("sync");
  if (pull.checks === "pending") return ctx.spell("status", ...url, "--wait");
  if (pull.draft) return ctx.spell("pull-request", "update", ...url, "--ready");
  const isUpToOthers = isStale || pull.queued || pull.blockers.length + pull.changesRequestedBy.length > 0;
  return isUpToOthers ? ctx.spell("status", ...url) : ctx.spell("pull-request", "merge", ...url);
}
