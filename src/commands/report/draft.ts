import { factsOf } from "../../domain/report/facts.ts";
import { maskStrings } from "../../domain/report/mask.ts";
import { localDay, type Period } from "../../domain/report/period.ts";
import { reportMaterial } from "../../domain/report/prompt.ts";
import { renderReport } from "../../domain/report/render.ts";
import { reportLanguage, wordsFor } from "../../domain/report/words.ts";
import { workIn } from "../../domain/report/work.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context } from "../../steps/context.ts";
import type { ReportDraft } from "../../steps/journal/report.ts";
import { gather } from "./sources.ts";

export async function draftReport(ctx: Context, repos: Repository[], period: Period): Promise<ReportDraft> {
  const { ai, maxInputChars, language: languageSetting } = ctx.config.reporting;
  const gathered = await Promise.all(repos.map((repo) => gather(ctx, repo, period)));
  const sources = gathered.map(({ sources }) => sources);
  const work = workIn(sources, period);
  const facts = await maskStrings(factsOf(sources, work, period));

  const language = reportLanguage(languageSetting, ctx.env);
  const markdown = renderReport(facts, localDay(Date.now()), wordsFor(language));
  const material = ai.enabled ? await reportMaterial(markdown, work, maxInputChars) : "";
  return { facts, markdown, language, material, warnings: gathered.flatMap(({ warnings }) => warnings) };
}
