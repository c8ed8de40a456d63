import { findTicket } from "../message/ticket.ts";
import type { Labelled } from "./highlights.ts";
import type { PassRecord } from "./pass-record.ts";
import type { Period } from "./period.ts";
import { labelReader, PULL_REQUEST_SUFFIX, withoutNumber } from "./subject.ts";

export interface AuthoredCommit {
  sha: string;
  subject: string;
  authoredAt: number;
}

export interface RepositorySources {
  path: string;
  name: string;
  /** Mine, from git, newest first. They may reach outside the period. */
  commits: WorkItem[];
  records: PassRecord[];
  /** What a pull request's number is appended to, where the forge is known. */
  pullRequestUrlPrefix?: string;
}

/** One commit, however many copies of it git holds and whether or not the history knows it too. */
export interface WorkItem extends AuthoredCommit, Labelled {
  record: PassRecord | undefined;
  repositoryPath: string;
  /** The one that the subject names. */
  ticket: string | undefined;
}

interface RecordedCommit {
  commit: PassRecord["commits"][number];
  record: PassRecord;
}

// Git keeps whole seconds.
const CLOCK_GRAIN_MS = 1000;

/** Returns the function that reads one repository's commits. Each can be read as soon as git gives it. */
export function workItemMaker(repositoryPath: string): (commit: AuthoredCommit) => WorkItem {
  const labelOf = labelReader();
  return ({ sha, subject, authoredAt }) => ({
    sha,
    subject,
    authoredAt,
    record: undefined,
    label: labelOf(subject),
    ticket: findTicket(subject),
    repository: "",
    repositoryPath,
    pullRequestUrl: null,
  });
}

/** The period's commits, newest first. One that two clones or work trees both hold is listed once. */
export function workIn(repositories: RepositorySources[], period: Period): WorkItem[] {
  const isSeveral = repositories.length > 1;
  const lists = repositories.map((sources) => {
    const items = mergeSources(sources);
    const [from, to] = [period.since, period.until].map((instant) => indexAt(items, instant));
    return items.slice(from, to).map((item) => {
      item.repository = isSeveral ? sources.name : "";
      item.pullRequestUrl = pullRequestUrlOf(item, sources);
      return item;
    });
  });
  if (!isSeveral) return lists[0]?.reverse() ?? [];
  return [...Map.groupBy(lists.flat(), ({ sha }) => sha).values()]
    .map((copies) => copies.find(({ record }) => record) ?? (copies[0] as WorkItem))
    .sort(byDate)
    .reverse();
}

/** Oldest first. */
function mergeSources(sources: RepositorySources): WorkItem[] {
  const unclaimed = new Map<string, RecordedCommit>();
  for (const record of sources.records)
    for (const commit of record.commits) unclaimed.set(commit.sha, { commit, record });
  sources.commits.forEach((item) => {
    item.record = unclaimed.get(item.sha)?.record;
    if (item.record) unclaimed.delete(item.sha);
  });
  const items = withoutCopies(sources.commits);
  const toItem = workItemMaker(sources.path);
  // What was pushed is work done even if its branch is gone. What never left was undone.
  const gone = attachToSuccessors([...unclaimed.values()], items)
    .filter(({ record }) => record.eventType === "commit_push_completed")
    .map(({ commit, record }) => ({ ...toItem({ ...commit, authoredAt: Date.parse(record.updatedAt) }), record }));

  return gone.length > 0 ? items.concat(gone).sort(byDate) : items;
}

function pullRequestUrlOf({ subject, record }: WorkItem, { pullRequestUrlPrefix }: RepositorySources): string | null {
  const number = pullRequestUrlPrefix && PULL_REQUEST_SUFFIX.exec(subject)?.[1];
  return record?.pullRequestUrl ?? (number ? pullRequestUrlPrefix + number : null);
}

/**
 * Merges the copies of a commit into the first. A rebase or cherry-pick keeps the author date and the subject;
 * a forge's squash comes later and adds a number to the subject.
 */
function withoutCopies(newestFirst: WorkItem[]): WorkItem[] {
  const items = newestFirst.toReversed().sort(byDate);
  const numbered = items.filter(({ subject }) => withoutNumber(subject) !== subject);
  const squashed = new Set(numbered.map(({ subject }) => withoutNumber(subject)));
  const latestBySubject = new Map<string, WorkItem>();
  return items.filter((item, index) => {
    const plainSubject = withoutNumber(item.subject);
    // Most commits can have no copy, and a table of all their subjects would be the slowest part of a report.
    const sharesDate =
      items[index - 1]?.authoredAt === item.authoredAt || items[index + 1]?.authoredAt === item.authoredAt;
    if (!sharesDate && !(squashed.size > 0 && squashed.has(plainSubject))) return true;

    const original = latestBySubject.get(plainSubject);
    const isSquash = original?.subject === plainSubject && item.subject !== plainSubject;
    if (!original || !(isSquash || original.authoredAt === item.authoredAt)) {
      latestBySubject.set(plainSubject, item);
      return true;
    }
    if (isSquash) original.subject = item.subject;
    original.record ??= item.record;
    return false;
  });
}

/**
 * Finds what became of recorded commits whose id git no longer has. An amended or rebased one was still authored
 * during its run; a squashed or redone one is later and has the same subject. Returns those with no successor.
 */
function attachToSuccessors(rewritten: RecordedCommit[], oldestFirst: WorkItem[]): RecordedCommit[] {
  if (rewritten.length === 0) return [];
  const bySubject = Map.groupBy(oldestFirst, ({ subject }) => withoutNumber(subject));
  return rewritten.filter(({ commit: { subject }, record }) => {
    const since = Date.parse(record.reviewedAt) - CLOCK_GRAIN_MS;
    const next = firstFreeSince(oldestFirst, since);
    const amended = next && next.authoredAt <= Date.parse(record.updatedAt) ? next : undefined;
    const successor = amended ?? bySubject.get(withoutNumber(subject))?.find(({ authoredAt }) => authoredAt >= since);
    if (successor) successor.record ??= record;
    return !successor;
  });
}

/** The place of the first commit that was authored at `since` or later. */
function indexAt(oldestFirst: WorkItem[], since: number): number {
  let [low, high] = [0, oldestFirst.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((oldestFirst[middle] as WorkItem).authoredAt < since) low = middle + 1;
    else high = middle;
  }
  return low;
}

function firstFreeSince(oldestFirst: WorkItem[], since: number): WorkItem | undefined {
  let index = indexAt(oldestFirst, since);
  while (oldestFirst[index]?.record) index++;
  return oldestFirst[index];
}

function byDate(a: AuthoredCommit, b: AuthoredCommit): number {
  return a.authoredAt - b.authoredAt;
}
