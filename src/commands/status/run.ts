import { showPath } from "../../domain/diff/paths.ts";
import { Failure } from "../../domain/failure.ts";
import { maskStrings } from "../../domain/report/mask.ts";
import { joinLines, listSome, oneLine, plural } from "../../domain/text.ts";
import type { Command } from "../../engine/command.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../../steps/context.ts";
import { findPullRequest, findPushedBranch } from "../../steps/pull-request/find.ts";
import { recordedRemotes } from "../../steps/pull-request/forge-access.ts";
import { waitDeadline } from "../../steps/pull-request/wait.ts";
import type { status } from "./definition.ts";
import { readLocalStatus } from "./local.ts";
import { nextCommand } from "./next.ts";
import { type ForgeStatus, readBranchStatus, readPullStatus } from "./pull.ts";
import type { PullStatus, StatusFields } from "./schema.ts";

export const command: Command<typeof status, StatusFields> = {
  blank: () => ({
    branch: null,
    target: null,
    ahead: 0,
    behind: 0,
    uncommittedFiles: [],
    unreviewedFiles: [],
    pullRequest: null,
    next: null,
  }),
  async run(ctx, flags, report) {
    const deadline = waitDeadline(flags);
    const named = flags.url === undefined ? undefined : await findPullRequest(ctx, flags.url);
    const repo = named ? named.repo : await ctx.repository();
    const remote = named
      ? await readPullStatus(ctx, named, deadline)
      : await askForge(ctx, repo as Repository, deadline);
    const isCheckedOut = !named || remote?.isCheckedOut;
    const local = repo && (await readLocalStatus(ctx, repo, isCheckedOut ? remote?.pull : undefined));
    const pull = remote?.status && {
      ...remote.status,
      hasNewFeedback: remote.hasNewFeedback,
      betterBase: remote.betterBase,
    };
    const next = nextCommand(ctx, {
      local: isCheckedOut ? local : undefined,
      pull,
      isForgeAsked: remote !== undefined,
    });
    report(await maskStrings({ ...local?.fields, pullRequest: remote?.status ?? null }));
    report({ next });
    const isIdle = next === ctx.spell("sync") && local?.fields.behind === 0 && !pull;
    return { status: "ok", summary: `${isIdle ? "Nothing is waiting. To fetch what is new" : "Next"}: ${next}` };
  },
  text: ({ error, summary, branch, target, ahead, behind, uncommittedFiles, unreviewedFiles, pullRequest }) =>
    error
      ? ""
      : joinLines(
          branch &&
            `On ${branch}${target && target !== branch ? `, for ${target}` : ""}: ${plural(ahead, "commit")} to push, ${behind} to take in as last fetched.`,
          listed("Uncommitted", uncommittedFiles.map(showPath)),
          listed("Unreviewed", unreviewedFiles.map(showPath)),
          pullRequest && describePull(pullRequest),
          summary,
        ),
};

/** Undefined if the forge cannot be asked, which fails only a wait. */
async function askForge(
  ctx: Context,
  repo: Repository,
  deadline: number | undefined,
): Promise<ForgeStatus | undefined> {
  const source = await findPushedBranch(ctx, repo);
  if (source instanceof Failure && (!repo.branch || (await recordedRemotes(ctx, repo)).push.length === 0))
    return undefined;
  try {
    if (source instanceof Failure) throw source;
    return await readBranchStatus(ctx, source, deadline);
  } catch (error) {
    if (!(error instanceof Failure) || deadline !== undefined) throw error;
    ctx.warn(`The forge could not be asked for a pull request. ${error.message} ${error.hint}`);
    return undefined;
  }
}

const listed = (label: string, items: string[]): string | false =>
  items.length > 0 && `${label}: ${oneLine(listSome(items))}`;

function describePull(pull: PullStatus): string {
  const { url, state, draft, queued, checks, openThreads, hasConflicts } = pull;
  if (state !== "open") return `${url}: ${state}`;
  const facts = [
    queued ? "in the merge queue" : draft ? "draft" : "open",
    checks === "none" ? "no checks" : `checks ${checks}`,
    openThreads > 0 && plural(openThreads, "open thread"),
    hasConflicts && `conflicts with ${pull.targetBranch}`,
  ];
  return joinLines(
    `${url}: ${facts.filter(Boolean).join(", ")}`,
    listed("Failed", pull.failedChecks),
    listed("Pending", pull.pendingChecks),
    listed("Approved by", pull.approvedBy),
    listed("Changes requested by", pull.changesRequestedBy),
    listed("Cannot merge yet", pull.blockers),
  );
}
