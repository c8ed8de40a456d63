import { type Git, runGit } from "./run.ts";

export interface LoggedCommit {
  sha: string;
  parents: string[];
  message: string;
}

/** `git log`, with the settings that would change its output turned off. */
export const LOG = ["log", "--no-show-signature", "--no-notes", "--no-color", "--no-follow", "--encoding=UTF-8"];

/** Newest first. `revisions` are arguments of `git log`, never a user's text. */
export async function readCommits(git: Git, revisions: string[]): Promise<LoggedCommit[]> {
  const records = await runGit(git, [...LOG, "-z", "--format=%H %P%n%B", ...revisions, "--"]);
  return records.split("\0").filter(Boolean).map(parseLogRecord);
}

export function parseLogRecord(record: string): LoggedCommit {
  const lineEnd = record.indexOf("\n");
  const [sha = "", ...parents] = record.slice(0, lineEnd).trim().split(" ");
  return { sha, parents, message: record.slice(lineEnd + 1).trimEnd() };
}
