import { join } from "node:path";
import { ifPossible } from "../domain/failure.ts";
import { readNote, writeNote } from "../system/files.ts";
import { LOG } from "./log.ts";
import type { Repository } from "./repository.ts";
import { listCommits } from "./revisions.ts";
import { type Git, runGit, tryGit } from "./run.ts";

/** The history that ends at `to` took the place of the one that ends at `from`. */
export interface Replacement {
  from: string;
  to: string;
  /** Plain git had a part in it, or it has been pushed already, so it allows no push without `--force-with-lease`. */
  needsForce?: boolean;
}

const FORMAT = 1;
const KEPT_REPLACEMENTS = 500;
const SEARCHED_REFLOG_ENTRIES = 1000;
const COMMIT_ID = /^[0-9a-f]{40,64}$/;

/** Branches are shared by all work trees, so the store is too. */
const storePath = ({ commonDir }: Repository): string => join(commonDir, "smart-commit-replaced.json");

/** Oldest first. A store that cannot be read counts as empty, which can only make a push more careful. */
export function loadReplacements(repo: Repository): Replacement[] {
  const stored = readNote<{ replacements: Replacement[] }>(storePath(repo), FORMAT);
  return (
    ifPossible(() => stored?.replacements.filter(({ from, to }) => COMMIT_ID.test(from) && COMMIT_ID.test(to))) ?? []
  );
}

/** Safe to repeat. */
export function updateReplacements(repo: Repository, change: "add" | "remove", changed: Replacement[]): void {
  if (changed.length === 0) return;
  const others = loadReplacements(repo).filter(
    (old) => !changed.some(({ from, to }) => old.from === from && old.to === to),
  );
  const replacements = [...others, ...(change === "add" ? changed : [])].slice(-KEPT_REPLACEMENTS);
  // The branch has moved by now. Without the record, a push only asks for --force-with-lease.
  ifPossible(() => writeNote(storePath(repo), FORMAT, { replacements }));
}

/** Once `tip` is pushed, a commit that it replaced is on the remote again only because someone put it back. */
export async function spendReplacements(repo: Repository, tip: string): Promise<void> {
  const own = loadReplacements(repo).filter(({ needsForce }) => !needsForce);
  const replaced = await findReplacedTips(repo, tip, own);
  const spent = own.filter(({ from }) => replaced.includes(from));
  updateReplacements(
    repo,
    "add",
    spent.map((replacement) => ({ ...replacement, needsForce: true })),
  );
}

/** The old tips that the history of `tip` has replaced, directly or through a chain of replacements. */
export async function findReplacedTips(git: Git, tip: string, replacements: Replacement[]): Promise<string[]> {
  const tips = new Set([tip]);
  let open = await withKnownCommits(git, replacements);
  while (open.length > 0) {
    const outside = new Set(
      await listCommits(
        git,
        open.map(({ to }) => to),
        [...tips],
      ),
    );
    // Newest first, so that a chain of amends is followed in one round.
    const left = open.toReversed().filter(({ from, to }) => {
      if (outside.has(to) && !tips.has(to)) return true;
      tips.add(from);
      return false;
    });
    if (left.length === open.length) break;
    open = left.toReversed();
  }
  return [...tips].slice(1);
}

// git prunes replaced commits after a month or so.
async function withKnownCommits(git: Git, replacements: Replacement[]): Promise<Replacement[]> {
  if (replacements.length === 0) return [];
  const input = replacements.map(({ from, to }) => `${from}\n${to}\n`).join("");
  const known = new Set(
    (await runGit(git, ["rev-list", "--no-walk", "--ignore-missing", "--stdin"], { input })).split("\n"),
  );
  return replacements.filter(({ from, to }) => known.has(from) && known.has(to));
}

interface BranchPast {
  /** Every commit that the branch has pointed at. */
  tips: string[];
  /** Its amends and rebases by plain git, oldest first. */
  replacements: Replacement[];
}

export async function readBranchPast(git: Git, branch: string): Promise<BranchPast> {
  const args = [...LOG, "-g", `-n${SEARCHED_REFLOG_ENTRIES}`, "--format=%H %gs", `refs/heads/${branch}`, "--"];
  const entries = [...(await tryGit(git, args)).stdout.toString().matchAll(/^(\w+) (.*)$/gm)].reverse();
  const tips = entries.map(([, sha]) => sha as string);
  const replacements = entries.flatMap(([, to = "", action = ""], place) => {
    const from = tips[place - 1];
    return from && /^(?:commit \(amend\)|(?:rebase|pull)[^:]*\(finish\)):/.test(action)
      ? { from, to, needsForce: true }
      : [];
  });
  return { tips, replacements };
}
