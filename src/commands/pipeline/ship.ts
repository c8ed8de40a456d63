import { digest, showFiles } from "../../domain/diff/render.ts";
import { configError, Failure } from "../../domain/failure.ts";
import type { Material } from "../../domain/prompt.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { firstLine, once, plural } from "../../domain/text.ts";
import type { Completion } from "../../engine/command.ts";
import { readCommits } from "../../git/log.ts";
import { type Position, readOperation } from "../../git/repository.ts";
import {
  checkNewBranch,
  nameInherited,
  offerBranchName,
  onBranch,
  type RemoteBranches,
  switchToNewBranch,
} from "../../steps/branch/new-branch.ts";
import { findTarget } from "../../steps/branch/target.ts";
import { isTrunk } from "../../steps/branch/trunk.ts";
import type { SplitMode } from "../../steps/commit/plan.ts";
import { assertNoPatchUnderway } from "../../steps/commit/series.ts";
import { needsBranchSlot, startSlot } from "../../steps/journal/push.ts";
import { blockedRoundSlot } from "../../steps/journal/review.ts";
import { workSlot } from "../../steps/journal/snapshot.ts";
import { readSubjectsEarly } from "../../steps/message/writer.ts";
import { skippedReport } from "../../steps/pull-request/prepare.ts";
import { routeFor } from "../../steps/push/route.ts";
import type { RoundVerdict } from "../../steps/review/round.ts";
import { NothingToTake } from "../../steps/snapshot/left-out.ts";
import type { Snapshot } from "../../steps/snapshot/snapshot.ts";
import type { SnapshotOptions } from "../../steps/snapshot/take.ts";
import { commitChange, offerCommits, takeChange, takeChangeIfAny } from "./change.ts";
import type { Job } from "./job.ts";
import {
  describePush,
  findEarlierCommits,
  nameUncommitted,
  type Publishing,
  type PublishOptions,
  planPublishing,
  pushReviewed,
  startingPoint,
  UNNAMED_BRANCH,
} from "./publish.ts";
import { reviewChange } from "./review.ts";

/** Enough of the diff to name it. */
const NAMING_CHARS = 8000;

interface ShipOptions extends Omit<PublishOptions, "newBranch"> {
  /** Which uncommitted changes to take. Absent to ship only commits. */
  take?: SnapshotOptions;
  branch?: string;
  split: SplitMode;
  /** What the messages must cover. */
  request?: string;
  pushes: boolean;
}

/** Does whichever of these are still needed, in one pause: branch, plan, review, commit, push, pull request. */
export async function shipChange(job: Job, options: ShipOptions): Promise<Completion & { sha?: string }> {
  const { ctx, repo, report } = job;
  assertNoPatchUnderway(repo);
  if (options.take) readSubjectsEarly(ctx, repo);
  const onRemote = once(async () => (options.pushes ? listRemoteBranches(job) : []));
  const newBranch = await planBranch(job, options, onRemote);
  if (newBranch !== undefined) nameInherited(ctx, repo);
  const opensPullRequest = options.pushes && options.opensPullRequest;
  report({ pullRequestCreation: { ...skippedReport(ctx), enabled: opensPullRequest } });
  const publishing = options.pushes
    ? await planPublishing(job, { ...options, newBranch, opensPullRequest })
    : undefined;
  const snapshot = await takeUncommitted(job, options);
  const start = snapshot ?? startingPoint(job);
  const earlier = await findEarlierCommits(job, publishing, start.head, snapshot);
  if (!snapshot) await assertSomethingToShip(job, start, publishing);

  const name =
    newBranch === UNNAMED_BRANCH
      ? await offerBranchName(ctx, repo, () => describeWork(job, snapshot, start), onRemote)
      : newBranch;
  const offered =
    snapshot &&
    (await offerCommits(job, { ...snapshot, branch: name ?? snapshot.branch }, options.split, options.request));
  const needsReview = snapshot !== undefined || (earlier?.commits.length ?? 0) > 0;
  const verdict = needsReview ? await reviewChange(job, { snapshot, offered, commits: earlier }) : undefined;
  if (ctx.isDryRun)
    return describeSteps(job, { newBranch, snapshot, publishing, needsReview: needsReview && !verdict });
  const change = { head: start.head, snapshot, maySplit: offered?.labels !== undefined };
  await publishing?.pullRequest?.offer(change);
  ctx.turns.pauseIfWaiting();

  if (name && !snapshot) await switchToNewBranch(ctx, repo, name, start);
  const sha =
    snapshot && offered
      ? await commitChange(job, await onBranch(ctx, snapshot, name), offered, verdict as RoundVerdict)
      : (start.head as string);
  const reviewed = { commits: verdict?.commits ?? [], skipsNothing: !offered?.plan?.skipped?.length };
  const pushed =
    publishing &&
    (await pushReviewed(job, publishing, { branch: name ?? start.branch, sha, head: start.head, reviewed }));
  if (!pushed)
    return {
      status: "passed",
      summary: snapshot ? `Reviewed and committed${name ? ` on ${name}` : ""}.` : "Nothing was pushed.",
    };
  await publishing.pullRequest?.open({ ...change, destination: pushed.destination, sha });
  return { status: "passed", summary: describePush(pushed, snapshot !== undefined), sha };
}

