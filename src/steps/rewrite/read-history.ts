import { parseEntries } from "../../domain/diff/entries.ts";
import { showFiles } from "../../domain/diff/render.ts";
import { LIMITS } from "../../domain/limits.ts";
import { appendDiff, commitIdAt } from "../../domain/rewrite/history.ts";
import type { ShownCommit } from "../../domain/rewrite/prompt.ts";
import { idsByPath } from "../../domain/split/changes.ts";
import { readRawDiffs, streamEachDiff } from "../../git/commit-diffs.ts";
import type { Repository } from "../../git/repository.ts";
import type { SplitMode } from "../commit/plan.ts";
import type { Context } from "../context.ts";
import { type Diff, loadRules, prepareDiff } from "../diff/read-diff.ts";
import type { HistoryRecord } from "../journal/rewrite.ts";
import type { Range } from "./range.ts";

interface DiffedCommit {
  sha: string;
  parents: string[];
}

interface ReadHistory {
  history: HistoryRecord;
  shown: ShownCommit[];
  /** The raw diffs of all the commits, one after another. */
  raw: string;
}

/** Gives an id to every change of the range's commits and of the uncommitted work, whose commit is `workSha`. */
export async function readHistory(
  ctx: Context,
  repo: Repository,
  { commits, head }: Range,
  workSha: string,
  split: SplitMode,
): Promise<ReadHistory> {
  const read: ReadHistory = { history: { changes: [], edits: [], hasSecrets: false }, shown: [], raw: "" };
  let [index, heldChars] = [0, 0];
  for await (const { files, secrets, raw } of readDiffs(ctx, repo, [...commits, { sha: workSha, parents: [head] }])) {
    const commit = commits[index];
    const id = commit ? commitIdAt(index++) : null;
    const hidesDiff = id !== null && (split === "off" || heldChars > LIMITS.heldDiffChars);
    const grain = hidesDiff || split === "files" ? "files" : "hunks";
    const changes = appendDiff(read.history, id, { files, entries: parseEntries(raw) }, grain);
    const shown = showFiles(files, { labels: idsByPath(changes) }).map((file) =>
      hidesDiff ? { ...file, body: "" } : file,
    );
    for (const { body } of shown) heldChars += body.length;
    read.raw += raw;
    if (!commit) read.history.hasSecrets = secrets.length > 0;
    if (commit || files.length > 0)
      read.shown.push({
        id,
        sha: commit?.sha ?? workSha,
        message: await ctx.mask(commit?.message.trimEnd() ?? ""),
        files: shown,
      });
  }
  return read;
}

/** The scanned and masked diff of each commit. The number of git processes does not grow with theirs. */
async function* readDiffs(
  ctx: Context,
  repo: Repository,
  commits: DiffedCommit[],
): AsyncGenerator<Diff & { raw: string }> {
  const shas = commits.map(({ sha }) => sha);
  const parentOf = (index: number): string => commits[index]?.parents[0] ?? repo.emptyTree;
  const raws = await readRawDiffs(repo, shas);
  // No review rests on these diffs, so each commit's parent is trusted to say what is generated.
  const rules = await loadRules(ctx, repo, raws.join(""), parentOf(0), true);
  let index = 0;
  for await (const batches of streamEachDiff(repo, shas, raws)) {
    const range = { from: parentOf(index), to: shas[index] };
    const diff = await prepareDiff(ctx, repo, range, batches, { ...rules, trusted: range.from });
    yield { ...diff, raw: raws[index++] as string };
  }
}

export async function readOneDiff(ctx: Context, repo: Repository, commit: DiffedCommit): Promise<Diff> {
  for await (const diff of readDiffs(ctx, repo, [commit])) return diff;
  throw new Error(`git printed no diff for ${commit.sha}.`);
}
