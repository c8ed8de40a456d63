import { isInPeriod, type Period } from "../../domain/report/period.ts";
import { type ForgeError, RateLimitError } from "../../forge/error.ts";
import type { Account, Activity, Commit, Forge } from "../../forge/types.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { optionalRepository } from "./forge-access.ts";
import { type ListedForge, localProjects, mapOrWarn } from "./listing-scope.ts";

export interface CommitRecord {
  projectPath: string;
  sha: string;
  message: string;
  authoredAt: string;
  branches: string[];
  url: string;
  isMergeCommit: boolean;
}

interface CommitScan {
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
  /** The branches of the repository at hand. */
  ownBranches: string[];
  noteGap(reason: string): void;
}

/** In a repository with more live branches than this, only the default one and my own are read. */
const MOST_BRANCHES = 30;

/** What cannot be read, or is cut off by a rate limit, is a warning and makes the scan incomplete. */
export async function scanCommits(ctx: Context, listed: ListedForge, period: Period): Promise<CommitScan> {
  const { forge, projects } = listed;
  let hasGap = false;
  const noteGap = (reason: string): undefined => {
    hasGap = true;
    ctx.warn(`The list is incomplete. ${reason}`);
  };
  const noteRefusal = ({ message, hint }: ForgeError): undefined => noteGap(`${message} ${hint}`);
  const endEarly = (error: unknown): undefined => {
    if (!(error instanceof RateLimitError)) throw error;
    return noteRefusal(error);
  };
  const account = await forge.account();
  const activity = (await forge.myActivity(new Date(period.since), noteRefusal).catch(endEarly)) ?? [];
  // The feed can lag by hours, so the repository at hand is read whether or not it shows there.
  const wanted = projects ?? [...activity.map(({ project }) => project), ...(await localProjects(ctx, listed))];
  const paths = [...new Map(wanted.map((path) => [path.toLowerCase(), path])).values()];
  const search = { forge, account, period, activity, noteGap, ownBranches: await localBranches(ctx) };
  const lists = await mapOrWarn(ctx, paths, String, (path) => scanProject(ctx, search, path).catch(endEarly));
  const read = lists.filter((list) => list !== undefined);
  // A renamed project can be listed under both of its names.
  const records = [...new Map(read.flat().map((record) => [record.url, record])).values()];
  const counts = { repositoryCount: paths.length, scannedRepositoryCount: read.length };
  return { login: account.login, records, ...counts, complete: !hasGap && read.length === paths.length };
}

async function localBranches(ctx: Context): Promise<string[]> {
  const repo = await optionalRepository(ctx).catch(() => undefined);
  return repo ? (await runGit(repo, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n") : [];
}

async function scanProject(ctx: Context, search: Search, path: string): Promise<CommitRecord[]> {
  const { forge, account, period } = search;
  const { authorAliases, includeMergeCommits } = ctx.config.myCommit;
  const names = new Set([account.login, ...account.emails, ...authorAliases].map((name) => name.toLowerCase()));
  const isWanted = ({ author, authoredAt, isMerge }: Commit): boolean =>
    Object.values(author).some((name) => name && names.has(name.toLowerCase())) &&
    isInPeriod(period, Date.parse(authoredAt)) &&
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
        message: await ctx.mask(message),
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
  { forge, period, activity, ownBranches, noteGap }: Search,
  path: string,
): Promise<{ project: string; branches: string[] }> {
  const [{ path: project, defaultBranch }, all] = await Promise.all([forge.project(path), forge.branches(path)]);
  const live = all
    .filter(({ committedAt }) => !committedAt || Date.parse(committedAt) >= period.since)
    .map(({ name }) => name);
  const pushed = activity.filter((entry) => entry.project === project).map(({ branch }) => branch);
  const isMine = (name: string): boolean => [defaultBranch, ...pushed, ...ownBranches].includes(name);
  const branches = live.length > MOST_BRANCHES ? live.filter(isMine) : live;
  if (branches.length < live.length)
    noteGap(`Of the ${live.length} branches of ${project}, only ${branches.length} were read.`);
  return { project, branches };
}
