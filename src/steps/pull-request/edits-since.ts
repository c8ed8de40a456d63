import { type Entry, formatEntries, parseEntries, statesAfter, statesOf } from "../../domain/diff/entries.ts";
import { Failure } from "../../domain/failure.ts";
import { listGitPaths } from "../../domain/text.ts";
import { readEntries } from "../../git/diff.ts";
import { indexOf, writeTree } from "../../git/index-file.ts";
import { mergeTrees } from "../../git/merge-tree.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";

/** The entries of the uncommitted change `raw` that are not as `earlierRaw` had them. */
export function editedSince(earlierRaw: string, raw: string): Entry[] {
  const earlier = statesOf(parseEntries(earlierRaw), "after");
  return parseEntries(raw).filter(({ gitPath, after }) => earlier.get(gitPath) !== after);
}

/**
 * Narrows the uncommitted change `raw` to what was edited after `earlierRaw`, so that work which the user had lying
 * about is not published. In a file that holds both, git's merge tells them apart; where it cannot, the file stays out.
 */
export async function editsSince(ctx: Context, repo: Repository, earlierRaw: string, raw: string): Promise<string> {
  const earlier = statesAfter(earlierRaw);
  const edited = editedSince(earlierRaw, raw);
  const isMixed = ({ gitPath, before }: Entry): boolean => (earlier.get(gitPath) ?? before) !== before;
  const mixed = edited.filter(isMixed);
  if (mixed.length === 0) return formatEntries(edited);

  const separated = new Map<string, string>();
  const head = repo.head as string;
  try {
    const then = new Map(mixed.map(({ gitPath }) => [gitPath, earlier.get(gitPath) as string]));
    const [base, theirs] = await Promise.all(
      [then, statesOf(mixed, "after")].map(async (states) => writeTree(await indexOf(repo, head, states))),
    );
    const { tree, conflicts } = await mergeTrees(repo, { base: base as string, ours: head, theirs: theirs as string });
    const conflicted = new Set(conflicts.flatMap(({ gitPaths }) => gitPaths));
    for (const { gitPath, after } of await readEntries(repo, { from: head, to: tree }))
      if (!conflicted.has(gitPath)) separated.set(gitPath, after);
  } catch (error) {
    // The earlier content is gone if `.git` was read-only then, and an old git cannot merge aside.
    if (!(error instanceof Failure)) throw error;
    ctx.debug(`The new edits cannot be told from the earlier ones: ${error.message}`);
  }
  const left = mixed.flatMap(({ gitPath }) => (separated.has(gitPath) ? [] : gitPath));
  if (left.length > 0)
    ctx.warn(`Not committed, since the new edits touch work that was uncommitted before: ${listGitPaths(left)}.`);
  return formatEntries(
    edited.flatMap((entry) => {
      const after = isMixed(entry) ? separated.get(entry.gitPath) : entry.after;
      return after ? { ...entry, after } : [];
    }),
  );
}
