import { digest, showFiles } from "../../domain/diff/render.ts";
import { languageGuidance } from "../../domain/message/prompt.ts";
import { type Content, contentPrompt, type Part } from "../../domain/pull-request/content.ts";
import type { Context } from "../context.ts";
import { contentTurn } from "./content.ts";
import type { PullUnderReview } from "./review.ts";

const BOTH: Part[] = ["title", "description"];

/** Pauses for a new title and description of an open pull request. */
export function askForNewText(ctx: Context, { key, pull, files }: PullUnderReview): Promise<Content> {
  const settings = ctx.config.pullRequestCreation;
  const { language } = ctx.config.commitMessage;
  const route = `${pull.sourceBranch} into ${pull.targetBranch}`;
  const prompt = contentPrompt({
    ...settings,
    opening: `Rewrite the pull request (${route}) for the diff as it now is. Keep what is still true of the old text: its language, headings, ticked boxes and issue links.`,
    asked: BOTH,
    language: language === "auto" ? { text: "", materials: [] } : languageGuidance(language, [], ctx.cwd),
    work: [
      { title: "old title and description", subject: "old", text: `${pull.title}\n\n${pull.description}` },
      { title: "pull request diff", subject: key, text: digest(showFiles(files), settings.maxDiffChars) },
    ],
  });
  return ctx.turns.ask(contentTurn(ctx, key, BOTH, async () => prompt));
}
