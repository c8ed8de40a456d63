import { type Entry, formatEntries, parseEntries, statesOf } from "../../domain/diff/entries.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { assertNoSecrets } from "../../domain/secrets/gate.ts";
import { once } from "../../domain/text.ts";
import { withScratchObjects } from "../../git/index-file.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { readDiff } from "../diff/read-diff.ts";
import { COMMITS_UNDER_REVIEW, type RoundPlan, roundPlanSlot } from "../journal/review.ts";
import { findUnreviewed, lowest } from "../receipts/unreviewed.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { ReviewTarget } from "./review.ts";

/** What one round of review is about: a snapshot, commits, or a snapshot on top of commits. */
export interface Round {
  key: string;
  repo: Repository;
  snapshot?: Snapshot;
  /** A plan's change ids. */
  labels?: Map<string, string[]>;
  /** The files of which the plan skips anything, as git quotes them. The review does not judge those. */
  skippedPaths?: string[];
  /** The net change of the commits, together with the snapshot. */
  commits?: { title: string; shas: string[]; base: string; trusted: string; raw(): Promise<string> };
  /** What is shown even if it has receipts. */
  isGiven: { snapshot?: boolean; commits?: boolean };
}

/** One diff of a round, with the net change that an answer about it gives receipts for. */
export interface Section {
  target: Omit<ReviewTarget, "rules">;
  raw: string;
}

/** A merge's diff from HEAD shows the other side's work and hides what the resolution dropped, so the net change counts. */
export const isMerge = (snapshot: Snapshot | undefined): boolean => Boolean(snapshot?.operation?.mergeHeads);

/** The snapshot, if this round sees to it that all of it is reviewed. */
function pendingRawOf({ snapshot, isGiven }: Round): string | undefined {
  return isGiven.snapshot || !isMerge(snapshot) ? snapshot?.raw : undefined;
}

export function planRound(ctx: Context, round: Round): Promise<RoundPlan> {
  const { repo, snapshot, commits, isGiven } = round;
  return ctx.session.read(roundPlanSlot(round), async () => {
    const own =
      snapshot && !isGiven.snapshot
        ? await findUnreviewed(ctx, repo, isMerge(snapshot) ? "" : snapshot.raw)
        : undefined;
    const net = commits && { base: commits.base, raw: await commits.raw() };
    const earlier = net && !isGiven.commits ? await findUnreviewed(ctx, repo, net.raw, pendingRawOf(round)) : undefined;
    const gitPaths = earlier?.entries.map(({ gitPath }) => gitPath) ?? [];
    if (gitPaths.length > 0) ctx.session.record(COMMITS_UNDER_REVIEW, { subject: `${round.key}:commits`, gitPaths });
    return {
      snapshotRaw: own && !own.isAllNew ? formatEntries(own.entries) : undefined,
      commitsRaw: earlier ? formatEntries(earlier.entries) : (net?.raw ?? ""),
      net,
      commits: commits?.shas ?? [],
      score: lowest([own?.score, earlier?.score]),
      partialScore: lowest([own?.partialScore, earlier?.partialScore]),
    };
  });
}

export function sectionsOf(ctx: Context, round: Round, { snapshotRaw, commitsRaw }: RoundPlan): Section[] {
  const { key, repo, snapshot, commits, labels, isGiven } = round;
  const unreviewedFiles = (raw: string, trusted: string, pendingRaw?: string): (() => Promise<FileDiff[]>) =>
    once(async () => {
      const { entries } = await findUnreviewed(ctx, repo, raw, pendingRaw);
      const reviewed = new Map(entries.map((entry) => [entry.gitPath, entry.reviewed]));
      return diffEntries(
        ctx,
        repo,
        trusted,
        parseEntries(raw).map((entry) => ({ ...entry, before: reviewed.get(entry.gitPath) ?? entry.before })),
      );
    });

  const sections: Section[] = [];
  if (snapshot && snapshotRaw === undefined) {
    const material = { title: "staged diff", subject: snapshot.key };
    sections.push({ raw: snapshot.raw, target: { key: `${key}:review`, material, files: snapshot.files, labels } });
  } else if (snapshot && snapshotRaw) {
    const material = { title: "the part of the change with no review yet", subject: `${key}:unreviewed` };
    sections.push({
      raw: snapshotRaw,
      target: { key: `${key}:review`, material, files: unreviewedFiles(snapshotRaw, snapshot.base) },
    });
  }
  if (commits && commitsRaw) {
    const files = isGiven.commits
      ? once(() => diffEntries(ctx, repo, commits.trusted, parseEntries(commitsRaw)))
      : unreviewedFiles(commitsRaw, commits.trusted, pendingRawOf(round));
    sections.push({
      raw: commitsRaw,
      target: { key: `${key}:commits`, material: { title: commits.title, subject: `${key}:commits` }, files },
    });
  }
  return sections;
}

/** The diff of any paths between any two states, masked and summarised. `trusted` is the commit whose attributes count. */
export async function diffEntries(
  ctx: Context,
  repo: Repository,
  trusted: string,
  entries: Entry[],
): Promise<FileDiff[]> {
  if (entries.length === 0) return [];
  const scratch = withScratchObjects(repo);
  const { buildTrees } = await import("../../git/build-trees.ts");
  const [from = "", to] = await buildTrees(scratch, trusted, [statesOf(entries, "before"), statesOf(entries, "after")]);
  const { files, secrets } = await readDiff(ctx, scratch, { from, to }, formatEntries(entries), trusted);
  await assertNoSecrets(
    secrets,
    ctx.secrets.allow,
    "Take it out of the commit that added it, with the rewrite command.",
  );
  return files;
}
