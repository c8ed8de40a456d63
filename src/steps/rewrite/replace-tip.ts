import { once } from "../../domain/text.ts";
import { readEntries } from "../../git/diff.ts";
import { announceRewrite, type Hooks, loadHooks } from "../../git/hooks.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { announceEffect, type Rewritten, rewrittenSlot } from "../journal/rewrite.ts";
import { moveBranch, recallMove } from "../move/move-branch.ts";
import { indexAfter, type NewContent } from "./follow-index.ts";

type RewriteKind = "rewrite" | "amend";

/** Moves the branch to commits that are already written. This is the one step that the user can see happen. */
export async function replaceTip(
  ctx: Context,
  repo: Repository,
  kind: RewriteKind,
  rewritten: Rewritten,
  content: NewContent,
): Promise<void> {
  const { from, to } = rewritten;
  const index = await indexAfter(repo, await readEntries(repo, { from, to }), content);
  ctx.session.record(rewrittenSlot(repo), rewritten);
  await moveBranch(ctx, repo, { kind, from, to, index });
}

/** Calls `rewrite` unless an earlier run of this session has moved the branch, then tells the user's tools, once. */
export async function rewriteOnce(
  ctx: Context,
  repo: Repository,
  kind: RewriteKind,
  rewrite: (hooks: () => Promise<Hooks>) => Promise<Rewritten>,
): Promise<Rewritten> {
  const hooks = once(() => loadHooks(repo));
  const rewritten =
    ((await recallMove(ctx, repo)) && ctx.session.recall(rewrittenSlot(repo))) ?? (await rewrite(hooks));
  if (rewritten.successors.length === 0) return rewritten;
  const { refusal } = await ctx.session.effect(announceEffect(repo), {
    act: async () => ({
      refusal: await announceRewrite(repo, await hooks(), kind === "amend" ? kind : "rebase", rewritten.successors),
    }),
  });
  // The branch has moved by now, so this is only a warning.
  if (refusal !== undefined) ctx.warn(`The post-rewrite hook failed: ${refusal}`);
  return rewritten;
}
