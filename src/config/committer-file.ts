import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMITTER_DEFAULTS, type CommitterSettings } from "./committer-keys.ts";

/** Whether a trigger may commit these changed paths. A commit that someone asked for never depends on this. */
export function reachesMinChanges(paths: string[], { min_changes }: Pick<CommitterSettings, "min_changes">): boolean {
  // git lists a path twice if it is deleted from the index but still in the work tree.
  return new Set(paths).size >= Math.max(1, min_changes);
}

export function findCommitterFile(start: string): string | undefined {
  const found = [".pi-committer.toml", ".pi-committer.json"]
    .map((name) => join(start, name))
    .find((path) => existsSync(path));
  return found ?? (dirname(start) === start ? undefined : findCommitterFile(dirname(start)));
}

/** The settings of the nearest file at or above `start`, or the defaults when there is none. */
export async function loadCommitterSettings(start: string): Promise<CommitterSettings> {
  const path = findCommitterFile(start);
  if (!path) return COMMITTER_DEFAULTS;
  return { ...(await import("./committer-parse.ts")).parseCommitterFile(path), path };
}
