import { assertCleanText } from "../../domain/secrets/gate.ts";
import type { Command } from "../../engine/command.ts";
import { offerCommitPlan } from "../../steps/commit/plan.ts";
import { loadMessageWriter, MESSAGE_LABEL } from "../../steps/message/writer.ts";
import { snapshotOptions, takeSnapshot } from "../../steps/snapshot/take.ts";
import { leaveStaged } from "../../steps/snapshot/user-index.ts";
import type { generateMessage } from "./definition.ts";
import type { MessageFields } from "./schema.ts";

export const command: Command<typeof generateMessage, MessageFields> = {
  blank: () => ({ repositoryPath: null, commitMessage: null, commitMessageSource: null, summarizedFiles: [] }),
  async run(ctx, flags, report) {
    const { commitMessage } = ctx.config;
    const repo = await ctx.repository();
    report({ repositoryPath: repo.root });
    await assertCleanText(commitMessage.input, MESSAGE_LABEL, ctx.secrets);
    const snapshot = await takeSnapshot(ctx, repo, snapshotOptions(ctx, { all: flags.all, paths: [] }));
    report({ summarizedFiles: snapshot.summarizedFiles });

    const { plan } = await offerCommitPlan(ctx, snapshot, await loadMessageWriter(ctx, snapshot), "off");
    ctx.turns.pauseIfWaiting();
    await leaveStaged(ctx, snapshot);
    report({ commitMessage: plan?.commits[0]?.message ?? null, commitMessageSource: plan?.source ?? null });
    return { status: "generated", summary: "The commit message is ready." };
  },
  text: ({ commitMessage }) => commitMessage ?? "",
};
