import { parseEntries } from "../../domain/diff/entries.ts";
import { readRawDiff } from "../../git/diff.ts";
import { announceRewrite, type Hooks } from "../../git/hooks.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { announceEffect, type Rewritten, rewrittenSlot } from "../journal/rewrite.ts";
import { moveBranch, recallMove } from "../move/move-branch.ts";
import { indexAfter, type NewContent } from "./follow-index.ts";

export type RewriteKind = "rewrite" | "amend";

/** The rewrite that an earlier run of this session made, if the branch has moved. */
export async function recallRewrite(ctx: Context, repo: Repository): Promise<Rewritten | undefined> {
  return (await recallMove(ctx, repo)) && ctx.session.recall(rewrittenSlot(repo));
}

/** Moves the branch to commits that are already written. This is the one step that the user can see happen. */
export async function replaceTip(
  ctx: Context,
  repo: Repository,
  kind: RewriteKind,
  rewritten: Rewritten,
  content: NewContent,
): Promise<void> {
  const { from, to } = rewritten;
  const index = await indexAfter(repo, parseEntries(await readRawDiff(repo, { from, to })), content);
  ctx.session.record(rewrittenSlot(repo), rewritten);
  await moveBranch(ctx, repo, { kind, from, to, index });
}

/** Tells the user's tools which commits were replaced. The branch has moved by now, so a failure is only a warning. */
export async function announce(
  ctx: Context,
  repo: Repository,
  kind: RewriteKind,
  { successors }: Rewritten,
  hooks: () => Promise<Hooks>,
): Promise<void> {
  if (successors.length === 0) return;
  const { refusal } = await ctx.session.effect(announceEffect(repo), {
    act: async () => ({
      refusal: await announceRewrite(repo, await hooks(), kind === "amend" ? kind : "rebase", successors),
    }),
  });
  if (refusal !== undefined) ctx.warn(`The post-rewrite hook failed: ${refusal}`);
}
