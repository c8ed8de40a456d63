import { assertCleanText } from "../../domain/secrets/gate.ts";
import { firstLine, joinLines, listPaths, plural } from "../../domain/text.ts";
import type { Command } from "../../engine/command.ts";
import { MESSAGE_LABEL } from "../../steps/message/writer.ts";
import { rewriteBranch } from "../../steps/rewrite/rewrite.ts";
import type { rewrite } from "./definition.ts";
import type { RewriteFields } from "./schema.ts";

export const command: Command<typeof rewrite, RewriteFields> = {
  blank: () => ({
    repositoryPath: null,
    previousHeadSha: null,
    headSha: null,
    commits: [],
    uncommittedFiles: [],
    dryRun: false,
  }),
  async run(ctx, { base, root, message: request, split = "auto" }, report) {
    await assertCleanText(request ?? "", MESSAGE_LABEL, ctx.secrets);
    const repo = await ctx.repository();
    report({ repositoryPath: repo.root, previousHeadSha: repo.head, headSha: repo.head, dryRun: ctx.isDryRun });
    const { from, to, commits, uncommittedFiles } = await rewriteBranch(ctx, repo, { base, root, request, split });
    report({ previousHeadSha: from, headSha: to, commits, uncommittedFiles });

    const counts = `${plural(commits.length, "commit")} after its base, ${commits.filter(({ isNew }) => isNew).length} new`;
    if (ctx.isDryRun) return { status: "ready", summary: `The branch would have ${counts}.` };
    if (from === to)
      return { status: "ok", summary: "The plan is the history that the branch has, so nothing changed." };
    return {
      status: "ok",
      summary: `The branch now has ${counts}. No file was changed. To go back: ${ctx.spell("undo")}`,
    };
  },
  text({ summary, error, commits, uncommittedFiles }) {
    const lines = commits.map(
      ({ sha, message, files, isNew }) =>
        `${sha?.slice(0, 7) ?? "new    "} ${firstLine(message)} (${isNew ? listPaths(files, 3) || "empty" : "unchanged"})`,
    );
    const left = uncommittedFiles.length > 0 && `Uncommitted: ${listPaths(uncommittedFiles)}`;
    return error ? "" : joinLines(summary, ...lines, left);
  },
};
