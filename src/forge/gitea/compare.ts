import { structuredPatch } from "diff";
import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { gitPatch } from "../shared/patch.ts";
import { encodePath, repoPath } from "../shared/repos-api.ts";
import type { PullRequest, PullRequestDiff } from "../types.ts";

// Gitea's API compares two commits but gives no diff of them, so one is made from each file's two versions.

/** Past these limits the pull request's whole diff, which is one request, is the better thing to read. */
const MAX_FILES = 100;
const MAX_EDITED_LINES = 3000;

const Comparison = z.object({
  commits: z.array(
    z.object({
      parents: z.array(z.object({ sha: z.string() })),
      files: z.nullish(z.array(z.object({ filename: z.string() }))),
    }),
  ),
});
/** `content` is null for a large file, a link or a submodule. A folder is a list. */
const Entry = z.object({ sha: z.string(), content: z.nullish(z.string()) });
type Entry = z.infer<typeof Entry>;

export async function readDiffSince(api: Api, pull: PullRequest, sha: string): Promise<PullRequestDiff | undefined> {
  const { project, headSha } = pull;
  if (sha === headSha) return { text: "", withheld: [], truncated: false };
  const { commits } = await api
    .get(`${repoPath(project)}/compare/${encodeURIComponent(sha)}...${headSha}`, Comparison)
    .catch(onStatus([404, 500], () => ({ commits: [] })));
  const isAncestor = commits.some(({ parents }) => parents.some((parent) => parent.sha === sha));
  const paths = [...new Set(commits.flatMap(({ files }) => files ?? []).map(({ filename }) => filename))].sort();
  if (!isAncestor || paths.length > MAX_FILES) return undefined;

  const entryAt = (path: string, ref: string): Promise<Entry | undefined> =>
    api.get(`${repoPath(project)}/contents/${encodePath(path)}`, z.union([Entry, z.array(z.unknown())]), { ref }).then(
      (entry) => (Array.isArray(entry) ? undefined : entry),
      onStatus([404], () => undefined),
    );
  const patches = await Promise.all(
    paths.map(async (path) => patchOf(path, ...(await Promise.all([entryAt(path, sha), entryAt(path, headSha)])))),
  );
  return patches.includes(undefined) ? undefined : { text: patches.join(""), withheld: [], truncated: false };
}

/** Nothing, if the change cannot be shown. The same content on both sides may hide a change of mode. */
function patchOf(path: string, before: Entry | undefined, after: Entry | undefined): string | undefined {
  if (!before && !after) return "";
  if (before?.sha === after?.sha || [before, after].some((entry) => entry && typeof entry.content !== "string"))
    return undefined;
  const [oldText = "", newText = ""] = [before, after].map((entry) =>
    Buffer.from(entry?.content ?? "", "base64").toString(),
  );
  const file = { oldPath: path, newPath: path, change: !before ? "added" : !after ? "deleted" : "modified" } as const;
  if (oldText.includes("\0") || newText.includes("\0")) return gitPatch({ ...file, body: "binary" });
  const patch = structuredPatch(path, path, oldText, newText, "", "", { context: 3, maxEditLength: MAX_EDITED_LINES });
  const hunks = patch?.hunks.map(
    ({ oldStart, oldLines, newStart, newLines, lines }) =>
      `@@ -${span(oldStart, oldLines)} +${span(newStart, newLines)} @@\n${lines.join("\n")}\n`,
  );
  return hunks && gitPatch({ ...file, body: hunks.join("") });
}

/** Git numbers an empty side by the line before it. */
function span(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}
