import { assertCleanText } from "../../domain/secrets/gate.ts";
import type { Command } from "../../engine/command.ts";
import { offerCommitPlan } from "../../steps/commit/plan.ts";
import { loadWording, MESSAGE_LABEL } from "../../steps/message/writer.ts";
import { takeSnapshot } from "../../steps/snapshot/snapshot.ts";
import type { MessageFields } from "./schema.ts";

export const command: Command<MessageFields> = {
  blank: () => ({ repositoryPath: null, commitMessage: null, commitMessageSource: null, summarizedFiles: [] }),
  async run(ctx, result) {
    const { commitMessage, git } = ctx.config;
    const repo = await ctx.repository();
    result.repositoryPath = repo.root;
    await assertCleanText(commitMessage.input, MESSAGE_LABEL, ctx.secrets);
    const stage = git.autoStageWhenNothingStaged ? "if-empty" : "never";
    const snapshot = await takeSnapshot(ctx, repo, { stage, isDryRun: ctx.flags.has("dry-run") });
    result.summarizedFiles = snapshot.summarizedFiles;

    const { plan } = await offerCommitPlan(ctx, snapshot, await loadWording(ctx, snapshot, commitMessage), "off");
    await snapshot.keepStaged();
    ctx.turns.pauseIfWaiting();
    result.commitMessage = plan?.commits[0]?.message ?? null;
    result.commitMessageSource = plan?.source ?? null;
    return { status: "generated", summary: "The commit message is ready." };
  },
  text: ({ commitMessage }) => commitMessage ?? "",
};
