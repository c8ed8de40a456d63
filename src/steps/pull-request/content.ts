import { digest, showFiles } from "../../domain/diff/render.ts";
import { Failure } from "../../domain/failure.ts";
import { languageGuidance } from "../../domain/message/prompt.ts";
import type { Material, Prompt } from "../../domain/prompt.ts";
import { type Content, contentPrompt, TITLE_CHARS } from "../../domain/pull-request/content.ts";
import { assertCleanText, scanText } from "../../domain/secrets/gate.ts";
import { firstLine, shorten } from "../../domain/text.ts";
import { readRawDiff } from "../../git/diff.ts";
import { readCommits } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../context.ts";
import { readDiff } from "../diff/read-diff.ts";
import { recentSubjects } from "../message/writer.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { PushedBranch } from "./route.ts";
import { readTemplate } from "./template.ts";

/** The work that a pull request will hold: commits, and in `bridge` the snapshot that is about to join them. */
export interface BranchWork {
  /** Empty when it is not known yet. */
  targetBranch: string;
  base: string | null;
  head: string | null;
  snapshot?: Snapshot;
}

const SHOWN_COMMITS = 50;
const MESSAGE_CHARS = 1000;
const TEMPLATE_CHARS = 8000;

export function offerContent(
  ctx: Context,
  source: PushedBranch,
  work: BranchWork,
  given: Partial<Content> = {},
): Promise<Content | undefined> {
  return ctx.turns.offer({
    key: `${work.snapshot?.key ?? work.head}:pr-content`,
    purpose: "pr-content",
    prompt: () => buildPrompt(ctx, source, work, given),
    async parse(answer) {
      const content = (await import("../../domain/pull-request/answer.ts")).parseContent(answer);
      await gateContent(ctx, content);
      return content;
    },
  });
}

export async function gateContent(ctx: Context, { title = "", description = "" }: Partial<Content>): Promise<void> {
  await assertCleanText(title, "(pull request title)", ctx.secrets);
  await assertCleanText(description, "(pull request description)", ctx.secrets);
}

/** The subject of a branch's only commit, which then is the title unless the user has said how titles go. */
export async function soleSubject(
  ctx: Context,
  repo: Repository,
  base: string | null,
  head: string,
): Promise<string | undefined> {
  if (!base || ctx.config.pullRequestCreation.titlePrompt) return undefined;
  const [only, another] = await readCommits(repo, ["-n2", head, "--not", base]);
  return only && !another ? shorten(firstLine(await masked(ctx, only.message)), TITLE_CHARS) : undefined;
}

async function masked(ctx: Context, text: string): Promise<string> {
  return (await scanText(text, "", ctx.secrets.known)).masked;
}

async function buildPrompt(
  ctx: Context,
  source: PushedBranch,
  work: BranchWork,
  given: Partial<Content>,
): Promise<Prompt> {
  const { repo } = source;
  const { language } = ctx.config.commitMessage;
  const { titlePrompt, descriptionPrompt } = ctx.config.pullRequestCreation;
  const [subjects, template, materials] = await Promise.all([
    language === "auto" ? recentSubjects(repo, work.head) : [],
    given.description === undefined ? templateMaterial(ctx, source) : undefined,
    workMaterials(ctx, repo, work),
  ]);
  const guidance = languageGuidance(language, subjects, repo.root);
  const { remote, branch } = source.destination;
  const route = `${source.isNewBranch ? "the new branch" : `${remote}/${branch}`} into ${work.targetBranch || "the default branch"}`;
  return contentPrompt({ route, language: guidance, titlePrompt, descriptionPrompt, given, template, work: materials });
}

async function templateMaterial(ctx: Context, { repo, access }: PushedBranch): Promise<Material | undefined> {
  try {
    const text = readTemplate(repo.root, access.site.provider);
    return text
      ? { title: "template", subject: "template", text: shorten(await masked(ctx, text), TEMPLATE_CHARS) }
      : undefined;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(error.message);
    return undefined;
  }
}

/** The snapshot is kept apart from the earlier commits, so that a brief which reviews it does not show it twice. */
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
    commits.map(async ({ message }) => `* ${shorten(await masked(ctx, message), MESSAGE_CHARS)}`),
  );
  const text = `${messages.join("\n")}\n${digest(showFiles(files), Math.max(maxDiffChars - staged.length, maxDiffChars / 2))}`;
  return [
    { title: snapshot ? "earlier commits of the branch" : "commits of the branch", subject: "branch", text },
    ...materials,
  ];
}
