import { isStatus } from "../error.ts";
import type { Merging, Opening, PullRequest, Retirement, Updating } from "../types.ts";

/** For finding and retargeting the pull requests that are stacked on a branch. */
export type Retargeting = Pick<Opening, "listOpen"> & Updating;

interface BranchTools extends Retargeting, Pick<Merging, "branch"> {
  deleteBranch(project: string, name: string): Promise<void>;
}

const REFUSALS = [400, 403, 404, 405, 409, 422];

/** Deleting a branch closes the pull requests from it and, on GitHub and Gitea, those into it. */
export async function retireBranch(tools: BranchTools, pull: PullRequest): Promise<Retirement> {
  const { project, sourceBranch: name, targetBranch } = pull;
  const retargeted: PullRequest[] = [];
  const kept = (keptBecause: string): Retirement => ({ retargeted, keptBecause });
  if (pull.fromFork) return kept("it is in a fork");
  const [tip, stacked, fromIt] = await Promise.all([
    tools.branch(project, name),
    tools.listOpen(project, { targetBranch: name }),
    tools.listOpen(project, { sourceBranch: name }),
  ]);
  const sibling = fromIt.find(({ number }) => number !== pull.number);
  if (tip?.isProtected) return kept("it is protected");
  if (tip && tip.sha !== pull.headSha) return kept("it has commits that were not merged");
  if (sibling) return kept(`${sibling.url} is still open from it`);
  try {
    for (const child of stacked) retargeted.push(await tools.update(child, { targetBranch }));
    if (tip) await tools.deleteBranch(project, name);
  } catch (error) {
    if (!isStatus(error, ...REFUSALS)) throw error;
    // A repository may delete merged branches by itself, and may have been quicker.
    if (await tools.branch(project, name)) return kept(error.message);
  }
  return { retargeted };
}
