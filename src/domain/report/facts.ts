import { startOfDay } from "date-fns/startOfDay";
import { findTicket } from "../message/ticket.ts";
import { SEVERITIES } from "../review/names.ts";
import type { Facts } from "./facts-schema.ts";
import { type Selection, select, toChange, toHighlight } from "./highlights.ts";
import type { PassRecord } from "./pass-record.ts";
import { isInPeriod, localDay, type Period } from "./period.ts";
import type { RepositorySources, WorkItem } from "./work.ts";

/** Up to this many commits are all listed. Of more, each type shows a selection. */
const MOST_LISTED_WHOLE = 50;
const SELECTED_PER_TYPE = 10;
const MOST_LINKS = 20;
const MOST_FINDINGS = 5;

export function selectWork(work: WorkItem[]): Selection<WorkItem>[] {
  return select(work, work.length <= MOST_LISTED_WHOLE ? MOST_LISTED_WHOLE : SELECTED_PER_TYPE);
}

/** `work` is newest first. */
export function factsOf(repositories: RepositorySources[], work: WorkItem[], period: Period): Facts {
  const records = repositories
    .flatMap((sources) => sources.records)
    .filter(({ reviewedAt }) => isInPeriod(period, Date.parse(reviewedAt)));
  const [days, tickets, pullRequests] = [daysOf(work), ticketsOf(work), pullRequestsOf(work)];
  return {
    period: { type: period.type, startDate: period.startDate, endDate: period.endDate },
    totals: {
      reviewPassed: records.length,
      commitCompleted: records.filter(({ eventType }) => eventType === "commit_completed").length,
      commitPushCompleted: records.filter(({ eventType }) => eventType === "commit_push_completed").length,
      commits: work.length,
      activeDays: days.length,
      tickets: tickets.length,
      pullRequests: pullRequests.length,
    },
    repositories: repositories.map(({ name, path }) => ({
      name,
      path,
      commits: work.filter(({ repositoryPath }) => repositoryPath === path).length,
    })),
    highlights: selectWork(work).map(toHighlight),
    tickets: tickets.slice(0, MOST_LINKS),
    pullRequests: pullRequests
      .slice(0, MOST_LINKS)
      .map((item) => ({ url: item.pullRequestUrl as string, title: toChange(item).summary })),
    reviews: reviewsOf(records),
    days,
  };
}

function daysOf(work: WorkItem[]): Facts["days"] {
  const days: Facts["days"] = [];
  let day = { date: "", commits: 0 };
  let dayStart = Number.POSITIVE_INFINITY;
  work.forEach((item) => {
    if (item.authoredAt < dayStart) {
      dayStart = startOfDay(item.authoredAt).getTime();
      day = { date: localDay(dayStart), commits: 0 };
      days.push(day);
    }
    day.commits++;
  });
  return days.reverse();
}

function ticketsOf(work: WorkItem[]): Facts["tickets"] {
  const tickets = new Map<string, Facts["tickets"][number]>();
  for (const { ticket, record } of work.filter((item) => item.ticket ?? item.record)) {
    const id = ticket ?? (record?.branch && findTicket(record.branch));
    if (id) tickets.set(id, { id, commits: (tickets.get(id)?.commits ?? 0) + 1 });
  }
  return [...tickets.values()].sort((a, b) => b.commits - a.commits);
}

/** The first commit of each pull request. */
function pullRequestsOf(work: WorkItem[]): WorkItem[] {
  const linked = work.filter(({ pullRequestUrl }) => pullRequestUrl);
  return [...new Map(linked.map((item) => [item.pullRequestUrl, item])).values()];
}

function reviewsOf(records: PassRecord[]): Facts["reviews"] {
  if (records.length === 0) return null;
  const scores = records.map(({ score }) => score);
  const newestFirst = records.toReversed().flatMap(({ findings }) => findings);
  const bySeverity = Map.groupBy(newestFirst, ({ severity }) => severity);
  return {
    averageScore: Math.round((10 * scores.reduce((sum, score) => sum + score)) / scores.length) / 10,
    lowestScore: scores.reduce((lowest, score) => Math.min(lowest, score)),
    findingCounts: Object.fromEntries(SEVERITIES.map((severity) => [severity, bySeverity.get(severity)?.length ?? 0])),
    findings: SEVERITIES.flatMap((severity) => bySeverity.get(severity) ?? []).slice(0, MOST_FINDINGS),
  };
}
