import * as z from "zod/mini";
import { memoized } from "../../domain/collections.ts";
import { plural } from "../../domain/text.ts";
import { checksState } from "../checks.ts";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { poll } from "../shared/poll.ts";
import { encodePath, Pull, pullPath, readPull, repoPath, toPullRequest } from "../shared/repos-api.ts";
import type { Check, PullRequest, PullRequestRef, ReadingStanding, Standing } from "../types.ts";
import { readChecks, streamLog } from "./checks.ts";
import { isResolved, type Review, readReviews } from "./threads.ts";

/** About three seconds. Gitea reports a conflict and an unfinished search for one alike. */
const CONFLICT_LOOKS = 5;

const Branch = z.object({
  name: z.string(),
  commit: z.object({ id: z.string() }),
  protected: z.boolean(),
  required_approvals: z.number(),
  enable_status_check: z.boolean(),
  status_check_contexts: z.nullable(z.array(z.string())),
});
type Branch = z.infer<typeof Branch>;

export function readBranch(api: Api, project: string, name: string): Promise<Branch | undefined> {
  return api.get(`${repoPath(project)}/branches/${encodePath(name)}`, Branch).catch(onStatus([404], () => undefined));
}

export function readingStanding(api: Api): ReadingStanding {
  return {
    standing: (ref) => readStanding(api, ref),
    checksOf(refs) {
      const targetOf = memoized((project: string, name: string) => readBranch(api, project, name));
      return Promise.all(
        refs.map(async (ref) => {
          const pull = await readPull(api, ref);
          return checksState(await checksUnder(api, pull, targetOf(pull.project, pull.targetBranch)));
        }),
      );
    },
    streamLog: (log, sink) => streamLog(api, log, sink),
  };
}

function checksUnder(api: Api, pull: PullRequest, target: Promise<Branch | undefined>): Promise<Check[]> {
  return readChecks(
    api,
    pull,
    target.then((rule) => (rule?.enable_status_check && rule.status_check_contexts) || []),
  );
}

async function readStanding(api: Api, ref: PullRequestRef): Promise<Standing> {
  // Neither a draft nor a closed pull request is ever called mergeable.
  const cannotTell = ({ draft, state }: Pull): boolean => Boolean(draft) || state !== "open";
  const seen = await poll(
    () => api.get(pullPath(ref), Pull),
    (now) => Boolean(now.mergeable) || cannotTell(now),
    CONFLICT_LOOKS,
  );
  const pull = toPullRequest(seen);
  const target = readBranch(api, pull.project, pull.targetBranch);
  const [checks, rule, { reviews, conversations }] = await Promise.all([
    checksUnder(api, pull, target),
    target,
    readReviews(api, ref),
  ]);
  const verdicts = standingVerdicts(reviews);
  const approvals = verdicts
    .filter(({ state }) => state === "APPROVED")
    .map(({ user, commit_id, official }) => ({
      login: user?.login ?? "",
      sha: commit_id || null,
      counts: Boolean(official),
    }));
  const missing = (rule?.required_approvals ?? 0) - approvals.filter(({ counts }) => counts).length;
  return {
    pull,
    hasConflicts: cannotTell(seen) ? null : !seen.mergeable,
    checks,
    approvals,
    changesRequestedBy: verdicts.filter(({ state }) => state !== "APPROVED").map(({ user }) => user?.login ?? ""),
    openThreads: conversations.filter((conversation) => !isResolved(conversation)).length,
    // Only admins may read the other rules. Gitea applies them to every merge, and says which one refused.
    blockers: missing > 0 ? [`it needs ${plural(missing, "more approval")}`] : [],
    queue: "none",
  };
}

/** Each reviewer's last approval or request for changes. A later comment withdraws neither. */
function standingVerdicts(reviews: Review[]): Review[] {
  const verdicts = reviews.filter(({ state }) => state === "APPROVED" || state === "REQUEST_CHANGES");
  const latest = new Map(verdicts.map((review) => [review.user?.login, review]));
  return [...latest.values()].filter(({ dismissed }) => !dismissed);
}
