import type { Period } from "../../domain/report/period.ts";
import { scanText } from "../../domain/secrets/gate.ts";
import { ForgeError } from "../../forge/error.ts";
import type { Account, Activity, Commit, Forge } from "../../forge/types.ts";
import type { Context } from "../context.ts";
import { type ListedForge, mapOrWarn } from "./listing-scope.ts";

export interface CommitRecord {
  projectPath: string;
  sha: string;
  message: string;
  authoredAt: string;
  branches: string[];
  url: string;
  isMergeCommit: boolean;
}

export interface CommitScan {
  login: string;
  records: CommitRecord[];
  repositoryCount: number;
  scannedRepositoryCount: number;
  complete: boolean;
}

interface Search {
  forge: Forge;
  account: Account;
  period: Period;
  activity: Activity[];
}

/** In a repository with more live branches than this, only the default one and those I pushed to are read. */
const MOST_BRANCHES = 30;

/** A rate limit ends the scan early, with what was found until then. */
export async function scanCommits(ctx: Context, { forge, projects }: ListedForge, period: Period): Promise<CommitScan> {
  let complete = true;
  const noteGap = (error: ForgeError): undefined => {
    complete = false;
    ctx.warn(`The list is incomplete. ${error.message} ${error.hint}`);
  };
  const endEarly = (error: unknown): undefined => {
    if (!(error instanceof ForgeError && error.kind === "rate-limit")) throw error;
    return noteGap(error);
  };
  const account = await forge.account();
  const activity = (await forge.myActivity(new Date(period.since), noteGap).catch(endEarly)) ?? [];
  const paths = projects ?? [...new Set(activity.map(({ project }) => project))];
  const lists = await mapOrWarn(ctx, paths, String, (path) =>
    scanProject(ctx, { forge, account, period, activity }, path).catch(endEarly),
  );
  const read = lists.filter((list) => list !== undefined);
  const counts = { repositoryCount: paths.length, scannedRepositoryCount: read.length };
  return { login: account.login, records: read.flat(), ...counts, complete };
}

async function scanProject(ctx: Context, search: Search, path: string): Promise<CommitRecord[]> {
  const { forge, account, period } = search;
  const { authorAliases, includeMergeCommits } = ctx.config.myCommit;
  const names = new Set([account.login, ...account.emails, ...authorAliases].map((name) => name.toLowerCase()));
  const isWanted = ({ author, authoredAt, isMerge }: Commit): boolean =>
    Object.values(author).some((name) => name && names.has(name.toLowerCase())) &&
    Date.parse(authoredAt) >= period.since &&
    Date.parse(authoredAt) < period.until &&
    (includeMergeCommits || !isMerge);

  const { project, branches } = await branchesToRead(search, path);
  // The forges filter by the committer's date, which a rebase moves forward. So only the start is sent.
  const query = { project, since: new Date(period.since), login: authorAliases.length > 0 ? undefined : account.login };
  const lists = await Promise.all(branches.map((branch) => forge.commits({ ...query, branch })));
  const bySha = new Map<string, CommitRecord>();
  for (const [index, commits] of lists.entries()) {
    for (const { sha, url, message, authoredAt, isMerge } of commits.filter(isWanted)) {
      bySha.set(sha, {
        projectPath: project,
        sha,
        message: (await scanText(message, "", ctx.secrets.known)).masked,
        authoredAt: new Date(authoredAt).toISOString(),
        branches: [...(bySha.get(sha)?.branches ?? []), branches[index] as string],
        url,
        isMergeCommit: isMerge,
      });
    }
  }
  ctx.progress(`Read ${project}`);
  return [...bySha.values()];
}

async function branchesToRead(
  { forge, period, activity }: Search,
  path: string,
): Promise<{ project: string; branches: string[] }> {
  const [{ path: project, defaultBranch }, all] = await Promise.all([forge.project(path), forge.branches(path)]);
  const live = all
    .filter(({ committedAt }) => !committedAt || Date.parse(committedAt) >= period.since)
    .map(({ name }) => name);
  const pushed = activity.filter((entry) => entry.project === project).map(({ branch }) => branch);
  const isMine = (name: string): boolean => name === defaultBranch || pushed.includes(name);
  return { project, branches: live.length > MOST_BRANCHES ? live.filter(isMine) : live };
}
