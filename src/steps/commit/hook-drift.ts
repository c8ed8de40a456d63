import {
  isRegularFile,
  modeOf,
  objectOf,
  type PathState,
  type PathStates,
  parseEntries,
  statesAfter,
  statesOf,
} from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { once } from "../../domain/text.ts";
import { type Range, readRawDiff, streamDiff } from "../../git/diff.ts";
import { indexOf, updateUserIndex, writeTree } from "../../git/index-file.ts";
import { mergeContents, readBlobs, writeBlobs } from "../../git/objects.ts";
import type { Repository } from "../../git/repository.ts";
import type { Git } from "../../git/run.ts";
import type { Drift, HookEffects, MadeCommit } from "../journal/commit.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";

/** What one commit of a plan was meant to be. */
export interface Expectation {
  /** The plan's states up to and including this commit. */
  planned: PathStates;
  /** This commit's own, with earlier hook changes carried over, less what its parent holds already. */
  wanted: PathStates;
  atHead: PathStates;
  /** From the commits before it. */
  drift: Map<string, Drift>;
}

/** Compares a commit (`range`, whose raw diff is `raw`) with what was meant, and brings the user's index in line. */
export async function followHooks(
  snapshot: Snapshot,
  range: Range,
  raw: string,
  expected: Expectation,
): Promise<HookEffects> {
  const { planned, wanted, atHead, drift: earlier } = expected;
  const changed = parseEntries(raw);
  const [before, landed] = [statesOf(changed, "before"), statesOf(changed, "after")];
  const original = once(() => statesOf(snapshot.entries(), "before"));

  const drift: HookEffects["drift"] = [];
  let isAsWanted = true;
  for (const path of new Set([...wanted.keys(), ...landed.keys()])) {
    const committed = (landed.get(path) ?? atHead.get(path)) as PathState;
    if (committed === wanted.get(path) && !earlier.has(path)) continue;
    isAsWanted &&= committed === wanted.get(path);
    const plan = planned.get(path) ?? original().get(path) ?? earlier.get(path)?.planned ?? before.get(path);
    drift.push([path, { planned: plan as PathState, committed }]);
  }
  if (drift.length === 0) return { drift };
  const hookChange = isAsWanted ? undefined : await describeHookChange(snapshot.repo, range, wanted);
  return { drift, hookChange, stagedRaw: await alignIndex(snapshot, drift, earlier) };
}

async function describeHookChange(
  repo: Repository,
  commit: Range,
  wanted: PathStates,
): Promise<MadeCommit["hookChange"]> {
  const range = { from: await writeTree(await indexOf(repo, commit.from, wanted)), to: commit.to };
  const files: string[] = [];
  for await (const batch of streamDiff(repo, range, ["--ignore-all-space", "--ignore-blank-lines"])) {
    for (const { path, body, isOpaque, status, oldMode, newMode } of batch) {
      if (body || isOpaque || status !== "modified" || oldMode !== newMode) files.push(path);
    }
  }
  for await (const batch of streamDiff(repo, range)) {
    for (const file of batch) if (!files.includes(file.path) && changesMeaningfulIndent(file)) files.push(file.path);
  }
  return files.length > 0 ? { range, files } : undefined;
}

/** Without this, the user's index would hold the reverse of what a formatter did. Paths staged anew are left alone. */
async function alignIndex(
  { repo, base, entries }: Snapshot,
  drift: HookEffects["drift"],
  earlier: Map<string, Drift>,
): Promise<string> {
  const readIndex = (): Promise<string> => readRawDiff(repo, { from: base });
  const staged = statesAfter(await readIndex());
  const entryOf = new Map(entries().map((entry) => [entry.gitPath, entry]));
  const updates: PathStates = new Map();
  for (const [path, change] of drift) {
    const final = entryOf.get(path)?.after ?? change.planned;
    const now = staged.get(path) ?? entryOf.get(path)?.before ?? final;
    const isOurs = now === final || now === (await carryDrift(repo, final, earlier.get(path)));
    if (isOurs) updates.set(path, await carryDrift(repo, final, change));
  }
  await updateUserIndex(repo, updates);
  return readIndex();
}

/**
 * The state to give a path that a hook has changed before, so that the hook's work is not undone by the next step.
 * Where the two collide the plan wins: nothing that was reviewed is lost, and the hook runs again.
 */
export async function carryDrift(git: Git, next: PathState, drift: Drift | undefined): Promise<PathState> {
  if (!drift || next === drift.committed) return next;
  if (next === drift.planned) return drift.committed;
  const states = [drift.committed, drift.planned, next];
  if (!states.every(isRegularFile)) return next;
  const blobs = await readBlobs(git, states.map(objectOf));
  const [ours, base, theirs] = states.map((state) => blobs.get(objectOf(state))) as [Buffer, Buffer, Buffer];
  const merged = await mergeContents(git, ours, base, theirs);
  return merged ? `${modeOf(drift.committed)} ${await writeBlobs(git, [merged])}` : next;
}

const INDENT_MATTERS = /\.(?:pyi?|ya?ml|hs|nim|coffee|sass|pug|fs|mk)$|(?:^|\/)(?:GNU)?makefile$/i;

function changesMeaningfulIndent({ path, body }: FileDiff): boolean {
  if (!INDENT_MATTERS.test(path)) return false;
  const indentsOf = (sign: string): string =>
    JSON.stringify(body.match(new RegExp(`(?<=^[${sign}])[ \\t]*(?=\\S)`, "gm")));
  return indentsOf("-") !== indentsOf("+");
}
