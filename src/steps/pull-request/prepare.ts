import { Failure, messageOf } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import type { Destination } from "../../git/push.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { type CreationReport, EXPECTED_DESTINATION } from "../journal/pull-request.ts";
import type { PushPlan } from "../push/destination.ts";
import type { Change } from "./content.ts";
import { findRepositoryAccess, type RepositoryAccess, recordedRemotes } from "./forge-access.ts";

export interface PullRequestStage {
  /** Adds the `pr-content` turn to the one pause, if a pull request will be opened. */
  offer(change: Change): Promise<void>;
  /** Called once `sha` is pushed. */
  open(pushed: Change & { destination: Destination; sha: string }): Promise<void>;
}

export function skippedReport(ctx: Context): CreationReport {
  const enabled = ctx.config.pullRequestCreation.autoCreateAfterPush;
  const unknown = { platform: null, sourceBranch: null, targetBranch: null, title: null, url: null, error: null };
  return { enabled, status: "skipped", ...unknown, warnings: [] };
}

/**
 * Decides, without the network, whether a push could be followed by a pull request. With `isNewBranch` the branch has
 * no name yet, so only the plan's remote counts. The code that talks to a forge loads only if there is one.
 */
export async function preparePullRequest(
  ctx: Context,
  repo: Repository,
  pushPlan: () => Promise<PushPlan>,
  report: (creation: CreationReport) => void,
  { isNewBranch = false, isDraft = false } = {},
): Promise<PullRequestStage> {
  const isSkipped = ({ branch }: Destination): boolean => ctx.config.pullRequestCreation.skipBranches.includes(branch);
  const findAccess = async (): Promise<RepositoryAccess | Failure> =>
    findRepositoryAccess(ctx, await recordedRemotes(ctx, repo, pushPlan));
  const expected = await ctx.session.read(EXPECTED_DESTINATION, async () => {
    const { destination, skipReason } = await pushPlan();
    return ((isNewBranch || !skipReason) && destination) || null;
  });
  // Before the snapshot is scanned, so that a borrowed token is among the secrets that it looks for.
  const early = expected && (isNewBranch || !isSkipped(expected)) ? await findAccess() : undefined;

  return {
    async offer(change) {
      if (!expected || !early || early instanceof Failure) return;
      const { offerText } = await import("./open.ts");
      await offerText(ctx, { repo, access: early, destination: expected, isNewBranch }, change);
    },

    async open({ destination, sha, ...change }) {
      let creation = skippedReport(ctx);
      const add = (fields: Partial<CreationReport>): void => {
        creation = { ...creation, ...fields };
        report(creation);
      };
      add({ sourceBranch: destination.branch });
      if (isSkipped(destination))
        return add({ warnings: [`No pull request is opened from ${destination.branch}: it is in skipBranches.`] });
      const access = early ?? (await findAccess());
      if (access instanceof Failure)
        add({ warnings: [`No pull request was opened. ${access.message} ${access.hint}`] });
      else {
        add({ platform: access.site.provider });
        const { openAfterPush } = await import("./open.ts");
        await openAfterPush(ctx, { repo, access, destination }, { ...change, sha, isDraft }, add).catch(
          async (error) => {
            if (!ctx.session.paused) add({ status: "error", error: await maskSecrets(messageOf(error)) });
            throw error;
          },
        );
      }
      for (const warning of creation.warnings) ctx.warn(warning);
    },
  };
}
