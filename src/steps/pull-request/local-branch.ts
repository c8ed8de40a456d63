import type { Destination } from "../../git/push.ts";
import { findReplacedTips, loadReplacements } from "../../git/replacements.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit, listCommits } from "../../git/revisions.ts";

// How the checkout stands to what a remote or a forge has. Nothing here uses the network.

/** Where the destination was at the last fetch or push. */
export function findPushedTip(repo: Repository, { remote, branch }: Destination): Promise<string | undefined> {
  return findCommit(repo, `refs/remotes/${remote}/${branch}`);
}

/** The commits of `tips` that `head` lacks, less those that our own rewrite, amend or sync has replaced. */
export async function listMissing(repo: Repository, head: string, tips: string[]): Promise<string[]> {
  const missing = tips.length > 0 ? await listCommits(repo, tips, [head]) : [];
  if (missing.length === 0) return missing;
  const replaced = await findReplacedTips(repo, head, loadReplacements(repo));
  return replaced.length > 0 ? listCommits(repo, tips, [head, ...replaced]) : missing;
}

/** Whether `tip` still has commits that our own rewrite took off the branch. That can leave no commit to push. */
export async function holdsReplaced(repo: Repository, tip: string): Promise<boolean> {
  if (!repo.head || !(await findCommit(repo, tip))) return false;
  const lacking = await listCommits(repo, [tip], [repo.head]);
  return lacking.length > 0 && (await listMissing(repo, repo.head, [tip])).length < lacking.length;
}
