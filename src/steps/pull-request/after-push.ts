import { Failure, messageOf } from "../../domain/failure.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import type { Provider } from "../../forge/types.ts";
import type { Destination } from "../../git/push.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { EXPECTED_DESTINATION } from "../journal/pull-request.ts";
import type { PushPlan } from "../push/push.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { type RepositoryReach, reachRepository, recordedRemotes } from "./reach.ts";

/** `pullRequestCreation` in the result of `bridge`. */
export interface CreationReport {
  enabled: boolean;
  status: "skipped" | "created" | "existing" | "error";
  platform: Provider | null;
  sourceBranch: string | null;
  targetBranch: string | null;
  title: string | null;
  url: string | null;
  warnings: string[];
  error: string | null;
}

/** The two moments at which `bridge` deals with a pull request. */
export interface AfterPush {
  /** Adds the `pr-content` turn to the one pause, if a pull request will be opened. */
  offer(snapshot: Snapshot): Promise<void>;
  open(snapshot: Snapshot, destination: Destination, sha: string): Promise<void>;
}

export function skippedReport(ctx: Context): CreationReport {
  const enabled = ctx.config.pullRequestCreation.autoCreateAfterPush;
  const unknown = { platform: null, sourceBranch: null, targetBranch: null, title: null, url: null, error: null };
  return { enabled, status: "skipped", ...unknown, warnings: [] };
}

/** Decides, without the network, whether a push could be followed by a pull request. It fills in `report`. */
export async function prepareAfterPush(
  ctx: Context,
  repo: Repository,
  plan: () => Promise<PushPlan>,
  report: CreationReport,
): Promise<AfterPush> {
  const warn = (message: string): void => {
    report.warnings.push(message);
    ctx.warn(message);
  };
  const reachFrom = async ({ branch }: Destination): Promise<RepositoryReach | Failure | undefined> =>
    ctx.config.pullRequestCreation.skipBranches.includes(branch)
      ? undefined
      : reachRepository(ctx, await recordedRemotes(ctx, repo, plan));
  const expected = await ctx.session.read(EXPECTED_DESTINATION, async () => {
    const { destination, skipReason } = await plan();
    return (!skipReason && destination) || null;
  });
  // Before the snapshot is scanned, so that a borrowed token is among the secrets that it looks for.
  const early = expected && (await reachFrom(expected));

  return {
    async offer(snapshot) {
      if (!early || early instanceof Failure) return;
      const { offerForSnapshot } = await import("./from-snapshot.ts");
      await offerForSnapshot(ctx, { repo, reach: early, destination: expected }, snapshot);
    },

    async open(snapshot, destination, sha) {
      report.sourceBranch = destination.branch;
      const reach = destination.branch === expected?.branch ? early : await reachFrom(destination);
      if (!reach) {
        report.warnings.push(`No pull request is opened from ${destination.branch}: it is in skipBranches.`);
        return;
      }
      if (reach instanceof Failure) return warn(`No pull request was opened. ${reach.message} ${reach.hint}`);
      report.platform = reach.site.provider;
      try {
        const { openForSnapshot } = await import("./from-snapshot.ts");
        for (const warning of await openForSnapshot(ctx, { repo, reach, destination }, snapshot, sha, report))
          warn(warning);
      } catch (error) {
        if (!ctx.session.paused) Object.assign(report, { status: "error", error: await maskSecrets(messageOf(error)) });
        throw error;
      }
    },
  };
}
