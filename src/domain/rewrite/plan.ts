import * as z from "zod/mini";
import type { FileDiff } from "../diff/parse.ts";
import { WrongAnswer } from "../prompt.ts";
import { parseShape } from "../shape.ts";
import { assertAllPlaced, assignChanges, planShape, problem } from "../split/assign.ts";
import { idsIn, type Selection } from "../split/changes.ts";
import type { HistoryChange } from "./history.ts";

export interface PlannedCommit extends Selection {
  /** Absent where the source's message is kept. */
  message?: string;
  /** The id of the old commit that gives the author and date. Absent if all of the content is new. */
  source?: string;
  /** The old commits that it names. */
  named: string[];
}

export interface RewritePlan {
  commits: PlannedCommit[];
  /** What stays or becomes uncommitted. */
  left: Selection;
}

// A misspelt key must not pass, since the plan would still be valid and would do something else.
const commit = z.strictObject(
  { message: z.nullish(planShape.message), changes: planShape.changes },
  'must be an object with only "changes" and "message"',
);
const plan = z.strictObject(
  { commits: z.array(commit, "must be a list"), skip: planShape.skip },
  'The plan has only the keys "commits" and "skip"',
);

/** Places every committed change or skips it, or throws WrongAnswer with everything that is wrong. */
export async function parseRewritePlan(
  content: unknown,
  commitIds: string[],
  changes: HistoryChange[],
  diffOf: (change: HistoryChange) => Promise<FileDiff[]>,
): Promise<RewritePlan> {
  const { commits, skip } = parseShape(plan, content);
  const lists = [...commits.map((commit) => commit.changes), skip ?? []];
  const groups = { ids: commitIds, of: (change: HistoryChange) => change.commit };
  const { selections, unnamed, problems } = await assignChanges(lists, changes, { diffOf, groups });
  const commitOf = new Map(changes.map(({ id, commit }) => [id, commit]));
  const [known, filled] = [new Set<unknown>(commitIds), new Set(commitOf.values())];

  const planned = commits.map(({ message, changes: names }, index): PlannedCommit => {
    const selection = selections[index] as Selection;
    const named = names.filter((name): name is string => known.has(name));
    const ids = [...names.map((name) => (typeof name === "string" ? name : name.change)), ...idsIn(selection)];
    const source = named[0] ?? ids.map((id) => commitOf.get(id)).find(Boolean) ?? undefined;
    return { ...selection, message: message ?? undefined, source, named };
  });
  const numbersOf = (test: (commit: PlannedCommit) => boolean): number[] =>
    planned.flatMap((commit, index) => (test(commit) ? index + 1 : []));
  const unnamedIds = new Set(idsIn(unnamed));
  assertAllPlaced(
    problems,
    changes.filter(({ id, commit }) => commit && unnamedIds.has(id)),
    // A commit that was empty already may stay so.
    numbersOf((commit) => idsIn(commit).length === 0 && !commit.named.some((id) => !filled.has(id))),
  );
  const wordless = numbersOf(({ message, named }) => message === undefined && named.length === 0);
  const [missing] = problem("Commits that name no old commit, and so need a message", wordless.map(String));
  if (missing) throw new WrongAnswer(missing);

  const skipped = selections.at(-1) as Selection;
  const left = { ids: [...skipped.ids, ...unnamed.ids], parts: [...(skipped.parts ?? []), ...(unnamed.parts ?? [])] };
  return { commits: planned, left };
}
