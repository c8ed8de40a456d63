import * as z from "zod/mini";
import { onStatus } from "../error.ts";
import type { Api } from "../http/api.ts";
import { gitPatch } from "../shared/patch.ts";
import { Pull, pullPath, readPull, repoPath } from "../shared/repos-api.ts";
import type { PullRequest, PullRequestDiff, Reading } from "../types.ts";

const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

const File = z.object({
  sha: z.nullish(z.string()),
  filename: z.string(),
  previous_filename: z.optional(z.string()),
  status: z.string(),
  patch: z.optional(z.string()),
});
type File = z.infer<typeof File>;

const Comparison = z.object({ status: z.string(), files: z.optional(z.array(File)) });
const MAX_COMPARED_FILES = 300;

const Tree = z.object({ tree: z.array(z.object({ path: z.string(), sha: z.string() })) });

export function reading(api: Api): Reading {
  return {
    read: (ref) => readPull(api, ref),
    diff: (pull) => readDiff(api, pull),
    diffSince: (pull, sha) => readDiffSince(api, pull, sha),
  };
}

/** GitHub refuses the whole diff of a large pull request, and then gives it file by file. */
function readDiff(api: Api, pull: PullRequest): Promise<PullRequestDiff> {
  return api.text(pullPath(pull), "application/vnd.github.diff").then(
    (text) => ({ text, withheld: [], truncated: false }),
    onStatus([406, 422], () => readByFile(api, pull)),
  );
}

async function readByFile(api: Api, pull: PullRequest): Promise<PullRequestDiff> {
  const [files, { changed_files }] = await Promise.all([
    api.list(`${pullPath(pull)}/files`, z.array(File)),
    api.get(pullPath(pull), Pull),
  ]);
  return { ...(await joinFiles(api, pull, files)), truncated: files.length < (changed_files ?? 0) };
}

async function readDiffSince(api: Api, pull: PullRequest, sha: string): Promise<PullRequestDiff | undefined> {
  // The paging is of commits. The first page has all the files.
  const path = `${repoPath(pull.project)}/compare/${encodeURIComponent(sha)}...${pull.headSha}`;
  const comparison = await api.get(path, Comparison, { per_page: "1" }).catch(onStatus([404, 422], () => undefined));
  if (comparison?.status !== "ahead" && comparison?.status !== "identical") return undefined;
  const { files = [] } = comparison;
  return { ...(await joinFiles(api, { ...pull, baseSha: sha }, files)), truncated: files.length >= MAX_COMPARED_FILES };
}

async function joinFiles(api: Api, pull: PullRequest, files: File[]): Promise<Omit<PullRequestDiff, "truncated">> {
  // A pure rename has no patch, but neither has a renamed file that is too large to show. The blob ids tell.
  const hasBareRename = files.some((file) => file.status === "renamed" && !file.patch);
  const baseBlobs = hasBareRename ? await blobsAtBase(api, pull) : new Map<string, string>();
  const isShown = ({ patch, sha, status, previous_filename = "" }: File): boolean =>
    Boolean(patch) ||
    (status === "added" && sha === EMPTY_BLOB) ||
    (status === "renamed" && typeof sha === "string" && baseBlobs.get(previous_filename) === sha);
  return {
    text: files.filter(isShown).map(toPatch).join(""),
    withheld: files.filter((file) => !isShown(file)).map((file) => file.filename),
  };
}

async function blobsAtBase(api: Api, { project, baseSha }: PullRequest): Promise<Map<string, string>> {
  const { tree } = await api
    .get(`${repoPath(project)}/git/trees/${encodeURIComponent(baseSha)}`, Tree, { recursive: "1" })
    .catch(onStatus([403, 404, 422], () => ({ tree: [] })));
  return new Map(tree.map(({ path, sha }) => [path, sha]));
}

function toPatch({ filename, previous_filename, status, patch = "" }: File): string {
  const change = status === "added" ? "added" : status === "removed" ? "deleted" : "modified";
  return gitPatch({ oldPath: previous_filename ?? filename, newPath: filename, change, body: patch });
}
