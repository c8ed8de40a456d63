import { Failure } from "../../domain/failure.ts";
import { scanText } from "../../domain/secrets/gate.ts";
import {
  type Conflict,
  decode,
  type FileConflict,
  isUtf8,
  type Resolution,
  type Side,
} from "../../domain/sync/conflict.ts";
import { conflictsPrompt, type ShownConflict } from "../../domain/sync/prompt.ts";
import { diffTexts, readTexts } from "../../git/conflicted-files.ts";
import { LOG } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../context.ts";
import { resolutionsSlot, type SyncPlan } from "../journal/sync.ts";
import { type OpenConflict, type Replay, replayPlan } from "./replay.ts";

/** Any more come in the next turn. */
const MOST_CONFLICTS_IN_A_TURN = 200;

/** Replays the plan, asking for resolutions until no conflict is open. A dry run only finds the first ones. */
export async function replayAndResolve(ctx: Context, repo: Repository, plan: SyncPlan): Promise<Replay> {
  for (;;) {
    const resolutions = ctx.session.recall(resolutionsSlot(repo)) ?? {};
    const replay = await replayPlan(repo, plan, resolutions);
    ctx.debug(`The replay has ${replay.commits.length} new commits and ${replay.open.length} open conflicts`);
    if (replay.open.length === 0 || (ctx.isDryRun && !ctx.turns.hasAnswers)) return replay;

    const open = replay.open.slice(0, MOST_CONFLICTS_IN_A_TURN);
    const conflicts = open.map(({ conflict }) => conflict);
    const answered = await ctx.turns.ask<Record<string, Resolution>>({
      key: `${repo.root}#conflicts:${conflicts.map(({ key }) => key).join()}`,
      purpose: "conflicts",
      failureCode: "UNRESOLVED_CONFLICTS",
      async prompt() {
        const shown: ShownConflict[] = [];
        for (const each of open) shown.push(await showConflict(ctx, repo, each));
        return conflictsPrompt(shown, ctx.secrets.known);
      },
      parse: async (content) =>
        (await import("../../domain/sync/answer.ts")).parseResolutions(content, conflicts, ctx.secrets),
    });
    ctx.session.record(resolutionsSlot(repo), { ...resolutions, ...answered });
  }
}

/** A new run would ask for the resolutions again, so a failure of `work` points to the session that holds them. */
export function keepingAnswers<T>(ctx: Context, repo: Repository, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    const isResumable = error instanceof Failure && error.code !== "REPOSITORY_MOVED";
    if (!isResumable || !ctx.session.recall(resolutionsSlot(repo))) throw error;
    throw error.advising(`To keep the resolutions, use: ${ctx.spellResume()}`);
  });
}

async function showConflict(
  ctx: Context,
  repo: Repository,
  { conflict, revisions }: OpenConflict,
): Promise<ShownConflict> {
  const [target, branch] = await Promise.all([
    findSubject(repo, conflict, "target", revisions.target),
    findSubject(repo, conflict, "branch", revisions.branch),
  ]);
  return {
    conflict,
    subjects: { target, branch },
    edits: "lines" in conflict ? undefined : await findEdits(ctx, repo, conflict),
  };
}

/** The subject of the side's commit that wrote the conflicting lines, or else of its last to touch the file. */
async function findSubject(repo: Repository, conflict: Conflict, side: Side, revisions: string[]): Promise<string> {
  const pathspecs = conflict.paths.map((path) => `:(literal)${path}`);
  const telling = "lines" in conflict ? tellingLine(conflict.lines[side], conflict.lines.ancestor) : undefined;
  const searches = [...(telling ? [[`-S${telling}`, "--", ...pathspecs]] : []), ["--", ...pathspecs], ["--"]];
  for (const search of searches) {
    const found = await runGit(repo, [...LOG, "--no-textconv", "--format=%H %s", ...revisions, ...search]);
    const subject = /^\w+ (.*)/.exec(found)?.[1];
    if (subject !== undefined) return subject;
  }
  return "an earlier resolution";
}

/** Some plain text that only one of the two has. */
function tellingLine(changed: string, ancestor: string): string | undefined {
  const onlyIn = (text: string, other: string): string | undefined =>
    text
      .match(/[!-~][ -~]{0,200}/g)
      ?.slice(0, 50)
      .find((run) => !other.includes(run));
  return onlyIn(changed, ancestor) ?? onlyIn(ancestor, changed);
}

async function findEdits(
  ctx: Context,
  repo: Repository,
  { states, paths }: FileConflict,
): Promise<ShownConflict["edits"]> {
  const stateOf = (side: keyof typeof states): string => states[side][0]?.[1] ?? "";
  const texts = await readTexts(repo, [stateOf("ancestor"), stateOf("target"), stateOf("branch")]);
  const masked = async (bytes: string): Promise<string> =>
    (await scanText(decode(bytes, { isUtf8: isUtf8(bytes) }), paths[0] as string, ctx.secrets.known)).masked;
  const ancestor = await masked(texts.get(stateOf("ancestor")) ?? "");
  const editOf = async (side: Side): Promise<string | undefined> => {
    const text = texts.get(stateOf(side));
    return text === undefined ? undefined : diffTexts(repo, ancestor, await masked(text));
  };
  return { target: await editOf("target"), branch: await editOf("branch") };
}
