import { configError } from "../../domain/failure.ts";
import { findHeldCommits, identityOf } from "../../git/held-commits.ts";
import { findReplacedTips, loadReplacements, readBranchPast } from "../../git/replacements.ts";
import type { Repository } from "../../git/repository.ts";
import { firstMergeBase, isAncestor, listCommits } from "../../git/revisions.ts";
import { tryGit } from "../../git/run.ts";
import { readStoredCommits, type StoredCommit } from "../../git/write-commits.ts";
import type { Context } from "../context.ts";
import type { Source, SyncPlan, SyncStep } from "../journal/sync.ts";
import type { Sources } from "./sources.ts";

/** What the remote branch has that this one lacks. */
interface Incoming {
  commits: StoredCommit[];
  /** Who replaced the remote's other commits here, if they were. Its new ones then go on top of the replacement. */
  replacedBy?: "us" | "git";
  /** The replaced commits that the new ones sit on. */
  replaced?: string[];
}

type Course = Pick<SyncPlan, "start" | "steps" | "held">;

const isMerge = ({ parents }: StoredCommit): boolean => parents.length > 1;
const picks = (commits: StoredCommit[]): SyncStep[] => commits.map(({ sha }) => ({ pick: sha }));

export async function planSync(
  ctx: Context,
  repo: Repository,
  sources: Sources,
  wantsMerge: boolean,
): Promise<SyncPlan> {
  const [branch, head] = [repo.branch as string, repo.head as string];
  const { remote, target } = sources;
  for (const source of [remote, target]) {
    if (!source || (await firstMergeBase(repo, head, [source.sha]))) continue;
    throw configError(
      `${branch} and ${source.name} share no history.`,
      "Check the remote, or name another branch with --onto.",
    );
  }
  const upstream = target ?? remote;
  const own = upstream ? await readStoredCommits(repo, [head, "--not", upstream.sha]) : [];
  const incoming = remote ? await findIncoming(repo, remote, target) : { commits: [] };
  const holdsMerge = [...own, ...(target ? incoming.commits : [])].some(isMerge);
  const method = wantsMerge || holdsMerge ? "merge" : "rebase";
  ctx.debug(`${method}: ${own.length} own commits, ${incoming.commits.length} from the remote branch`);

  const course = await (method === "merge"
    ? planMerges(repo, sources, incoming, wantsMerge)
    : planRebase(repo, sources, own, incoming));
  const isUntouched = course.start === head && course.steps.length === 0;
  return {
    ...course,
    branch,
    head,
    method,
    remote,
    target,
    takenCount: incoming.commits.length,
    replacesRemote: incoming.commits.length > 0 ? { needsForce: incoming.replacedBy === "git" } : undefined,
    cutFrom: wantsMerge ? undefined : sources.cutFrom,
    warnings: [
      holdsMerge && !wantsMerge && !isUntouched && "The branch holds a merge, so it is merged and not rebased.",
      course.steps.some((step) => "merge" in step && step.replaced?.length) &&
        `The commits that were rewritten here stay in the history, under those of ${remote?.name}. The files are as rewritten.`,
      incoming.replacedBy === "git" && `Commits of ${remote?.name} that plain git rewrote here are not taken back in.`,
    ].filter((warning) => typeof warning === "string"),
  };
}

async function findIncoming(repo: Repository, remote: Source, target: Source | null): Promise<Incoming> {
  const head = repo.head as string;
  const known = [head, ...(target ? [target.sha] : [])];
  const all = await readStoredCommits(repo, [remote.sha, "--not", ...known]);
  // A trunk is never forced, so whatever its remote has must come in.
  if (all.length === 0 || !target) return { commits: all };

  const recorded = loadReplacements(repo);
  const past = await readBranchPast(repo, repo.branch as string);
  const notReplaced = async (tips: string[]): Promise<StoredCommit[]> => {
    const left = new Set(await listCommits(repo, [remote.sha], [...known, ...tips]));
    return all.filter(({ sha }) => left.has(sha));
  };
  const own = recorded.filter(({ needsForce }) => !needsForce);
  const afterOurs = await notReplaced(await findReplacedTips(repo, head, own));
  const afterGit = await notReplaced(await findReplacedTips(repo, head, [...past.replacements, ...recorded]));
  // A squash by reset and commit leaves no telling line in the reflog.
  const wasOnBranch = new Set(afterGit.filter(({ sha }) => past.tips.includes(sha)).map(({ sha }) => sha));
  const squashed =
    wasOnBranch.size > 0 && !afterGit.some(isMerge) ? await findHeldCommits(repo, afterGit, head) : new Set();
  const commits = afterGit.filter(({ sha }) => !(squashed.has(sha) && wasOnBranch.has(sha)));
  const left = new Set(all.map(({ sha }) => sha));
  for (const { sha } of commits) left.delete(sha);
  return {
    commits,
    replaced: [...new Set(commits.flatMap(({ parents }) => parents.filter((parent) => left.has(parent))))],
    replacedBy: commits.length < afterOurs.length ? "git" : commits.length < all.length ? "us" : undefined,
  };
}

