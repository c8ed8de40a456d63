import { firstLine, plural } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import { commitsMade } from "../../steps/commit/series.ts";
import type { Context } from "../../steps/context.ts";
import type { CommitFields } from "./schema.ts";

type MadeFields = Pick<CommitFields, "commits" | "didCommit" | "hookChangedFiles">;

/** The result fields for what this session has committed so far. */
export function madeFields(ctx: Context, repos: Repository[]): MadeFields {
  const made = repos.flatMap((repo) =>
    commitsMade(ctx, repo).map((commit) => ({ ...commit, repositoryPath: repo.root })),
  );
  return {
    commits: made.map(({ repositoryPath, sha, message, files }) => ({ repositoryPath, sha, message, files })),
    didCommit: made.length > 0,
    hookChangedFiles: [...new Set(made.flatMap(({ hookChange }) => hookChange?.files ?? []))],
  };
}

export function describeCommit({ sha, message, files }: CommitFields["commits"][number]): string {
  return `${sha.slice(0, 7)} ${firstLine(message)} (${plural(files.length, "file")})`;
}
