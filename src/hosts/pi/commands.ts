import { loadCommitterSettings } from "../../config/committer-file.ts";
import { joinLines } from "../../domain/text.ts";
import type { Pi, PiContext } from "./api.ts";
import type { Committer } from "./committer.ts";
import { notify } from "./display.ts";
import { findModel, modelName } from "./model.ts";
import { levelOf, reportError } from "./report.ts";

const SAME_MODEL = "The conversation's model";

export function registerCommands(pi: Pi, committer: Committer): void {
  pi.registerCommand("commit", {
    description: "Commit every change as clean commits. Text after it says what the messages must cover",
    async handler(text, ctx) {
      const report = await committer.commit(ctx, { message: text.trim() });
      notify(ctx, report.text, levelOf(report));
    },
  });
  pi.registerCommand("commit-cancel", {
    description: "Cancel the running commit, as Esc does",
    async handler(_text, ctx) {
      if (!committer.cancel()) notify(ctx, "No commit is running.", "info");
    },
  });
  pi.registerCommand("commit-config", {
    description: "Reload and show the commit settings",
    handler: (_text, ctx) =>
      showSettings(ctx, committer).catch((error: unknown) => notify(ctx, reportError(error).text, "error")),
  });
  pi.registerCommand("commit-model", {
    description: "Choose the model that writes commits in this session",
    handler: (text, ctx) => chooseModel(ctx, committer, text.trim()),
  });
}

async function showSettings(ctx: PiContext, { chosenModel }: Committer): Promise<void> {
  const { path: file, ...settings } = await loadCommitterSettings(ctx.cwd);
  const text = joinLines(
    file ? `Loaded ${file}` : "There is no .pi-committer.toml or .json here or above. The defaults are:",
    ...Object.entries(settings).map(([key, value]) => `  ${key} = ${JSON.stringify(value)}`),
    chosenModel !== undefined && `Chosen with /commit-model: ${chosenModel || SAME_MODEL}`,
  );
  notify(ctx, text, "info");
}

async function chooseModel(ctx: PiContext, committer: Committer, typed: string): Promise<void> {
  const names = ctx.modelRegistry.getAvailable().map(modelName);
  const choice = typed || (await ctx.ui.select("The model that writes commits", [SAME_MODEL, ...names]));
  if (!choice) return;
  if (choice !== SAME_MODEL && !findModel(ctx, choice))
    return notify(ctx, `pi has no model ${choice}. Run /commit-model alone to choose from a list.`, "error");
  committer.chosenModel = choice === SAME_MODEL ? "" : choice;
  notify(ctx, `Commit model: ${choice}`, "info");
}
