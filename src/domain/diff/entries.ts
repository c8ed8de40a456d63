/** What an index or tree holds at a path, as "<mode> <object id>". Mode 000000 means nothing is there. */
export type PathState = string;

/** States by path. Paths stay quoted as git prints them, which is exact even for names that are not UTF-8. */
export type PathStates = Map<string, PathState>;

export interface Entry {
  gitPath: string;
  before: PathState;
  after: PathState;
}

const RAW_LINE = /:(\d+) (\d+) (\w+) (\w+) \w+\t([^\n]+)/g;

/** Parses git's `--raw --no-renames` output. */
export function parseEntries(raw: string): Entry[] {
  return Array.from(raw.matchAll(RAW_LINE), ([, oldMode, newMode, oldId, newId, gitPath]) => ({
    gitPath: gitPath as string,
    before: `${oldMode} ${oldId}`,
    after: `${newMode} ${newId}`,
  }));
}

/** The quoted paths alone, which is far cheaper than `parseEntries`. */
export function pathsIn(raw: string): string[] {
  const paths: string[] = [];
  for (let tab = raw.indexOf("\t"); tab >= 0; tab = raw.indexOf("\t", tab + 1))
    paths.push(raw.slice(tab + 1, raw.indexOf("\n", tab)));
  return paths;
}

/** About 800 or more. */
export function listsManyFiles(raw: string): boolean {
  return raw.length > 100_000;
}

export function unmergedPathsIn(raw: string): string[] {
  return Array.from(raw.matchAll(/ U\t([^\n]+)/g), (match) => match[1] as string);
}

export function statesOf(entries: Entry[], side: "before" | "after"): PathStates {
  const states: PathStates = new Map();
  for (const entry of entries) states.set(entry.gitPath, entry[side]);
  return states;
}

/** The updates that turn an index which differs from its base by `current` into the base plus `wanted`. */
export function updatesToReach(current: Entry[], wanted: PathStates): PathStates {
  const updates = new Map(wanted);
  for (const { gitPath, before, after } of current) {
    const state = wanted.get(gitPath) ?? before;
    if (state === after) updates.delete(gitPath);
    else updates.set(gitPath, state);
  }
  return updates;
}

export const modeOf = (state: PathState): string => state.slice(0, 6);
export const objectOf = (state: PathState): string => state.slice(7);
export const isAbsent = (state: PathState): boolean => state.startsWith("000000");
export const isRegularFile = (state: PathState): boolean => state.startsWith("100");

/** The lines of a raw diff whose quoted path passes the test. */
export function filterRaw(raw: string, isKept: (gitPath: string) => boolean): string {
  return raw.replace(/[^\t]*\t([^\n]+)\n/g, (line, gitPath: string) => (isKept(gitPath) ? line : ""));
}

/** The reverse of `parseEntries`, with a status letter that says nothing. */
export function formatEntries(entries: Entry[]): string {
  return entries
    .map(
      ({ gitPath, before, after }) =>
        `:${modeOf(before)} ${modeOf(after)} ${objectOf(before)} ${objectOf(after)} M\t${gitPath}\n`,
    )
    .join("");
}

export const gitPathsOf = (entries: Entry[]): string[] => entries.map(({ gitPath }) => gitPath);

export const statesAfter = (raw: string): PathStates => statesOf(parseEntries(raw), "after");

/** The updates that turn an index which differs from its base by one raw diff into one that differs by another. */
export function updatesBetween(currentRaw: string, wantedRaw: string): PathStates {
  return updatesToReach(parseEntries(currentRaw), statesAfter(wantedRaw));
}
