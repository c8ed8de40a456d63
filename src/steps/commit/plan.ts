import { Failure } from "../../domain/failure.ts";
import type { MessageSource } from "../../domain/message/names.ts";
import type { Draft } from "../../domain/message/prompt.ts";
import { signed } from "../../domain/message/rules.ts";
import { acceptMessages } from "../../domain/split/accept-messages.ts";
import {
  type Change,
  type Grain,
  idsByPath,
  listChanges,
  type PlannedCommit,
  resolvePlan,
} from "../../domain/split/changes.ts";
import { planPrompt } from "../../domain/split/prompt.ts";
import type { Context } from "../context.ts";
import { changesSlot } from "../journal/commit.ts";
import { lastMessageSlot } from "../journal/message.ts";
import { checkProvided, type MessageWriter, messageTurn } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";

export type SplitMode = "auto" | "off" | Grain;

export interface CommitPlan {
  source: MessageSource;
  /** A commit with no `changes` takes the whole snapshot. */
  commits: { message: string; changes?: Change[] }[];
  /** The changes that stay uncommitted, wholly or in part. */
  skipped?: Change[];
  /** git's own message for a merge, cherry-pick or revert is passed on as git wrote it. */
  keepsGitMessage?: boolean;
}

export interface OfferedPlan {
  /** Undefined until the agent has answered. */
  plan: CommitPlan | undefined;
  /** The change ids that the plan refers to, for whatever else shows this diff. */
  labels?: Map<string, string[]>;
}

export function singleCommit(message: string, source: MessageSource): CommitPlan {
  return { source, commits: [{ message }] };
}

/** Decides the commits and their messages, offering a turn if the agent is needed. It does not pause. */
export async function offerCommitPlan(
  ctx: Context,
  snapshot: Snapshot,
  writer: MessageWriter,
  split: SplitMode,
): Promise<OfferedPlan> {
  const { autoGenerate, hybridGenerate } = writer.settings;
  const input = writer.settings.input.trim();
  const { operation } = snapshot;
  if (operation && split !== "off")
    ctx.warn("A merge, rebase or cherry-pick is in progress, so the change is not split.");
  if (input && !hybridGenerate) return { plan: singleCommit(checkProvided(input, writer.rules), "provided") };
  if (!input && operation?.message) {
    const plan = singleCommit(signed(operation.message, writer.rules), "provided");
    return { plan: { ...plan, keepsGitMessage: !writer.rules.signOff } };
  }
  if (!input && !autoGenerate) {
    throw new Failure(
      "COMMIT_MESSAGE_REQUIRED",
      "No commit message was given, and commitMessage.autoGenerate is off.",
      "Provide the message, or turn that setting on.",
    );
  }
  if (split !== "off" && !operation && !input) {
    const grain = split === "auto" ? "hunks" : split;
    const changes = await ctx.session.read(changesSlot(snapshot), async () =>
      listChanges(await snapshot.files(), grain),
    );
    if (split !== "auto" || changes.length > 1) return offerSplit(ctx, snapshot, writer, changes);
  }

  const earlier = ctx.session.recall(lastMessageSlot(snapshot.repo));
  const draft: Draft | undefined = input
    ? { author: "user", text: input }
    : earlier
      ? { author: "agent", text: earlier }
      : undefined;
  const message = await ctx.turns.offer({
    ...messageTurn(`${snapshot.key}:message`, writer, draft),
    fallback: () => fallBack(ctx, writer),
  });
  if (message === undefined) return { plan: undefined };
  if (message !== earlier) ctx.session.record(lastMessageSlot(snapshot.repo), message);
  return { plan: singleCommit(message, input ? "hybrid" : "generated") };
}

async function offerSplit(
  ctx: Context,
  snapshot: Snapshot,
  writer: MessageWriter,
  changes: Change[],
): Promise<OfferedPlan> {
  const labels = idsByPath(changes);
  const planned = await ctx.turns.offer<PlannedCommit[]>({
    key: `${snapshot.key}:plan`,
    purpose: "commit-plan",
    prompt: async () => planPrompt(...(await Promise.all([writer.guidance(), writer.material(labels)])), changes),
    parse: (content) => readPlan(content, changes, snapshot, writer),
    fallback: async () => {
      const message = await fallBack(ctx, writer);
      return message === undefined ? undefined : [{ message, ids: changes.map(({ id }) => id) }];
    },
  });
  return { plan: planned && { source: "generated", ...resolvePlan(planned, changes) }, labels };
}

async function readPlan(
  content: unknown,
  changes: Change[],
  { files }: Snapshot,
  writer: MessageWriter,
): Promise<PlannedCommit[]> {
  const commits = await (await import("../../domain/split/plan.ts")).parsePlan(content, changes, files);
  await acceptMessages(commits, writer.accept);
  return commits;
}

async function fallBack(ctx: Context, writer: MessageWriter): Promise<string | undefined> {
  const message = await writer.fallback();
  if (message) ctx.warn("The agent gave no usable message, so one was made from the diff.");
  return message;
}

/** One commit of all of the snapshot. */
export function isWholeSnapshot({ commits, skipped }: CommitPlan): boolean {
  return commits.length === 1 && !skipped?.length;
}
