import { unquotePath } from "../../domain/diff/paths.ts";
import { indexOfCommit } from "../../domain/rewrite/history.ts";
import { idsIn } from "../../domain/split/changes.ts";
import { firstLine } from "../../domain/text.ts";
import { buildTrees } from "../../git/build-trees.ts";
import { type NewCommit, writeCommits } from "../../git/write-commits.ts";
import type { Rewritten } from "../journal/rewrite.ts";
import type { AcceptedPlan, Job } from "./job.ts";

interface Draft extends NewCommit {
  shownMessage: string;
  files: string[];
  /** The ids of the old commits that it names, and of those that it takes any change from. */
  named: string[];
  drawnOn: Set<string | null | undefined>;
}

/** Writes the commits from the first one that differs, unless this is a dry run. No ref points at them yet. */
export async function writeNewCommits(job: Job, accepted: AcceptedPlan): Promise<Rewritten> {
  const { ctx, repo, range } = job;
  const drafts = await draftCommits(job, accepted);
  const firstNew = drafts.findIndex(({ tree, message, author }, index) => {
    const old = range.commits[index];
    return tree !== old?.tree || message !== old.message || author !== old.author;
  });
  const kept = range.commits.slice(0, firstNew < 0 ? drafts.length : firstNew).map(({ sha }) => sha);
  ctx.debug(`${kept.length} of ${drafts.length} planned commits keep their ids`);
  const written = ctx.isDryRun ? [] : await writeCommits(repo, kept.at(-1) ?? range.base, drafts.slice(kept.length));
  const shas = [...kept, ...written];

  const left = new Set(idsIn(accepted.plan.left));
  return {
    from: range.head,
    to: ctx.isDryRun ? range.head : (shas.at(-1) ?? (range.base as string)),
    commits: drafts.map(({ shownMessage, files }, index) => ({
      sha: shas[index] ?? null,
      message: shownMessage,
      files,
      isNew: index >= kept.length,
    })),
    successors: [...successorsOf(drafts)]
      .map(([id, index]) => [range.commits[indexOfCommit(id)]?.sha, shas[index]])
      .filter((pair): pair is [string, string] => pair[1] !== undefined && pair[0] !== pair[1]),
    uncommittedFiles: [...new Set(accepted.history.changes.flatMap(({ id, paths }) => (left.has(id) ? paths : [])))],
  };
}

async function draftCommits({ ctx, repo, range }: Job, { history, plan, steps }: AcceptedPlan): Promise<Draft[]> {
  const trees = await buildTrees(repo, range.base ?? repo.emptyTree, steps);
  const commitOf = new Map(history.changes.map(({ id, commit }) => [id, commit]));
  const drafts: Draft[] = [];
  for (const [index, planned] of plan.commits.entries()) {
    const source = planned.source ? range.commits[indexOfCommit(planned.source)] : undefined;
    const message = planned.message ?? (source?.message as string);
    const shownMessage = await ctx.mask(message.trimEnd());
    const files = [...(steps[index]?.keys() ?? [])].map(unquotePath);
    const drawnOn = new Set(idsIn(planned).map((id) => commitOf.get(id)));
    if (files.length === 0 && drawnOn.size > 0) {
      ctx.warn(`There is no commit "${firstLine(shownMessage)}", because its changes cancel each other.`);
      continue;
    }
    const { named } = planned;
    drafts.push({ tree: trees[index] as string, message, author: source?.author, shownMessage, files, named, drawnOn });
  }
  return drafts;
}

/** An old commit lives on in the one that names it, or else in the first that takes any of its changes. */
function successorsOf(drafts: Draft[]): Map<string, number> {
  const successors = new Map<string, number>();
  for (const [index, { named, drawnOn }] of drafts.entries()) {
    for (const id of drawnOn) if (id && !successors.has(id)) successors.set(id, index);
    for (const id of named) successors.set(id, index);
  }
  return successors;
}
