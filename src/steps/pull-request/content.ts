import { unquotePath } from "../../domain/diff/paths.ts";
import { digest, showFiles } from "../../domain/diff/render.ts";
import { configError, Failure } from "../../domain/failure.ts";
import { languageGuidance } from "../../domain/message/prompt.ts";
import type { Material, Prompt } from "../../domain/prompt.ts";
import {
  type Content,
  contentPrompt,
  type Part,
  TITLE_CHARS,
  titleProblem,
} from "../../domain/pull-request/content.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { firstLine, shorten, squeeze } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import type { Turn } from "../../session/turns.ts";
import type { Context } from "../context.ts";
import { readDiff } from "../diff/read-diff.ts";
import { COMMITS_UNDER_REVIEW } from "../journal/review.ts";
import { recentSubjects } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { PushedBranch } from "./forge-access.ts";
import { readTemplate, type Template } from "./template.ts";

/** The branch as the run found it, and the change that is about to be committed on it, if there is one. */
export interface Change {
  head: string | null;
  snapshot?: Snapshot;
  /** The snapshot may become several commits. */
  maySplit?: boolean;
}

/** The work that a pull request will hold. */
interface BranchWork extends Change {
  /** Empty when it is not known yet. */
  targetBranch: string;
  base: string | null;
}

const SHOWN_COMMITS = 50;
const MESSAGE_CHARS = 1000;
const TEMPLATE_CHARS = 8000;

/** Asks for the parts that are neither given nor taken from a sole commit. A part that was not asked for is empty. */
export async function offerContent(
  ctx: Context,
  source: PushedBranch,
  work: BranchWork,
  given: Partial<Content> = {},
): Promise<Content | undefined> {
  const needsTitle = given.title === undefined && !(await isTitledByCommit(ctx, source.repo, work));
  const asked: Part[] = [
    ...(needsTitle ? ["title" as const] : []),
    ...(given.description === undefined ? ["description" as const] : []),
  ];
  if (asked.length === 0) return { title: "", description: "" };
  const key = work.snapshot?.key ?? work.head;
  return ctx.turns.offer(contentTurn(ctx, `${key}`, asked, () => buildPrompt(ctx, source, work, asked, given)));
}

export function contentTurn(ctx: Context, key: string, asked: Part[], prompt: () => Promise<Prompt>): Turn<Content> {
  return {
    key: `${key}:pr-content`,
    purpose: "pr-content",
    prompt,
    async parse(answer) {
      const content = (await import("../../domain/pull-request/answer.ts")).parseContent(answer, asked);
      await gateContent(ctx, content);
      return content;
    },
  };
}

export async function gateContent(ctx: Context, { title = "", description = "" }: Partial<Content>): Promise<void> {
  await assertCleanText(title, "(pull request title)", ctx.secrets);
  await assertCleanText(description, "(pull request description)", ctx.secrets);
}

/** The parts that flags give, checked. */
export async function checkGiven(ctx: Context, { title, description }: Partial<Content>): Promise<Partial<Content>> {
  const given = { title: title?.trim(), description };
  const problem = given.title !== undefined && titleProblem(given.title);
  if (problem) throw configError(`--title ${problem}.`, "Give one short line, or leave it out to have one written.");
  await gateContent(ctx, given);
  return given;
}

/** A branch's only commit gives the title, unless the user has said how titles go. */
async function isTitledByCommit(ctx: Context, repo: Repository, work: BranchWork): Promise<boolean> {
  const { base, head, snapshot, maySplit } = work;
  if (!base || !head || ctx.config.pullRequestCreation.titlePrompt) return false;
  if (snapshot) return base === head && !maySplit;
  return (await readCommits(repo, ["-n2", head, "--not", base])).length === 1;
}

export async function subjectAsTitle(ctx: Context, repo: Repository, sha: string): Promise<string> {
  const [commit] = await readCommits(repo, ["-n1", sha]);
  return shorten(squeeze(firstLine(await ctx.mask(commit?.message ?? ""))), TITLE_CHARS) || sha;
}

async function buildPrompt(
  ctx: Context,
  source: PushedBranch,
  work: BranchWork,
  asked: Part[],
  given: Partial<Content>,
): Promise<Prompt> {
  const { repo } = source;
  const { language } = ctx.config.commitMessage;
  const [subjects, template, materials] = await Promise.all([
    language === "auto" ? recentSubjects(ctx, repo, work.head) : [],
    asked.includes("description") ? loadTemplate(ctx, source) : undefined,
    workMaterials(ctx, repo, work),
  ]);
  const { remote, branch } = source.destination;
  const route = `${source.isNewBranch ? "the new branch" : `${remote}/${branch}`} into ${work.targetBranch || "the default branch"}`;
  const part = asked.length > 1 ? "" : `'s ${asked[0]}`;
  const titled = given.title ? ` Its title: ${given.title}\n` : "";
  return contentPrompt({
    ...ctx.config.pullRequestCreation,
    opening: `Write the pull request${part} (${route}). It holds all the work shown.${titled}`,
    asked,
    language: languageGuidance(language, subjects, repo.root),
    template,
    work: materials,
  });
}

async function loadTemplate(ctx: Context, { repo, access }: PushedBranch): Promise<Template | undefined> {
  try {
    const template = readTemplate(repo.root, access.site.provider);
    return template?.text ? { ...template, text: shorten(await ctx.mask(template.text), TEMPLATE_CHARS) } : undefined;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(error.message);
    return undefined;
  }
}

/** What the same pause has reviewed is kept apart from the rest, so that its brief does not show it twice. */
async function workMaterials(
  ctx: Context,
  repo: Repository,
  { base, head, snapshot }: BranchWork,
): Promise<Material[]> {
  const hasCommits = base !== null && head !== null && base !== head;
  const { maxDiffChars } = ctx.config.pullRequestCreation;
  const staged = snapshot
    ? digest(showFiles(await snapshot.files()), hasCommits ? maxDiffChars / 2 : maxDiffChars)
    : "";
  const materials: Material[] = snapshot
    ? [{ title: "staged diff", subject: snapshot.key, digest: true, text: staged }]
    : [];
  if (!hasCommits) return materials;

  const range = { from: base, to: head };
  const [commits, raw] = await Promise.all([
    readCommits(repo, [`-n${SHOWN_COMMITS}`, "--no-merges", "--reverse", head, "--not", base]),
    readRawDiff(repo, range),
  ]);
  const { files } = await readDiff(ctx, repo, range, raw);
  const messages = await Promise.all(
    commits.map(async ({ message }) => `* ${shorten(await ctx.mask(message), MESSAGE_CHARS)}`),
  );
  const budget = Math.max(maxDiffChars - staged.length, maxDiffChars / 2);
  const { subject = "", gitPaths = [] } = ctx.session.recall(COMMITS_UNDER_REVIEW) ?? {};
  const underReview = new Set(gitPaths.map(unquotePath));
  const shown = showFiles(files);
  const inReview = shown.filter(({ path }) => underReview.has(path));
  const ownDiff = digest(
    shown.map((file) => (underReview.has(file.path) ? { ...file, body: "" } : file)),
    budget,
  );
  const title = snapshot ? "earlier commits of the branch" : "commits of the branch";
  return [
    { title, subject: "branch", text: `${messages.join("\n")}\n${ownDiff}` },
    ...(inReview.length > 0
      ? [
          {
            title: `diff of the ${title}`,
            subject,
            digest: true,
            text: digest(inReview, Math.max(budget - ownDiff.length, budget / 2)),
          },
        ]
      : []),
    ...materials,
  ];
}