/** The branch to create, if the work must not stay where it is: on a trunk that has a remote, or on no branch. */
async function planBranch(
  { ctx, repo }: Job,
  { branch, toTrunk }: ShipOptions,
  onRemote: RemoteBranches,
): Promise<string | undefined> {
  const isNeeded = (): Promise<boolean> =>
    ctx.session.read(needsBranchSlot(repo), async () => {
      if (repo.branch === null) return readOperation(repo) === null;
      const route = routeFor(ctx, repo, repo.branch, toTrunk ?? false);
      const first = await route.plan();
      if (!first.destination)
        return !toTrunk && first.settings.names.length > 0 && isTrunk(ctx, repo.branch, undefined);
      return (first.defaultBranch ? first : await route.finalPlan().catch(() => first)).skipReason !== undefined;
    });
  if (branch === undefined) return (await isNeeded()) ? UNNAMED_BRANCH : undefined;
  const name = await checkNewBranch(ctx, repo, branch, onRemote);
  if (name === undefined && (await isNeeded()))
    throw configError(`${branch} is a trunk.`, "Name a new branch, or leave out --branch.");
  return name;
}

/** A clone may follow only some of the remote's branches. One that does not answer holds nothing up. */
async function listRemoteBranches({ ctx, repo }: Job): Promise<string[]> {
  const route = routeFor(ctx, repo, UNNAMED_BRANCH);
  if (!(await route.plan()).destination) return [];
  return route.refs().then(
    ({ tips }) => [...tips.keys()],
    () => [],
  );
}

/** A run that began with nothing uncommitted takes up later edits only as the fix after a block. */
async function takeUncommitted(job: Job, { take }: ShipOptions): Promise<Snapshot | undefined> {
  const { ctx, repo } = job;
  if (ctx.session.recall(workSlot(repo))) {
    return takeChange(job, take ?? { stage: "never" }).catch((error: unknown) => {
      if (!(error instanceof NothingToTake)) throw error;
      throw new Failure(
        error.code,
        error.message,
        `To ship the commits as they are, start afresh: ${ctx.spell("ship")}`,
      );
    });
  }
  if (!take) return undefined;
  if (!ctx.session.recall(startSlot(repo)) || ctx.session.recall(blockedRoundSlot(repo)))
    return takeChangeIfAny(job, take);
  if (!take.paths?.length) nameUncommitted(job);
  return undefined;
}

async function assertSomethingToShip(
  { ctx, repo }: Job,
  { branch, head }: Position,
  publishing: Publishing | undefined,
): Promise<void> {
  // A later run may find the branch merged, and still has its result to give.
  if (ctx.session.path) return;
  const canPush = head && publishing && (await publishing.route.plan()).destination;
  const target = canPush ? await findTarget(ctx, repo) : undefined;
  if (canPush && !(target?.remote && target.forkPoint === head)) return;
  const commits = target
    ? `${branch ?? "HEAD"} has no commit that ${target.remote}/${target.name} lacks`
    : "there is nothing to push, or nowhere";
  throw new Failure("NO_CHANGES", `There is nothing to commit, and ${commits}.`, "Make a change, then run this again.");
}

async function describeWork(
  { ctx, repo }: Job,
  snapshot: Snapshot | undefined,
  { head }: Position,
): Promise<Material[]> {
  if (snapshot) {
    const text = digest(showFiles(await snapshot.files()), NAMING_CHARS);
    return [{ title: "staged diff", subject: snapshot.key, digest: true, text }];
  }
  const forkPoint = (await findTarget(ctx, repo))?.forkPoint;
  const commits = await readCommits(repo, ["-n20", head as string, ...(forkPoint ? ["--not", forkPoint] : [])]);
  const text = await maskSecrets(commits.map(({ message }) => firstLine(message)).join("\n"));
  return [{ title: "subjects of the commits", subject: "subjects", text }];
}

interface Steps {
  newBranch?: string;
  snapshot?: Snapshot;
  publishing?: Publishing;
  needsReview: boolean;
}

async function describeSteps(
  { report }: Job,
  { newBranch, snapshot, publishing, needsReview }: Steps,
): Promise<Completion> {
  const remote = (await publishing?.route.plan())?.destination?.remote;
  const steps = [
    newBranch && "make a branch",
    needsReview && "review",
    snapshot && `commit ${plural(snapshot.fileCount, "file")}`,
    remote && `push to ${remote}`,
    remote && publishing?.opensPullRequest && "open a pull request if there is none",
  ];
  report({ phase: "preflight" });
  return { status: "ready", summary: `Would ${steps.filter(Boolean).join(", ")}. Nothing was changed.` };
}
