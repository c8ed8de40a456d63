import { Failure } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { firstLine, listSome, plural } from "../../domain/text.ts";
import { findHeldCommits, holdsChangeOf, identityOf } from "../../git/held-commits.ts";
import type { Destination } from "../../git/push.ts";
import { findReplacedTips, loadReplacements, readBranchPast } from "../../git/replacements.ts";
import type { Repository } from "../../git/repository.ts";
import { findCommit, listCommits } from "../../git/revisions.ts";
import { runGit } from "../../git/run.ts";
import { readStoredCommits, type StoredCommit } from "../../git/write-commits.ts";
import type { Context } from "../context.ts";
import { askAboutBranch } from "../pull-request/find.ts";

interface LeaseRequest {
  branch: string;
  destination: Destination;
  /** The commit to push. */
  sha: string;
  /** Where the remote says that the destination is. It is no ancestor of `sha`, and may be unknown here. */
  remoteTip: string;
  isForceAsked: boolean;
}

const emailOf = (identity: string): string | undefined => /<(.*)>/.exec(identity)?.[1]?.toLowerCase();

/** The commit to hold the lease on, if the push may replace the remote's commits. Otherwise it throws why not. */
export async function decideLease(ctx: Context, repo: Repository, request: LeaseRequest): Promise<string> {
  const { destination, sha, remoteTip, isForceAsked } = request;
  const name = `${destination.remote}/${destination.branch}`;
  const refuse = (cause: string, hint: string): Failure =>
    new Failure("REPOSITORY_MOVED", `Not pushed: ${cause}.`, hint);
  const takeIn = `Run ${ctx.spell("sync")} to take them in, then push again.`;
  const force = "If the user wants them replaced, run the command again with --force-with-lease.";

  const standing = await standingOf(repo, request);
  ctx.debug(`The tip of ${name}, ${remoteTip}, is ${standing}`);
  if (standing === "new") throw refuse(`${name} has commits that this branch has never had`, takeIn);
  // A user who may bypass the protection would not be stopped by the forge.
  if ((await askAboutBranch(ctx, repo)).isProtected) {
    throw refuse(
      `the forge protects ${name}, so its commits are never replaced`,
      `Take the rewrite back with ${ctx.spell("undo")}, or catch up with ${ctx.spell("sync")}.`,
    );
  }

  const replaced = await readStoredCommits(repo, [remoteTip, "--not", sha]);
  const user = emailOf(await runGit(repo, ["var", "GIT_AUTHOR_IDENT"]));
  const foreign = replaced.filter(({ author }) => emailOf(author) !== user);
  const dropped = foreign.length > 0 ? await findDropped(repo, replaced, foreign, sha) : [];
  if (dropped.length > 0) {
    throw refuse(
      `it would drop another author's work from ${name}: ${await listWithAuthors(dropped)}`,
      `No flag allows that. If it was reset away, ${ctx.spell("sync")} brings it back. If a rewrite or a resolution altered it, run ${ctx.spell("undo")}, then ${ctx.spell("sync", "--merge")} and make the change in a new commit.`,
    );
  }
  if (isForceAsked) return remoteTip;
  if (standing === "once-on-branch") {
    const cause = `${name} has ${plural(replaced.length, "commit")} that plain git took off this branch`;
    throw refuse(cause, `${force} If they were only reset away, ${ctx.spell("sync")} takes them back in.`);
  }
  if (foreign.length > 0) {
    const cause = `it would replace another author's commits on ${name} with copies: ${await listWithAuthors(foreign)}`;
    throw refuse(cause, `${force} To keep them as they are, undo and use ${ctx.spell("sync", "--merge")}.`);
  }
  return remoteTip;
}

async function standingOf(
  repo: Repository,
  { branch, sha, remoteTip }: LeaseRequest,
): Promise<"replaced-by-us" | "once-on-branch" | "new"> {
  if (!(await findCommit(repo, remoteTip))) return "new";
  const isReachedFrom = async (tips: string[]): Promise<boolean> =>
    (await listCommits(repo, [remoteTip], tips)).length === 0;
  const recorded = loadReplacements(repo);
  const own = recorded.filter(({ needsForce }) => !needsForce);
  if (await isReachedFrom(await findReplacedTips(repo, sha, own))) return "replaced-by-us";
  const { tips } = await readBranchPast(repo, branch);
  // A sync takes in the remote's commits as copies, so the reflog never has the tip that they came from.
  const takenIn = recorded.flatMap(({ from, to }) => (tips.includes(to) ? from : []));
  return (await isReachedFrom([...tips, ...takenIn])) ? "once-on-branch" : "new";
}

/** Those of `foreign` whose change `sha` has neither as a copy, nor squashed, nor in its files. */
async function findDropped(
  repo: Repository,
  replaced: StoredCommit[],
  foreign: StoredCommit[],
  sha: string,
): Promise<StoredCommit[]> {
  const held = await findHeldCommits(repo, replaced, sha);
  const successors = await readStoredCommits(repo, [sha, "--not", replaced.at(-1)?.sha as string]);
  const dropped: StoredCommit[] = [];
  for (const commit of foreign.filter((other) => !held.has(other.sha))) {
    // Later commits may have changed the same lines, so a rebased copy is asked as well as the tip.
    const copy = successors.find((other) => identityOf(other) === identityOf(commit));
    const isKept = (copy && (await holdsChangeOf(repo, copy.sha, commit))) || (await holdsChangeOf(repo, sha, commit));
    if (!isKept) dropped.push(commit);
  }
  return dropped;
}

function listWithAuthors(commits: StoredCommit[]): Promise<string> {
  const lines = commits.map(
    ({ sha, message, author }) => `${sha.slice(0, 7)} ${JSON.stringify(firstLine(message))} by ${emailOf(author)}`,
  );
  return maskSecrets(listSome(lines, 5));
}
