import { gitPathsOf } from "../../domain/diff/entries.ts";
import { maskStrings } from "../../domain/report/mask.ts";
import { readRawDiff } from "../../git/diff.ts";
import { LOG } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { findUnreviewed } from "./unreviewed.ts";

export interface NamedCommit {
  sha: string;
  subject: string;
}

/** The commits after `base` that touch a file whose net change has no receipt, oldest first. */
export async function listUnreviewedCommits(
  ctx: Context,
  repo: Repository,
  base: string,
  tip: string,
  revisions: string[] = [tip, "--not", base],
): Promise<NamedCommit[]> {
  const { entries } = await findUnreviewed(ctx, repo, await readRawDiff(repo, { from: base, to: tip }));
  if (entries.length === 0) return [];
  const unreviewed = new Set(gitPathsOf(entries));
  const options = ["--reverse", "--root", "-c", "--name-only", "--no-renames", "--no-relative", "--format=%x00%H %s"];
  const records = (await runGit(repo, [...LOG, ...options, ...revisions, "--"])).split("\0");
  const commits = records.flatMap((record) => {
    const [heading = "", ...gitPaths] = record.split("\n");
    const [sha = ""] = heading.split(" ", 1);
    return gitPaths.some((gitPath) => unreviewed.has(gitPath)) ? { sha, subject: heading.slice(sha.length + 1) } : [];
  });
  return maskStrings(commits);
}
