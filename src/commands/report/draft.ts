import { basename, isAbsolute } from "node:path";
import { messageOf } from "../../domain/failure.ts";
import { factsOf } from "../../domain/report/facts.ts";
import { maskStrings } from "../../domain/report/mask.ts";
import type { PassRecord } from "../../domain/report/pass-record.ts";
import { localDay, type Period } from "../../domain/report/period.ts";
import { reportMaterial } from "../../domain/report/prompt.ts";
import { renderReport } from "../../domain/report/render.ts";
import { reportLanguage, wordsFor } from "../../domain/report/words.ts";
import { type RepositorySources, type WorkItem, workIn, workItemMaker } from "../../domain/report/work.ts";
import { parseRemote } from "../../forge/access/location.ts";
import { readIdentity, readOwnEmails, streamAuthoredCommits } from "../../git/authored.ts";
import { type RemoteSettings, readRemoteSettings } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { historyPath } from "../../history/locations.ts";
import type { Context } from "../../steps/context.ts";
import type { ReportDraft } from "../../steps/journal/report.ts";

export async function draftReport(ctx: Context, repos: Repository[], period: Period): Promise<ReportDraft> {
  const { ai, maxInputChars, language: languageSetting } = ctx.config.reporting;
  const gathered = await Promise.all(repos.map((repo) => gather(ctx, repo, period)));
  const sources = gathered.map(({ sources }) => sources);
  const work = workIn(sources, period);
  const facts = await maskStrings(factsOf(sources, work, period));

  const language = reportLanguage(languageSetting, ctx.env);
  const markdown = renderReport(facts, localDay(Date.now()), wordsFor(language));
  const material = ai.enabled ? await reportMaterial(markdown, work, maxInputChars) : "";
  return { facts, markdown, language, material, warnings: gathered.flatMap(({ warnings }) => warnings) };
}

interface Gathered {
  sources: RepositorySources;
  warnings: string[];
}

/** My commits and pass records in one repository. */
async function gather(ctx: Context, repo: Repository, period: Period): Promise<Gathered> {
  const [settings, identity] = await Promise.all([readRemoteSettings(repo), readIdentity(repo)]);
  const authors = [...(await readOwnEmails(repo, identity, settings)), ...ctx.config.myCommit.authorAliases];
  const [commits, { records, warnings }] = await Promise.all([readWork(repo, authors, period), readRecords(ctx, repo)]);
  if (authors.length === 0) warnings.push(`No commits were read from ${repo.root}: set git's user.email there.`);
  const pullRequestUrlPrefix = gitHubPullRequestPrefix(settings);
  return { sources: { path: repo.root, name: basename(repo.root), commits, records, pullRequestUrlPrefix }, warnings };
}

async function readWork(repo: Repository, authors: string[], { since }: Period): Promise<WorkItem[]> {
  const toItem = workItemMaker(repo.root);
  const batches: WorkItem[][] = [];
  for await (const batch of streamAuthoredCommits(repo, authors, since)) batches.push(batch.map(toItem));
  return ([] as WorkItem[]).concat(...batches);
}

async function readRecords(ctx: Context, { root }: Repository): Promise<{ records: PassRecord[]; warnings: string[] }> {
  const { outputDirPath, maxEntries } = ctx.config.passHistory;
  const filePath = historyPath(root, outputDirPath);
  // Loaded here, so that the validator loads and runs while git is reading the log.
  const { readPassHistory } = await import("../../history/records.ts");
  try {
    const { records, warnings } = readPassHistory(filePath, maxEntries);
    // A history inside its repository stays valid when the two are moved; one outside may serve many repositories.
    const isShared = isAbsolute(outputDirPath) || outputDirPath.startsWith("..");
    return { records: isShared ? records.filter(({ repositoryPath }) => repositoryPath === root) : records, warnings };
  } catch (error) {
    return { records: [], warnings: [`The report leaves out the pass history ${filePath}: ${messageOf(error)}`] };
  }
}

/** Only there does `(#12)` surely mean a pull request, with an address that needs no look-up. */
function gitHubPullRequestPrefix(settings: RemoteSettings): string | undefined {
  const location = parseRemote(settings.get("remote.upstream.url") ?? settings.get("remote.origin.url") ?? "");
  return location?.hostname === "github.com" ? `https://github.com/${location.path}/pull/` : undefined;
}
