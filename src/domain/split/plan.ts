import * as z from "zod/mini";
import { MANIFEST_OF_LOCK_FILE } from "../diff/lock-files.ts";
import type { FileDiff } from "../diff/parse.ts";
import { fileName } from "../diff/paths.ts";
import { parseShape } from "../shape.ts";
import { assertAllPlaced, assignChanges, FILLED_LIST, planShape } from "./assign.ts";
import { type Change, idsByPath, idsIn, type PlannedCommit, type Selection } from "./changes.ts";

const commit = z.object({ message: planShape.message, changes: planShape.changes }, "must be an object");
const plan = z.object({
  commits: z.array(commit, FILLED_LIST).check(z.minLength(1, FILLED_LIST)),
  skip: planShape.skip,
});

/**
 * Gives each changed line to exactly one commit or skips it, or throws WrongAnswer with everything that is wrong.
 * `readFiles` is called only if the plan divides a change.
 */
export async function parsePlan(
  content: unknown,
  changes: Change[],
  readFiles: () => Promise<FileDiff[]>,
): Promise<PlannedCommit[]> {
  const { commits, skip } = parseShape(plan, content);
  const lists = [...commits.map((commit) => commit.changes), skip ?? []];
  const { selections, unnamed, problems } = await assignChanges(lists, changes, { diffOf: readFiles });
  const unnamedIds = new Set(idsIn(unnamed));
  const left = changes.filter(({ id }) => unnamedIds.has(id));
  placeOptional(
    selections,
    left.filter(({ isOptional }) => isOptional),
    changes,
  );

  const planned = commits.map(({ message }, index) => ({ message, ...(selections[index] as Selection) }));
  assertAllPlaced(
    problems,
    left.filter(({ isOptional }) => !isOptional),
    planned.flatMap((commit, index) => (idsIn(commit).length === 0 ? index + 1 : [])),
  );
  return planned;
}

/** A lock file joins its manifest's last commit, and is skipped if that is. The rest join the last commit. */
function placeOptional(selections: Selection[], optional: Change[], changes: Change[]): void {
  const [commits, skipped] = [selections.slice(0, -1), new Set(selections.at(-1)?.ids)];
  const commitOf = new Map(commits.flatMap((commit, index) => idsIn(commit).map((id) => [id, index] as const)));
  const byPath = idsByPath(changes);
  for (const { id, paths } of optional) {
    const manifest = byPath.get(manifestOf(paths[0] as string));
    if (manifest?.every((other) => skipped.has(other))) continue;
    commits.at(Math.max(-1, ...(manifest ?? []).map((other) => commitOf.get(other) ?? -1)))?.ids.push(id);
  }
}

function manifestOf(path: string): string {
  const manifest = MANIFEST_OF_LOCK_FILE.get(fileName(path));
  return manifest ? path.slice(0, -fileName(path).length) + manifest : "";
}
