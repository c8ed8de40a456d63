import { type Git, runGit, tryGit } from "./run.ts";

// Small questions about commits.

/** The commit's id, if this clone has it. `name` may be a user's text. */
export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(git, ["rev-parse", "--verify", "-q", "--end-of-options", `${name}^{commit}`]);
  return code === 0 ? stdout.toString().trim() : undefined;
}

export async function treeOf(git: Git, commit: string): Promise<string> {
  return (await runGit(git, ["rev-parse", "--verify", `${commit}^{tree}`])).trim();
}

/** The commits that `tips` reach and `excluded` do not, newest first. Commits that are gone are ignored. */
export async function listCommits(git: Git, tips: string[], excluded: string[]): Promise<string[]> {
  const input = [...tips, ...excluded.map((sha) => `^${sha}`), ""].join("\n");
  return (await runGit(git, ["rev-list", "--ignore-missing", "--stdin"], { input })).match(/\w+/g) ?? [];
}

/** Where `head` left the first of `refs` that exists and shares history with it. */
export async function firstMergeBase(git: Git, head: string, refs: string[]): Promise<string | undefined> {
  for (const ref of new Set(refs)) {
    const { code, stdout } = await tryGit(git, ["merge-base", head, ref]);
    if (code === 0) return stdout.toString().trim();
  }
  return undefined;
}

export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  return (await tryGit(git, ["merge-base", "--is-ancestor", ancestor, descendant])).code === 0;
}
