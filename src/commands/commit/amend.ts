import { loadCommitterSettings } from "../../config/committer-file.ts";
import { configError, Failure } from "../../domain/failure.ts";
import type { Completion } from "../../engine/command.ts";
import type { Repository } from "../../git/repository.ts";
import type { Context, Report } from "../../steps/context.ts";
import type { Rewritten } from "../../steps/journal/rewrite.ts";
import { checkProvided, loadMessageWriter } from "../../steps/message/writer.ts";
import { type Amendment, amendLastCommit } from "../../steps/rewrite/amend.ts";
import { selectPaths } from "../../steps/snapshot/selection.ts";
import { snapshotOptions, takeSnapshot } from "../../steps/snapshot/take.ts";
import { readUserIndex } from "../../steps/snapshot/user-index.ts";
import type { CommitFlags } from "./definition.ts";
import type { CommitFields } from "./schema.ts";

/** `commit --amend`. It asks the agent for nothing. */
export async function amend(ctx: Context, flags: CommitFlags, report: Report<CommitFields>): Promise<Completion> {
  if (flags.repo.length > 1) throw configError("--amend takes one repository.", "Give --repo once.");
  // git's own --message means the exact words, so this slip is a likely one.
  if (flags.message !== undefined) {
    throw configError(
      "--amend and --message cannot be used together, since an amend writes no message itself.",
      "Give the exact words as --commit-message, or leave it out to keep the message.",
    );
  }
  const repo = await ctx.repository();
  const { commits } = await amendLastCommit(ctx, repo, () => prepareAmendment(ctx, flags, repo));
  const { sha, message, files, isNew } = commits[0] as Rewritten["commits"][number];
  const amended = { repositoryPath: repo.root, message, files };
  if (!isNew)
    throw new Failure("NO_CHANGES", "The last commit has that message already.", "Give other words, or make a change.");
  if (sha === null) {
    report({ plan: [amended] });
    return { status: "ready", summary: "Would amend the last commit." };
  }
  report({ commits: [{ ...amended, sha }], didCommit: true });
  return { status: "committed", summary: "Amended the last commit." };
}

async function prepareAmendment(ctx: Context, flags: CommitFlags, repo: Repository): Promise<Amendment> {
  const input = ctx.config.commitMessage.input.trim();
  const committer = await loadCommitterSettings(flags.repo[0] ?? ctx.cwd);
  const options = { ...snapshotOptions(ctx, flags), exclude: [...committer.exclude_patterns, ...flags.exclude] };
  if (flags.verbatim === undefined && input === "") return { snapshot: await takeSnapshot(ctx, repo, options) };

  const selection = await selectPaths(ctx, repo, [], options.exclude);
  const { selectedRaw, isOurs } = await readUserIndex(ctx, repo, selection);
  const onlyRewords = options.stage !== "always" && (selectedRaw === "" || isOurs);
  const snapshot = onlyRewords ? undefined : await takeSnapshot(ctx, repo, options);
  const change = snapshot ?? {
    repo,
    key: "amend",
    head: repo.head,
    branch: repo.branch,
    raw: "",
    files: async () => [],
  };
  const writer = await loadMessageWriter(ctx, change, { committer });
  return {
    snapshot,
    message: flags.verbatim === undefined ? checkProvided(input, writer.rules) : writer.checkVerbatim(flags.verbatim),
  };
}
