import * as z from "zod/mini";
import { runtimeError } from "../../domain/failure.ts";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { gitPatch } from "../shared/patch.ts";
import { poll } from "../shared/poll.ts";
import type { PullRequestDiff, Reading } from "../types.ts";
import { MergeRequest, projectPath, requestPath, toPullRequest } from "./replies.ts";

const File = z.object({
  old_path: z.string(),
  new_path: z.string(),
  a_mode: z.nullish(z.string()),
  b_mode: z.nullish(z.string()),
  new_file: z.boolean(),
  deleted_file: z.boolean(),
  diff: z.string(),
  too_large: z.nullish(z.boolean()),
  collapsed: z.nullish(z.boolean()),
});
type File = z.infer<typeof File>;

/** `compare_timeout` also means that there were too many files. */
const Comparison = z.object({ diffs: z.array(File), compare_timeout: z.boolean() });

/** GitLab never gives more than 30 files a page, and some versions answer 500 when asked for more. */
const DIFF_PAGE = { per_page: "20" };

export function reading(api: Api): Reading {
  return {
    // GitLab makes the diff in the background after a push. Until then the head and the diff disagree.
    async read(ref) {
      const isPrepared = ({ state, sha, diff_refs }: MergeRequest): boolean =>
        state !== "opened" || (sha ?? undefined) === (diff_refs?.head_sha ?? undefined);
      const request = await poll(
        () => api.get(requestPath(ref), MergeRequest),
        (seen) => isPrepared(seen) && seen.detailed_merge_status !== "preparing",
      );
      if (isPrepared(request)) return toPullRequest(request);
      throw runtimeError(`GitLab is still preparing the diff of ${request.web_url}.`, "Try again in a moment.");
    },

    async diff(pull) {
      const [files, { changes_count }] = await Promise.all([
        api.list(`${requestPath(pull)}/diffs`, z.array(File), DIFF_PAGE),
        api.get(requestPath(pull), MergeRequest),
      ]);
      return joinFiles(files, Boolean(changes_count?.endsWith("+")) || files.length < Number(changes_count));
    },

    async diffSince({ project, headSha }, sha) {
      const path = `${projectPath(project)}/repository/merge_base`;
      const [base, comparison] = await Promise.all([
        api.get(path, z.object({ id: z.string() }), { refs: `${sha},${headSha}` }),
        compare(api, project, sha, headSha),
      ]).catch(onStatus([400, 404], () => []));
      return comparison && base?.id === sha ? joinFiles(comparison.diffs, comparison.compare_timeout) : undefined;
    },
  };
}

/** What `to` has changed since it left `from`. */
export function compare(api: Api, project: string, from: string, to: string): Promise<z.infer<typeof Comparison>> {
  return api.get(`${projectPath(project)}/repository/compare`, Comparison, { from, to });
}

function joinFiles(files: File[], truncated: boolean): PullRequestDiff {
  const withheld = files.filter((file) => !isShown(file)).map((file) => file.new_path);
  return { text: files.filter(isShown).map(toPatch).join(""), withheld, truncated };
}

function isShown(file: File): boolean {
  if (file.too_large || file.collapsed) return false;
  // Before 18.4 nothing marks a withheld file, so an empty patch cannot be trusted to mean no change.
  const marksWithheld = file.too_large !== undefined || file.collapsed !== undefined;
  const explainsItself = file.old_path !== file.new_path || file.a_mode !== file.b_mode;
  return file.diff !== "" || (marksWithheld && explainsItself);
}

function toPatch(file: File): string {
  return gitPatch({
    oldPath: file.old_path,
    newPath: file.new_path,
    change: file.new_file ? "added" : file.deleted_file ? "deleted" : "modified",
    oldMode: file.a_mode ?? undefined,
    newMode: file.b_mode ?? undefined,
    body: file.diff,
  });
}
