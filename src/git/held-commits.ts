import { type Entry, parseEntries } from "../domain/diff/entries.ts";
import { firstLine } from "../domain/text.ts";
import { DIFF_EACH, RAW } from "./commit-diffs.ts";
import { mergeCommits, standInCommit } from "./merge-tree.ts";
import { listCommits, treeOf } from "./revisions.ts";
import { type Git, runGit } from "./run.ts";
import type { StoredCommit } from "./write-commits.ts";

type Changes = Map<string, Entry>;

/** Each costs a merge. A squash that is missed comes up as a conflict, so nothing is lost. */
const MOST_SQUASHES_TRIED = 10;

/** What a commit keeps through a rebase, and through an amend of its content. */
export const identityOf = ({ author, message }: StoredCommit): string => `${author} ${firstLine(message)}`;

/** Which of `commits`, a line of history from its oldest, `holder` has already: as a copy, or squashed. */
export async function findHeldCommits(git: Git, commits: StoredCommit[], holder: string): Promise<Set<string>> {
  const tip = commits.at(-1)?.sha;
  const gained = tip ? await listCommits(git, [holder], [tip]) : [];
  if (gained.length === 0) return new Set();
  const shas = commits.map(({ sha }) => sha);
  const [marked, own, theirs] = await Promise.all([
    runGit(git, ["rev-list", "--cherry-mark", "--right-only", "--no-merges", `${holder}...${tip}`, "--"]),
    readChanges(git, shas),
    readChanges(git, gained),
  ]);
  // As in git rebase, a commit that was empty from the start is kept.
  const copied = (marked.match(/(?<=^=)\w+/gm) ?? []).filter((sha) => own.has(sha));
  for (const { count, squashes } of possibleSquashes(shas, own, theirs).reverse()) {
    if (await holdsAllUpTo(git, holder, shas[count - 1] as string, squashes))
      return new Set([...copied, ...shas.slice(0, count)]);
  }
  return new Set(copied);
}

/** By commit. Merges and empty commits are left out. */
async function readChanges(git: Git, shas: string[]): Promise<Map<string, Changes>> {
  const listing = await runGit(git, [...DIFF_EACH, ...RAW], { input: `${shas.join("\n")}\n` });
  const blocks = listing.split(/^(?=\w)/m).filter(Boolean);
  return new Map(
    blocks.map((block) => [firstLine(block), new Map(parseEntries(block).map((entry) => [entry.gitPath, entry]))]),
  );
}

/** Each run of first commits whose files the holder has all changed too, with the commits that could be its squash. */
function possibleSquashes(
  shas: string[],
  own: Map<string, Changes>,
  theirs: Map<string, Changes>,
): { count: number; squashes: string[] }[] {
  const touched = new Set([...theirs.values()].flatMap((changes) => [...changes.keys()]));
  const net: Changes = new Map();
  return shas.flatMap((sha, place) => {
    for (const { gitPath, before, after } of own.get(sha)?.values() ?? []) {
      const first = net.get(gitPath)?.before ?? before;
      if (first === after) net.delete(gitPath);
      else net.set(gitPath, { gitPath, before: first, after });
    }
    const entries = [...net.values()];
    if (!own.has(sha) || entries.length === 0 || !entries.every(({ gitPath }) => touched.has(gitPath))) return [];
    const distance = (changes: Changes): number =>
      changes.size - entries.filter(({ gitPath, after }) => changes.get(gitPath)?.after === after).length;
    const squashes = [...theirs]
      .filter(([, changes]) => entries.every(({ gitPath }) => changes.has(gitPath)))
      .sort(([, a], [, b]) => distance(a) - distance(b));
    return { count: place + 1, squashes: squashes.slice(0, MOST_SQUASHES_TRIED).map(([squash]) => squash) };
  });
}

async function holdsAllUpTo(git: Git, holder: string, last: string, squashes: string[]): Promise<boolean> {
  const outcome = await tryMerge(git, holder, last);
  if (outcome !== "conflicts") return outcome === "no-change";
  // The holder may have gone on to change the same lines, so the commit that brought them in is asked.
  for (const squash of squashes) if ((await tryMerge(git, squash, last)) === "no-change") return true;
  return false;
}

async function tryMerge(git: Git, into: string, commit: string): Promise<"no-change" | "changes" | "conflicts"> {
  const [{ tree, conflicts }, own] = await Promise.all([mergeCommits(git, into, commit), treeOf(git, into)]);
  return conflicts.length > 0 ? "conflicts" : tree === own ? "no-change" : "changes";
}

/** Whether `holder` has the change of this one commit. A merge's change is what it holds that git would not merge. */
export async function holdsChangeOf(git: Git, holder: string, { sha, tree, parents }: StoredCommit): Promise<boolean> {
  const [first, second, ...more] = parents;
  if (!first || !second) return (await tryMerge(git, await standInCommit(git, holder, parents), sha)) === "no-change";
  return more.length === 0 && (await mergeCommits(git, first, second)).tree === tree;
}
