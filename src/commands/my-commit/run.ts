import type { Config } from "../../config/settings.ts";
import { configError, messageOf } from "../../domain/failure.ts";
import type { PeriodType } from "../../domain/report/names.ts";
import { localDay, type Period, resolvePeriod } from "../../domain/report/period.ts";
import { firstLine, joinLines, oneLine, plural } from "../../domain/text.ts";
import type { Command, FlagsOf } from "../../engine/command.ts";
import type { Context } from "../../steps/context.ts";
import {
  findListedForges,
  hasUnreachableFolder,
  listedHost,
  mapOrWarn,
} from "../../steps/pull-request/listing-scope.ts";
import { type CommitRecord, scanCommits } from "../../steps/pull-request/my-commits.ts";
import type { listMyCommits } from "./definition.ts";
import type { CommitListFields } from "./schema.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const PERIODS: Record<Config["myCommit"]["range"], PeriodType> = {
  today: "daily",
  yesterday: "yesterday",
  thisWeek: "weekly",
  lastWeek: "last-week",
  thisMonth: "monthly",
  lastMonth: "last-month",
  custom: "custom",
};

export const command: Command<typeof listMyCommits, CommitListFields> = {
  blank: () => ({
    scope: null,
    dateRange: null,
    provider: null,
    account: null,
    records: [],
    repositoryCount: 0,
    scannedRepositoryCount: 0,
    complete: false,
    config: null,
  }),
  async run(ctx, flags, report) {
    const { myCommit } = ctx.config;
    const period = periodOf(ctx, flags);
    const dateRange = describePeriod(myCommit.range, period);
    report({ scope: myCommit.scope, dateRange, config: { myCommit } });

    const forges = await findListedForges(ctx, myCommit.scope, {
      concurrency: myCommit.concurrency,
      spacingMs: myCommit.requestDelayMs,
    });
    const scans = await mapOrWarn(ctx, forges, listedHost, async (listed) => ({
      provider: { kind: listed.site.provider, host: listed.site.host },
      ...(await scanCommits(ctx, listed, period)),
    }));
    const hasEveryFolder = myCommit.scope === "account" || !(await hasUnreachableFolder(ctx));
    const records = scans.flatMap((scan) => scan.records);
    records.sort((a, b) => b.authoredAt.localeCompare(a.authoredAt) || a.projectPath.localeCompare(b.projectPath));
    report({
      records,
      ...(scans[0] && { provider: scans[0].provider, account: { login: scans[0].login } }),
      repositoryCount: scans.reduce((sum, scan) => sum + scan.repositoryCount, 0),
      scannedRepositoryCount: scans.reduce((sum, scan) => sum + scan.scannedRepositoryCount, 0),
      complete: hasEveryFolder && scans.length === forges.length && scans.every((scan) => scan.complete),
    });
    return { status: "ok", summary: `${plural(records.length, "commit")}, ${dateRange.label}.` };
  },
  text({ error, summary, records, config }) {
    const show = config?.myCommit.outputFormat === "compact" ? heading : inFull;
    return joinLines(!error && summary, ...records.map(show));
  },
};

function periodOf({ config }: Context, flags: FlagsOf<typeof listMyCommits>): Period {
  const { range } = config.myCommit;
  const { "start-date": startDate, "end-date": endDate } = flags;
  try {
    return resolvePeriod(
      { type: PERIODS[range], startDate, endDate, weekStartsOn: config.reporting.weekStartsOn },
      new Date(),
    );
  } catch (error) {
    // The period's own words name the report command's flag.
    throw configError(
      messageOf(error).replace(/--period [\w-]+/, `the range ${range}`),
      "Name the first and last day, as in --my-commit-range custom --start-date 2026-04-01 --end-date 2026-04-09.",
    );
  }
}

function describePeriod(
  preset: string,
  { startDate, endDate, since, until }: Period,
): NonNullable<CommitListFields["dateRange"]> {
  return {
    preset,
    label: startDate === endDate ? startDate : `${startDate} to ${endDate}`,
    since: new Date(since).toISOString(),
    until: new Date(until - 1).toISOString(),
    // Rounded, since a change of the clocks makes one day longer or shorter.
    dayCount: Math.round((until - since) / DAY_MS),
  };
}

function heading({ authoredAt, projectPath, sha, message }: CommitRecord): string {
  return `${localDay(Date.parse(authoredAt))} ${projectPath} ${sha.slice(0, 7)} ${oneLine(firstLine(message))}`;
}

function inFull(record: CommitRecord): string {
  const lines = [...record.message.split("\n").slice(1), `on ${record.branches.join(", ")}`, record.url];
  return joinLines(`\n${heading(record)}`, ...lines.map((line) => line && `  ${oneLine(line)}`));
}
