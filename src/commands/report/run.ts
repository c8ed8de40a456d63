import { messageOf, runtimeError } from "../../domain/failure.ts";
import { type PeriodRequest, resolvePeriod } from "../../domain/report/period.ts";
import { reportPrompt } from "../../domain/report/prompt.ts";
import { hasWordsFor } from "../../domain/report/words.ts";
import { maskSecrets } from "../../domain/secrets/gate.ts";
import { plural } from "../../domain/text.ts";
import { unwrapText } from "../../domain/unwrap.ts";
import type { Command, FlagsOf } from "../../engine/command.ts";
import type { Repository } from "../../git/repository.ts";
import { historyPath, prepareFolderFor, reportPath } from "../../history/locations.ts";
import { type Context, foldersAtHand } from "../../steps/context.ts";
import { REPORT_DRAFT, REPORT_PERIOD, type ReportDraft } from "../../steps/journal/report.ts";
import { writeAtomically } from "../../system/files.ts";
import type { generateReport } from "./definition.ts";
import { draftReport } from "./draft.ts";
import type { ReportFields } from "./schema.ts";

export const command: Command<typeof generateReport, ReportFields> = {
  blank: () => ({
    repositoryPath: null,
    periodType: null,
    passHistoryFilePath: null,
    outputFilePath: null,
    renderMode: null,
    reportProvider: null,
    facts: null,
    markdown: null,
  }),
  async run(ctx, flags, report) {
    const { reporting, passHistory } = ctx.config;
    // Recorded, so that a report that is answered after midnight is still about the days it began with.
    const period = await ctx.session.read(REPORT_PERIOD, () => resolvePeriod(periodRequest(ctx, flags), new Date()));
    report({ periodType: period.type });
    const repos = await openRepositories(ctx);
    const { root } = repos[0] as Repository;
    report({ repositoryPath: root, passHistoryFilePath: historyPath(root, passHistory.outputDirPath) });

    const draft = await ctx.session.read(REPORT_DRAFT, () => draftReport(ctx, repos, period));
    for (const warning of draft.warnings) ctx.warn(warning);
    report({ facts: draft.facts });

    const written = reporting.ai.enabled ? await askAgent(ctx, draft) : undefined;
    if (!written && !hasWordsFor(draft.language)) {
      ctx.warn(`The report is in English, since only the agent can write ${draft.language}: that needs --report-ai.`);
    }
    const markdown = written ?? draft.markdown;
    const filePath = reportPath(root, reporting.outputDirPath, `${period.type}-${period.startDate}-${period.endDate}`);
    save(root, filePath, markdown);
    report({
      outputFilePath: filePath,
      markdown,
      renderMode: written ? "ai" : reporting.ai.enabled ? "ai-fallback-local" : "local",
      reportProvider: written ? "host-agent" : "local",
    });

    const { commits, reviewPassed } = draft.facts.totals;
    return {
      status: "generated",
      summary: `Reported ${plural(commits, "commit")} and ${plural(reviewPassed, "passed review")} from ${period.startDate} to ${period.endDate}.`,
    };
  },
  text: ({ markdown, outputFilePath }) => (markdown ? `${markdown}\nSaved as ${outputFilePath}` : ""),
};

function periodRequest({ config }: Context, flags: FlagsOf<typeof generateReport>): PeriodRequest {
  const { "start-date": startDate, "end-date": endDate } = flags;
  const type = flags.period ?? (startDate || endDate ? "custom" : "weekly");
  return { type, startDate, endDate, weekStartsOn: config.reporting.weekStartsOn };
}

/** Each once, even if two paths lead into it. */
async function openRepositories(ctx: Context): Promise<Repository[]> {
  const repos = await Promise.all(foldersAtHand(ctx).map((path) => ctx.repository(path)));
  return [...new Map(repos.map((repo) => [repo.root, repo])).values()];
}

/** The agent's report, or undefined once its attempts have failed. */
async function askAgent(ctx: Context, { material, language }: ReportDraft): Promise<string | undefined> {
  const { markdown, failure } = await ctx.turns.ask<{ markdown?: string; failure?: string }>({
    key: "report",
    purpose: "report",
    prompt: () => reportPrompt(material, language, ctx.config.reporting.prompt),
    parse: async (content) => ({ markdown: `${await maskSecrets(unwrapText(content))}\n` }),
    fallback: (reason) => ({ failure: reason }),
  });
  if (!markdown) ctx.warn(`The agent gave no usable report, so this is the local one. ${failure}`);
  return markdown;
}

function save(root: string, filePath: string, markdown: string): void {
  try {
    prepareFolderFor(root, filePath);
    writeAtomically(filePath, markdown);
  } catch (error) {
    throw runtimeError(
      `Cannot write the report ${filePath}: ${messageOf(error)}`,
      "Set reporting.outputDirPath to a folder that can be written.",
    );
  }
}
