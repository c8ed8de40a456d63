import { Failure } from "../domain/failure.ts";
import { shorten } from "../domain/text.ts";
import { importCommits } from "./fast-import.ts";
import { LOG, type LoggedCommit } from "./log.ts";
import type { Repository } from "./repository.ts";
import { type Git, gitFailure, isWriteDenied, runGit, superviseGit, withEnv } from "./run.ts";

export interface NewCommit {
  tree: string;
  /** Stored exactly, so it ends with its own line break. */
  message: string;
  /** As a commit holds it: `Name <email> seconds zone`. By default the user, now. */
  author?: string;
  /** For a merge, the parents after the first. */
  otherParents?: string[];
}

/** A commit with all that a copy of it keeps. */
export interface StoredCommit extends NewCommit, LoggedCommit {
  author: string;
}

const IDENTITY = /^(.*?) ?<(.*)> (.*)$/;

/** Oldest first. `revisions` are arguments of `git log`, never a user's text. */
export async function readStoredCommits(git: Git, revisions: string[]): Promise<StoredCommit[]> {
  const format = ["-z", "--date=raw", "--format=%H %T %P%n%an <%ae> %ad%n%B"];
  const records = await runGit(git, [...LOG, ...format, "--topo-order", "--reverse", ...revisions, "--"]);
  return (records.match(/[^\0]+/g) ?? []).map((record) => {
    const [ids = "", author = ""] = record.split("\n", 2);
    const [sha = "", tree = "", ...parents] = ids.trim().split(" ");
    return { sha, tree, parents, author, message: record.slice(ids.length + author.length + 2) };
  });
}

/** Writes a line of commits on `parent`, signed if the user's config says so. It runs no hook and moves no ref. */
export async function writeCommits(repo: Repository, parent: string | null, commits: NewCommit[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const ask = async (...args: string[]): Promise<string> => (await runGit(repo, args)).trim();
  const [signs, committer, user] = await Promise.all([
    ask("config", "--type=bool", "--default=false", "commit.gpgSign"),
    ask("var", "GIT_COMMITTER_IDENT"),
    commits.some(({ author }) => !author) ? ask("var", "GIT_AUTHOR_IDENT") : "",
  ]);
  const first = parent ? [parent] : [];
  if (signs === "true") {
    const shas: string[] = [];
    for (const commit of commits) shas.push(await writeSigned(repo, shas.length > 0 ? shas.slice(-1) : first, commit));
    return shas;
  }
  const imported = await importCommits(
    repo,
    commits.map(({ tree, message, author = user, otherParents = [] }, place) => ({
      parents: [...(place > 0 ? [place - 1] : first), ...otherParents],
      tree,
      details: { author, committer, message },
    })),
  );
  return imported.map(({ sha }) => sha);
}

async function writeSigned(git: Git, parents: string[], commit: NewCommit): Promise<string> {
  const [, name, email, date] = IDENTITY.exec(commit.author ?? "") ?? [];
  const author = date ? { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` } : {};
  const parentArgs = [...parents, ...(commit.otherParents ?? [])].flatMap((sha) => ["-p", sha]);
  const { code, stdout, stderr } = await superviseGit(
    withEnv(git, author),
    ["-c", "i18n.commitEncoding=UTF-8", "commit-tree", "-S", ...parentArgs, commit.tree],
    { input: commit.message },
  );
  if (code === 0) return stdout.toString().trim();
  git.signal?.throwIfAborted();
  if (/object/.test(stderr) && isWriteDenied(stderr)) throw gitFailure(["commit-tree"], stderr);
  throw new Failure(
    "COMMIT_REJECTED",
    `The commit could not be signed:\n${shorten(stderr.trim(), 2000)}`,
    "Nothing has changed. Have the user unlock the signing key, then run this again. Answers are kept.",
  );
}
