import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CommitterSettings } from "../../config/committer-file.ts";
import { readSkillFile } from "../../config/skill-file.ts";
import { fileInEachFolder } from "../../domain/diff/entries.ts";
import { fileName, foldersAbove, unquotePath } from "../../domain/diff/paths.ts";
import { digest, showFiles } from "../../domain/diff/render.ts";
import { Failure } from "../../domain/failure.ts";
import { type Draft, type Guidance, messageGuidance, messagePrompt } from "../../domain/message/prompt.ts";
import { type MessageRules, messageProblem, shapeGenerated, shapeProvided } from "../../domain/message/rules.ts";
import { findTicket } from "../../domain/message/ticket.ts";
import { type Material, WrongAnswer } from "../../domain/prompt.ts";
import { assertCleanText, maskSecrets } from "../../domain/secrets/gate.ts";
import { firstLine, once, shorten } from "../../domain/text.ts";
import { unwrapText } from "../../domain/unwrap.ts";
import { readCommits } from "../../git/log.ts";
import type { Git } from "../../git/run.ts";
import type { Turn } from "../../session/turns.ts";
import type { Context } from "../context.ts";
import { messageSkillSlot } from "../journal/message.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { MessageSettings } from "./settings.ts";
import { messageSettings } from "./settings.ts";

/** How the messages of one snapshot are asked for and checked. */
export interface MessageWriter {
  settings: MessageSettings;
  rules: MessageRules;
  guidance(): Promise<Guidance>;
  /** The diff within the message budget. */
  material(labels?: Map<string, string[]>): Promise<Material>;
  /** Cleans and checks a message from the agent. */
  accept(content: unknown): Promise<string>;
  /** The opt-in message made from the diff alone. */
  fallback(): Promise<string | undefined>;
}

interface WriterOptions {
  /** What the user wants the messages to cover. */
  request?: string;
  /** Given by `commit`, whose defaults come from the committer file. */
  committer?: CommitterSettings;
}

export const MESSAGE_LABEL = "(commit message)";
const STYLE_SAMPLES = 15;

export async function loadMessageWriter(
  ctx: Context,
  snapshot: Snapshot,
  { request, committer }: WriterOptions = {},
): Promise<MessageWriter> {
  const { repo } = snapshot;
  const settings = messageSettings(ctx, committer);
  const followsSubjects = settings.language === "auto" || settings.matchRepoStyle;
  const subjects = once(async () => (followsSubjects ? recentSubjects(repo, snapshot.head) : []));
  const { skill, validation, language, matchRepoStyle } = settings;
  const rules: MessageRules = {
    ...validation,
    structure: settings.structure,
    insistsOnBody: "commitMessage.structure" in ctx.sources,
    scope: settings.scope,
    ticket: validation.extractTicketIdFromBranch ? findTicket(snapshot.branch ?? "") : undefined,
    requiresTicket: validation.requireTicketIdInMessage,
  };
  const { customSkill } = await ctx.session.read(messageSkillSlot(repo), () => ({
    customSkill: readSkillFile("commitMessage.skill.path", skill.path, repo.root),
  }));

  return {
    settings,
    rules,
    guidance: once(async () => {
      const [recentSubjects, packageNames] = await Promise.all([subjects(), touchedPackages(snapshot)]);
      const guide = {
        style: skill.id,
        customSkill,
        tuning: skill.promptTuning,
        language,
        request,
        recentSubjects,
        packageNames,
      };
      return messageGuidance(rules, { ...guide, matchesRepoStyle: matchRepoStyle }, repo.root);
    }),
    async material(labels) {
      const text = digest(showFiles(await snapshot.files(), { labels }), settings.maxDiffChars);
      return { title: "staged diff", subject: snapshot.key, digest: true, text };
    },
    async accept(content) {
      const text = unwrapText(content);
      await assertCleanText(text, MESSAGE_LABEL, ctx.secrets);
      return shapeGenerated(text, rules);
    },
    async fallback() {
      if (!settings.deterministicFallback) return undefined;
      const { describeChange } = await import("../../domain/message/describe.ts");
      const text = describeChange(await snapshot.files(), rules, matchRepoStyle ? await subjects() : []);
      try {
        return (
          text && shapeGenerated(text, { ...rules, structure: rules.insistsOnBody ? rules.structure : "subjectBody" })
        );
      } catch (error) {
        if (error instanceof WrongAnswer) return undefined;
        throw error;
      }
    },
  };
}

export function messageTurn(key: string, writer: MessageWriter, draft?: Draft): Turn<string> {
  return {
    key,
    purpose: "commit-message",
    failureCode: "COMMIT_MESSAGE_INVALID",
    prompt: async () => messagePrompt(...(await Promise.all([writer.guidance(), writer.material()])), draft),
    parse: writer.accept,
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
    const turn = messageTurn(`${key}-${index}`, writer, { author: "agent", text });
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

/** Newest first, masked and cut short. */
export async function recentSubjects(git: Git, head: string | null): Promise<string[]> {
  const commits = head ? await readCommits(git, [`-n${STYLE_SAMPLES}`, "--no-merges", head]) : [];
  const subjects = await maskSecrets(commits.map(({ message }) => firstLine(message)).join("\n"));
  return subjects
    .split("\n")
    .filter(Boolean)
    .map((subject) => shorten(subject, 100));
}

/** The workspace packages that hold a changed file. */
async function touchedPackages({ repo, raw }: Snapshot): Promise<string[]> {
  const chains = fileInEachFolder(raw).map((gitPath) => foldersAbove(unquotePath(gitPath)));
  const packages = new Set(
    [...new Set(chains.flat())].filter((folder) => existsSync(`${repo.root}/${folder}/package.json`)),
  );
  const folders = new Set(chains.flatMap((chain) => chain.find((folder) => packages.has(folder)) ?? []));
  if (folders.size === 0) return [];

  const { readPackageJSON } = await import("pkg-types");
  const names = new Set<string>();
  for (const folder of folders) {
    // A manifest that does not parse yet still marks a package, which its folder then names.
    const { name } = await readPackageJSON(join(repo.root, folder, "package.json")).catch(() => ({ name: undefined }));
    names.add(fileName(typeof name === "string" ? name : folder));
  }
  return [...names].filter((name) => /^[\p{L}\d._-]{1,50}$/u.test(name));
}