async function planMerges(
  repo: Repository,
  { remote, target }: Sources,
  incoming: Incoming,
  isAsked: boolean,
): Promise<Course> {
  const course: Course = { start: repo.head as string, steps: [], held: [] };
  const included = [course.start];
  const takesCopies = incoming.replacedBy && !isAsked && !incoming.commits.some(isMerge);
  if (takesCopies) course.steps.push(...picks(incoming.commits));
  for (const source of [!takesCopies && incoming.commits.length > 0 && remote, target]) {
    if (!source || (await listCommits(repo, [source.sha], included)).length === 0) continue;
    included.push(source.sha);
    if (course.steps.length === 0 && (await isAncestor(repo, course.start, source.sha))) course.start = source.sha;
    else course.steps.push({ merge: source, replaced: source === remote ? incoming.replaced : undefined });
  }
  return course;
}

/** One pass gives what a rebase onto the remote branch and then onto the target would. */
async function planRebase(
  repo: Repository,
  sources: Sources,
  own: StoredCommit[],
  incoming: Incoming,
): Promise<Course> {
  const { remote, target } = sources;
  const upstream = target ?? remote;
  if (!upstream) return { start: repo.head as string, steps: [], held: [] };
  const held = await findSuperseded(repo, own, upstream);
  let commits = own;
  if (target && remote && incoming.commits.length > 0) {
    const theirs = await readStoredCommits(repo, [remote.sha, "--not", target.sha]);
    const shared = new Set(theirs.map(({ sha }) => sha));
    const unpushed = own.filter(({ sha }) => !shared.has(sha));
    commits = incoming.replacedBy ? [...own, ...incoming.commits] : [...theirs, ...unpushed];
    for (const sha of await findSuperseded(repo, theirs, target)) held.add(sha);
    if (!incoming.replacedBy) for (const sha of await findSuperseded(repo, unpushed, remote)) held.add(sha);
  }
  return {
    start: upstream.sha,
    steps: picks(commits.filter(({ sha }) => !held.has(sha))),
    held: commits.flatMap(({ sha }) => (held.has(sha) ? sha : [])),
  };
}

/**
 * The commits that `source` holds already, and those that it once had and has since rewritten. A commit that merely
 * vanished from it is kept: it may be the only copy of work that someone forced away.
 */
async function findSuperseded(repo: Repository, commits: StoredCommit[], source: Source): Promise<Set<string>> {
  const superseded = await findHeldCommits(repo, commits, source.sha);
  const tip = commits.at(-1)?.sha;
  const forkPoint =
    tip &&
    (await tryGit(repo, ["merge-base", "--fork-point", "--end-of-options", source.name, tip])).stdout.toString().trim();
  const former = forkPoint ? await listCommits(repo, [forkPoint], [source.sha]) : [];
  if (!tip || former.length === 0) return superseded;

  const successors = new Set((await readStoredCommits(repo, [source.sha, "--not", tip])).map(identityOf));
  const unreplaced = await listCommits(repo, former, await findReplacedTips(repo, source.sha, loadReplacements(repo)));
  for (const commit of commits.filter(({ sha }) => former.includes(sha)))
    if (successors.has(identityOf(commit)) || !unreplaced.includes(commit.sha)) superseded.add(commit.sha);
  return superseded;
}
