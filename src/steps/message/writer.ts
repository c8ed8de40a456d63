import type { CommitterSettings } from "../../config/committer-keys.ts";
import { readSkillFile } from "../../config/skill-file.ts";
import { digest, showFiles } from "../../domain/diff/render.ts";
import { Failure } from "../../domain/failure.ts";
import { asksForType } from "../../domain/message/commitlint/describe.ts";
import { type Draft, type Guidance, messageGuidance, messagePrompt } from "../../domain/message/prompt.ts";
import {
  bodyOf,
  type MessageRules,
  messageProblem,
  shapeGenerated,
  shapeProvided,
  signed,
} from "../../domain/message/rules.ts";
import { habitOf } from "../../domain/message/subject.ts";
import { type Material, WrongAnswer } from "../../domain/prompt.ts";
import { assertCleanText, maskSecrets } from "../../domain/secrets/gate.ts";
import { firstLine, once, shorten } from "../../domain/text.ts";
import { unwrapText } from "../../domain/unwrap.ts";
import { readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import type { Git } from "../../git/run.ts";
import type { Turn } from "../../session/turns.ts";
import type { Context } from "../context.ts";
import { cutNoteSlot, habitSlot, messageSkillSlot } from "../journal/message.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { touchedPackages } from "./packages.ts";
import { lacksSignOff, loadStatedRules, ownSignOff, rulesForProvided } from "./rules.ts";
import { isSet, type MessageSettings, messageSettings } from "./settings.ts";

/** How the messages of one change are asked for and checked. */
export interface MessageWriter {
  settings: MessageSettings;
  /** The rules for a message that the user gave. */
  rules: MessageRules;
  /** `isForHook`: a commit-msg hook has refused a message, so its wishes come before `structure`. */
  guidance(isForHook?: boolean): Promise<Guidance>;
  /** The diff within the message budget. */
  material(labels?: Map<string, string[]>): Promise<Material>;
  /** Cleans and checks a message from the agent. */
  accept(content: unknown, isForHook?: boolean): Promise<string>;
  /** The text of `--verbatim`, ready to commit. It must be conventional, or obey the repository's commitlint rules. */
  checkVerbatim(text: string): string;
  /** The opt-in message made from the diff alone. */
  fallback(): Promise<string | undefined>;
}

/** What a writer needs to know of a change. */
export type DescribedChange = Pick<Snapshot, "repo" | "key" | "head" | "branch" | "raw" | "files">;

interface WriterOptions {
  /** What the user wants the messages to cover. */
  request?: string;
  /** Given by `commit`, which also enforces the style that the other commands only ask for. */
  committer?: CommitterSettings;
}

export const MESSAGE_LABEL = "(commit message)";
const STYLE_SAMPLES = 15;

export async function loadMessageWriter(
  ctx: Context,
  change: DescribedChange,
  { request, committer }: WriterOptions = {},
): Promise<MessageWriter> {
  const { repo } = change;
  const settings = messageSettings(ctx, committer);
  const { skill, language, matchRepoStyle } = settings;
  const stated = await loadStatedRules(ctx, repo, change.branch, settings);
  const { customSkill } = await ctx.session.read(messageSkillSlot(repo), () => ({
    customSkill: readSkillFile(ctx, "commitMessage", repo.root),
  }));
  const subjects = once(() => recentSubjects(ctx, repo, change.head));
  const habit = once(async () =>
    settings.isStyleChosen || asksForType(stated.lint)
      ? habitOf([])
      : ctx.session.read(habitSlot(repo), async () => habitOf(await subjects())),
  );
  const enforcesStyle = committer && !stated.lint && !skill.path && !isSet(ctx, "validation.protocol");
  const generatedRules = async (isForHook = false): Promise<MessageRules> => {
    const rules = { ...stated, enforcesStructure: stated.enforcesStructure && !isForHook };
    const found = enforcesStyle ? await habit() : undefined;
    if (!found?.isConventional) return rules;
    return { ...rules, protocol: skill.id, customTypes: [...rules.customTypes, ...found.ownTypes] };
  };
  const noteCut = (note: string | null | undefined): void => void (note && ctx.warn(note));
  noteCut(ctx.session.recall(cutNoteSlot(change)));

  return {
    settings,
    rules: rulesForProvided(ctx, stated, committer !== undefined),
    async guidance(isForHook) {
      const [rules, { isConventional }, packageNames] = await Promise.all([
        generatedRules(isForHook),
        habit(),
        touchedPackages(change),
      ]);
      const guide = {
        style: isConventional ? skill.id : ("repository" as const),
        customSkill,
        tuning: skill.promptTuning,
        language,
        matchesRepoStyle: matchRepoStyle,
        recentSubjects: language === "auto" || matchRepoStyle || !isConventional ? await subjects() : [],
        packageNames,
        signOffToWrite: lacksSignOff(rules) ? await ownSignOff(ctx, repo) : undefined,
        request,
      };
      return messageGuidance(rules, guide, repo.root);
    },
    async material(labels) {
      const text = digest(showFiles(await change.files(), { labels }), settings.maxDiffChars);
      return { title: "staged diff", subject: change.key, digest: true, text };
    },
    async accept(content, isForHook) {
      const text = unwrapText(content);
      await assertCleanText(text, MESSAGE_LABEL, ctx.secrets);
      const message = shapeGenerated(text, await generatedRules(isForHook));
      const note = describeCut(text, message);
      if (note || isForHook) noteCut(ctx.session.record(cutNoteSlot(change), note));
      return message;
    },
    checkVerbatim(text) {
      const message = signed(text.replace(/\n+$/, ""), stated);
      const problem = messageProblem(message, { ...stated, protocol: "conventional" });
      if (!problem) return message;
      throw new Failure(
        "COMMIT_MESSAGE_INVALID",
        problem,
        "Correct --verbatim, or use --commit-message, which takes any words.",
      );
    },
    async fallback() {
      if (!settings.deterministicFallback) return undefined;
      const { describeChange } = await import("../../domain/message/describe.ts");
      const rules = await generatedRules();
      const { isConventional } = await habit();
      const text = describeChange(await change.files(), rules, matchRepoStyle ? await subjects() : [], isConventional);
      try {
        return text && shapeGenerated(text, rules);
      } catch (error) {
        if (error instanceof WrongAnswer) return undefined;
        throw error;
      }
    },
  };
}

function describeCut(answer: string, message: string): string | null {
  const lost = bodyOf(answer)
    .split("\n")
    .filter((line) => !message.includes(line.trim()));
  if (lost.length === 0) return null;
  return `The settings ask for a subject only (structure or detailed_body), so the body was cut: ${JSON.stringify(shorten(lost.join("\n"), 300))}`;
}

export function messageTurn(key: string, writer: MessageWriter, draft?: Draft, isForHook = false): Turn<string> {
  return {
    key,
    purpose: "commit-message",
    failureCode: "COMMIT_MESSAGE_INVALID",
    async prompt() {
      const [guidance, diff] = await Promise.all([writer.guidance(isForHook), writer.material()]);
      return messagePrompt(guidance, diff, writer.rules, draft);
    },
    parse: (content) => writer.accept(content, isForHook),
  };
}

/** Asks for another message once for each refusal by the commit-msg hook, and returns the last. */
export async function rewordAfterRefusals(
  ctx: Context,
  key: string,
  writer: MessageWriter,
  message: string,
  refusals: string[],
): Promise<string> {
  let text = message;
  for (const [index, output] of refusals.entries()) {
    const turn = messageTurn(`${key}-${index}`, writer, { author: "agent", text }, true);
    const reason = `The commit-msg hook refused the message ${JSON.stringify(text)}, saying: ${JSON.stringify(output)}`;
    text = await ctx.turns.ask({ ...turn, retry: { attempt: index + 2, reason } });
  }
  return text;
}

/** The user's own message, ready to commit. */
export function checkProvided(text: string, rules: MessageRules): string {
  const message = shapeProvided(text, rules);
  const problem = messageProblem(message, rules);
  if (problem) throw new Failure("COMMIT_MESSAGE_INVALID", problem, "Run the command again with a corrected message.");
  return message;
}

const earlySubjects = new WeakMap<Context, { head: string | null; subjects: Promise<string[]> }>();

/** For a new run that will ask for a message: git reads them beside the diff, not after it. */
export function readSubjectsEarly(ctx: Context, repo: Repository): void {
  if (ctx.session.path) return;
  const subjects = readSubjects(repo, repo.head);
  subjects.catch(() => {});
  earlySubjects.set(ctx, { head: repo.head, subjects });
}

/** Newest first, masked and cut short. */
export function recentSubjects(ctx: Context, git: Git, head: string | null): Promise<string[]> {
  const early = earlySubjects.get(ctx);
  return early?.head === head ? early.subjects : readSubjects(git, head);
}

async function readSubjects(git: Git, head: string | null): Promise<string[]> {
  const commits = head ? await readCommits(git, [`-n${STYLE_SAMPLES}`, "--no-merges", head]) : [];
  const subjects = await maskSecrets(commits.map(({ message }) => firstLine(message)).join("\n"));
  return subjects
    .split("\n")
    .filter(Boolean)
    .map((subject) => shorten(subject, 100));
}
