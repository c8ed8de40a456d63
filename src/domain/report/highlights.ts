import type { Change, Highlight } from "./facts-schema.ts";
import { WORK_TYPES } from "./names.ts";
import { type Label, withoutNumber } from "./subject.ts";

export interface Labelled {
  subject: string;
  label: Label;
  /** Empty unless a report covers several repositories. */
  repository: string;
  pullRequestUrl: string | null;
}

/** The commits of one type by scope, largest scope first, and those that are shown. */
export interface Selection<T> {
  scopes: T[][];
  shown: T[];
}

const MOST_SCOPES = 20;

/** Groups commits by type, then by scope, and shows up to `mostPerType` of each type. */
export function select<T extends Labelled>(commits: T[], mostPerType: number): Selection<T>[] {
  const byType = Map.groupBy(commits, ({ label }) => label.type);
  return WORK_TYPES.filter((type) => byType.has(type)).map((type) => {
    const ofType = byType.get(type) as T[];
    const scopes = [...Map.groupBy(ofType, ({ label }) => label.scope).values()].sort((a, b) => b.length - a.length);
    return { scopes, shown: choose(ofType, scopes, mostPerType) };
  });
}

/** Breaking changes first, then one from each scope in turn, so that a busy scope does not crowd out the rest. */
function choose<T extends Labelled>(commits: T[], scopes: T[][], most: number): T[] {
  const breaking = commits.filter(({ label }) => label.isBreaking).slice(0, most);
  const chosen = new Set(breaking);
  for (let round = 0; chosen.size < Math.min(most, commits.length); round++) {
    for (const { [round]: commit } of scopes) if (commit && chosen.size < most) chosen.add(commit);
  }
  const others = [...chosen].slice(breaking.length);
  return [...breaking, ...[...Map.groupBy(others, ({ label }) => label.scope).values()].flat()];
}

export function toHighlight({ scopes, shown }: Selection<Labelled>): Highlight {
  const counts = scopes.map((group) => ({ scope: (group[0] as Labelled).label.scope, commits: group.length }));
  return {
    type: (shown[0] as Labelled).label.type,
    commits: counts.reduce((sum, { commits }) => sum + commits, 0),
    scopes: counts.filter(({ scope }) => scope).slice(0, MOST_SCOPES),
    changes: shown.map(toChange),
  };
}

export function toChange({ subject, label, repository, pullRequestUrl }: Labelled): Change {
  const rest = subject.slice(label.length);
  // The link stands in for the number.
  const summary = pullRequestUrl ? withoutNumber(rest) : rest;
  return { scope: label.scope, summary, isBreaking: label.isBreaking, repository, pullRequestUrl };
}
