import { assertCleanText } from "../../domain/secrets/gate.ts";
import type { Command } from "../../engine/command.ts";
import { offerCommitPlan } from "../../steps/commit/plan.ts";
import { loadMessageWriter, MESSAGE_LABEL } from "../../steps/message/writer.ts";
import { takeSnapshot } from "../../steps/snapshot/snapshot.ts";
import type { generateMessage } from "./definition.ts";
import type { MessageFields } from "./schema.ts";

export const command: Command<typeof generateMessage, MessageFields> = {
  blank: () => ({ repositoryPath: null, commitMessage: null, commitMessageSource: null, summarizedFiles: [] }),
  async run(ctx, _flags, report) {
    const { commitMessage, git } = ctx.config;
    const repo = await ctx.repository();
    report({ repositoryPath: repo.root });
    await assertCleanText(commitMessage.input, MESSAGE_LABEL, ctx.secrets);
    const stage = git.autoStageWhenNothingStaged ? "if-empty" : "never";
    const snapshot = await takeSnapshot(ctx, repo, { stage, isDryRun: ctx.isDryRun });
    report({ summarizedFiles: snapshot.summarizedFiles });

    const { plan } = await offerCommitPlan(ctx, snapshot, await loadMessageWriter(ctx, snapshot), "off");
    await snapshot.keepStaged();
    ctx.turns.pauseIfWaiting();
    report({ commitMessage: plan?.commits[0]?.message ?? null, commitMessageSource: plan?.source ?? null });
    return { status: "generated", summary: "The commit message is ready." };
  },
  text: ({ commitMessage }) => commitMessage ?? "",
};
