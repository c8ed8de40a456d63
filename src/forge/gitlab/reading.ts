import * as z from "zod/mini";
import { runtimeError } from "../../domain/failure.ts";
import type { Api } from "../http/api.ts";
import { gitPatch } from "../shared/patch.ts";
import { poll } from "../shared/poll.ts";
import type { Reading } from "../types.ts";
import { MergeRequest, requestPath, toPullRequest } from "./replies.ts";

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
      return {
        text: files.filter(isShown).map(toPatch).join(""),
        withheld: files.filter((file) => !isShown(file)).map((file) => file.new_path),
        truncated: Boolean(changes_count?.endsWith("+")) || files.length < Number(changes_count),
      };
    },
  };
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
