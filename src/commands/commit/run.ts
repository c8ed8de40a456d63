import { pathsIn } from "../../domain/diff/entries.ts";
import { unquotePath } from "../../domain/diff/paths.ts";
import { configError, Failure } from "../../domain/failure.ts";
import { assertCleanText } from "../../domain/secrets/gate.ts";
import { joinLines, listPaths, plural } from "../../domain/text.ts";
import type { Command, Completion } from "../../engine/command.ts";
import type { Repository } from "../../git/repository.ts";
import { onBranch } from "../../steps/branch/new-branch.ts";
import { makeCommits } from "../../steps/commit/make-commits.ts";
import type { CommitPlan } from "../../steps/commit/plan.ts";
import { type Context, foldersAtHand, type Report } from "../../steps/context.ts";
import { cleanSlot } from "../../steps/journal/snapshot.ts";
import { MESSAGE_LABEL } from "../../steps/message/writer.ts";
import type { CommitFlags, commit } from "./definition.ts";
import { describeCommit, madeFields } from "./made.ts";
import { type Prepared, prepareOnce } from "./prepare.ts";
import type { CommitFields } from "./schema.ts";

type Failures = Map<string, Failure>;

export const command: Command<typeof commit, CommitFields> = {
  blank: () => ({
    commits: [],
    plan: [],
    dryRun: false,
    didCommit: false,
    hookChangedFiles: [],
    summarizedFiles: [],
    failures: [],
  }),
  async run(ctx, flags, report) {
    const [repos, failures]: [Repository[], Failures] = [[], new Map()];
    try {
      return await commitAll(ctx, flags, report, repos, failures);
    } finally {
      const failed = [...failures].map(([repositoryPath, { code, message, hint }]) => ({
        repositoryPath,
        error: { code, message, hint },
      }));
      if (!flags.amend) report({ ...madeFields(ctx, repos), failures: failed });
    }
  },
  text({ commits, plan, hookChangedFiles, summary, error }) {
    const isSeveral = new Set([...commits, ...plan].map(({ repositoryPath }) => repositoryPath)).size > 1;
    const where = (repositoryPath: string): string => (isSeveral ? `${repositoryPath}: ` : "");
    return joinLines(
      !error && summary,
      ...commits.map((commit) => where(commit.repositoryPath) + describeCommit(commit)),
      ...plan.map(
        ({ repositoryPath, message, files }, index) =>
          `\n${index + 1}. ${where(repositoryPath)}${message}\n   Files: ${listPaths(files, 20)}`,
      ),
      hookChangedFiles.length > 0 && `Changed by hooks: ${listPaths(hookChangedFiles)}`,
    );
  },
};

async function commitAll(
  ctx: Context,
  flags: CommitFlags,
  report: Report<CommitFields>,
  repos: Repository[],
  failures: Failures,
): Promise<Completion> {
  const { session, turns, isDryRun } = ctx;
  report({ dryRun: isDryRun });
  const texts = [flags.verbatim, flags.message, ctx.config.commitMessage.input];
  await assertCleanText(joinLines(...texts), MESSAGE_LABEL, ctx.secrets);

  const paths = foldersAtHand(ctx);
  if (paths.length > 1 && flags.paths.length > 0)
    throw configError("-- PATH takes one repository.", "Give --repo once.");
  if (flags.amend) return (await import("./amend.ts")).amend(ctx, flags, report);
  const isolate = async (path: string, work: () => Promise<void>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Failure) || paths.length === 1 || ctx.signal?.aborted) throw error;
      turns.withdraw(`${path}#`);
      // A repository that was clean at the start stays out, whatever is edited there during the pause.
      if (error.code === "NO_CHANGES") session.record(cleanSlot({ root: path }), true);
      else failures.set(path, error);
      ctx.warn(`${path}: ${error.message}`);
    }
  };

  const prepared: Prepared[] = [];
  for (const path of paths) {
    await isolate(path, async () => {
      const repo = await ctx.repository(path);
      if (repos.some(({ root }) => root === repo.root) || session.recall(cleanSlot(repo))) return;
      repos.push(repo);
      await isolate(repo.root, async () => void prepared.push(await prepareOnce(ctx.within(repo), flags, repo, path)));
    });
  }
  report({ summarizedFiles: prepared.flatMap(({ snapshot }) => snapshot.summarizedFiles) });
  turns.pauseIfWaiting();

  const planned = isDryRun ? prepared.flatMap(describePlan) : [];
  report({ plan: planned });
  for (const { snapshot, writer, plan, branch } of isDryRun ? [] : prepared) {
    await isolate(snapshot.repo.root, async () =>
      makeCommits(ctx.within(snapshot.repo), await onBranch(ctx, snapshot, branch), plan as CommitPlan, writer),
    );
  }

  const [first] = failures.values();
  if (first)
    throw new Failure(
      first.code,
      joinLines(...[...failures].map(([path, { message }]) => `${path}: ${message}`)),
      first.hint,
      first.fields,
    );
  if (prepared.length === 0)
    throw new Failure(
      "NO_CHANGES",
      "There is nothing to commit in any of the repositories.",
      "Make a change, then run this again.",
    );
  if (isDryRun) return { status: "ready", summary: `Would make ${plural(planned.length, "commit")}.` };
  return { status: "committed", summary: `Made ${plural(madeFields(ctx, repos).commits.length, "commit")}.` };
}

function describePlan({ snapshot, plan }: Prepared): CommitFields["plan"] {
  return (plan?.commits ?? []).map(({ message, changes }) => {
    const gitPaths = changes?.flatMap((change) => change.gitPaths) ?? pathsIn(snapshot.raw);
    return { repositoryPath: snapshot.repo.root, message, files: [...new Set(gitPaths)].map(unquotePath) };
  });
}
