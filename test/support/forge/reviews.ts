import type { Hub, InlineNote, Pull, Review } from "./hub.ts";
import type { Place, Protection, PullActions, TestReview } from "./types.ts";

// Reviews, threads and rules, as both doubles keep them.

export function threadsOf(pull: Pull): InlineNote[][] {
  const ids = new Set(pull.inline.map(({ thread }) => thread));
  return [...ids].map((id) => pull.inline.filter(({ thread }) => thread === id));
}

export function startThread(
  hub: Hub,
  pull: Pull,
  author: string,
  { body, side = "new", ...place }: NonNullable<TestReview["comments"]>[number],
  isPending = false,
): InlineNote {
  const note = hub.note(author, body);
  const version = { base: hub.changesOf(pull).mergeBase, sha: hub.tipsOf(pull).head };
  pull.inline.push({ ...note, ...place, ...version, side, thread: note.id, isPending });
  return pull.inline[pull.inline.length - 1];
}

export function addReply(hub: Hub, pull: Pull, first: InlineNote, author: string, body: string): InlineNote {
  pull.inline.push({ ...first, ...hub.note(author, body) });
  return pull.inline[pull.inline.length - 1];
}

export function addReview(hub: Hub, pull: Pull, author: string, review: TestReview, sha = hub.tipsOf(pull).head): void {
  const { verdict = "commented", body = "", comments = [] } = review;
  pull.reviews.push({ ...hub.note(author, body), verdict, sha });
  for (const comment of comments) startThread(hub, pull, author, comment, verdict === "pending");
}

/** Each reviewer's last approval or request for changes. */
export function verdictsOf(pull: Pull): Review[] {
  const verdicts = pull.reviews.filter(({ verdict }) => verdict === "approved" || verdict === "changes-requested");
  return [...new Map(verdicts.map((review) => [review.author, review])).values()];
}

export function approvalsOf(pull: Pull): Review[] {
  return verdictsOf(pull).filter(({ verdict }) => verdict === "approved");
}

export function protectionOf({ repository, targetBranch }: Pull): Protection {
  return repository.protections.get(targetBranch) ?? {};
}

export function lacksApprovals(pull: Pull): boolean {
  const counted = approvalsOf(pull).filter(({ author }) => pull.repository.writers.includes(author));
  return counted.length < (protectionOf(pull).requiredApprovals ?? 0);
}

export function checksAt({ checks }: Pull["repository"], sha: string): typeof checks {
  return checks.filter((check) => check.sha === sha);
}

export function actionsOn(hub: Hub, pull: Pull): PullActions {
  function firstAt({ path, line }: Place): InlineNote {
    const first = pull.inline.find((note) => note.path === path && note.line === line);
    if (!first) throw new Error(`No thread is at ${path}:${line}`);
    return first;
  }
  return {
    review: async ({ login }, review) => addReview(hub, pull, login, review),
    reply: async ({ login }, place, body) => void addReply(hub, pull, firstAt(place), login, body),
    comment: async ({ login }, body) => void pull.comments.push(hub.note(login, body)),
    async deleteThread(place) {
      const { thread } = firstAt(place);
      pull.inline = pull.inline.filter((note) => note.thread !== thread);
    },
    resolveThread: async (place) => void pull.resolvedThreads.push(firstAt(place).thread),
    async merge(_, method) {
      if (!hub.merge(pull, method)) throw new Error("The pull request has conflicts");
    },
    close: async () => hub.close(pull),
  };
}
