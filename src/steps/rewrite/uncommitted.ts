import { lstatSync } from "node:fs";
import { join } from "node:path";
import { statesAfter } from "../../domain/diff/entries.ts";
import { showPath, unquotePath } from "../../domain/diff/paths.ts";
import { ifPossible } from "../../domain/failure.ts";
import { listSome } from "../../domain/text.ts";
import { carrierCommit } from "../../git/fast-import.ts";
import type { Repository } from "../../git/repository.ts";
import { writeDenied } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { type UncommittedWork, uncommittedSlot } from "../journal/rewrite.ts";
import { stagePrivately } from "../snapshot/staging.ts";

/** Scans the work tree, and stores all that is uncommitted as one more commit. `isKept` is false for scratch objects. */
export async function captureWork(
  ctx: Context,
  repo: Repository,
  head: string,
  isKept: boolean,
): Promise<UncommittedWork> {
  const { raw, leftOut, isStored } = await stagePrivately(repo, head, undefined, true);
  if (!isStored) throw writeDenied("The uncommitted changes could not be stored.");
  const unshown = leftOut.map(({ path, reason }) => `${showPath(path)} (${reason})`);
  if (unshown.length > 0) ctx.warn(`Not shown, so they stay uncommitted: ${listSome(unshown)}.`);
  const states = statesAfter(raw);
  const stamps = [...states.keys()].map((gitPath): [string, string] => [gitPath, stampOf(repo, gitPath)]);
  return { sha: await carrierCommit(repo, head, states), stamps, isOutdated: !isKept };
}

/** Whether any of these files may have been edited since the work was captured. */
export function isTouched(repo: Repository, { stamps }: UncommittedWork, gitPaths: Set<string>): boolean {
  return stamps.some(([gitPath, stamp]) => gitPaths.has(gitPath) && stamp !== stampOf(repo, gitPath));
}

/** Makes the next run scan the work tree again. */
export function expectFix(ctx: Context, repo: Repository, work: UncommittedWork): void {
  ctx.session.record(uncommittedSlot(repo), { ...work, isOutdated: true });
}

function stampOf({ root }: Repository, gitPath: string): string {
  // The file may be gone, perhaps with its folder replaced by a file.
  const stats = ifPossible(() => lstatSync(join(root, unquotePath(gitPath))));
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}
