import { unquotePath } from "../../domain/diff/paths.ts";
import { type Repository, readOperation } from "../../git/repository.ts";
import { findCommit, listCommits } from "../../git/revisions.ts";
import { listUncommitted } from "../../git/stage.ts";
import { findTarget } from "../../steps/branch/target.ts";
import { isTrunk } from "../../steps/branch/trunk.ts";
import type { Context } from "../../steps/context.ts";
import { findPushedTip, holdsReplaced, listMissing } from "../../steps/pull-request/local-branch.ts";
import { planPush } from "../../steps/push/destination.ts";
import { findUnreviewed } from "../../steps/receipts/unreviewed.ts";
import { stagePrivately } from "../../steps/snapshot/staging.ts";
import type { StatusFields } from "./schema.ts";

export interface LocalStatus {
  fields: Omit<StatusFields, "pullRequest" | "next">;
  hasRemote: boolean;
  isTrunk: boolean;
  isMidOperation: boolean;
  /** Some of the uncommitted files are ones that `ship` would take. */
  hasChange: boolean;
  /** The branch has commits that its target lacks. */
  hasWork: boolean;
  /** The remote's copy of the branch has commits to take in. */
  isOvertaken: boolean;
  /** A push would send commits, or take some away. */
  needsPush: boolean;
}

/** What the clone knows, with no fetch. `pull` is the current branch's pull request. */
export async function readLocalStatus(
  ctx: Context,
  repo: Repository,
  pull?: { headSha: string; targetBranch: string; state: string },
): Promise<LocalStatus> {
  const { branch, head } = repo;
  const [{ destination, defaultBranch }, target, uncommittedFiles] = await Promise.all([
    planPush(ctx, repo, branch),
    findTarget(ctx, repo, { pullRequestBase: pull?.targetBranch }),
    listUncommitted(repo),
  ]);
  const [pushedTip, pullHead, change] = await Promise.all([
    destination && findPushedTip(repo, destination),
    pull && findCommit(repo, pull.headSha),
    stagePrivately(repo, target?.forkPoint ?? head ?? repo.emptyTree, undefined, false),
  ]);
  const known = (...tips: (string | undefined)[]): string[] => tips.filter((tip) => tip !== undefined);
  const after = async (...tips: (string | undefined)[]): Promise<number> =>
    head ? (await listCommits(repo, [head], known(...tips))).length : 0;
  const missing = async (...tips: (string | undefined)[]): Promise<number> =>
    head ? (await listMissing(repo, head, known(...tips))).length : 0;
  const [ahead, own, behind, overtaking, { entries }] = await Promise.all([
    after(pushedTip, pullHead, target?.sha),
    after(target?.sha),
    missing(pushedTip, pullHead, target?.sha),
    missing(pushedTip, pullHead),
    findUnreviewed(ctx, repo, change.raw),
  ]);
  const isLeftOut = (file: string): boolean =>
    change.leftOut.some(({ path }) => file === path || (path.endsWith("/") && file.startsWith(path)));
  return {
    fields: {
      branch,
      target: target?.name ?? null,
      ahead,
      behind,
      uncommittedFiles,
      unreviewedFiles: entries.map(({ gitPath }) => unquotePath(gitPath)),
    },
    hasRemote: destination !== undefined,
    isTrunk: branch !== null && isTrunk(ctx, branch, defaultBranch),
    isMidOperation: readOperation(repo) !== null,
    hasChange: !uncommittedFiles.every(isLeftOut),
    hasWork: own > 0,
    needsPush: ahead > 0 || (pull?.state === "open" && (await holdsReplaced(repo, pull.headSha))),
    isOvertaken: overtaking > 0 || (pull?.state === "open" && !pullHead),
  };
}
