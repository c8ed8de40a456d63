import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { configError } from "../domain/failure.ts";
import type { Environment } from "../system/environment.ts";
import { positionFromFiles } from "./ref-files.ts";
import { type Git, runGit, tryGit } from "./run.ts";

export interface Position {
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Null before the first commit. */
  head: string | null;
}

/** A work tree with the user's own index, and its position as it was when opened. */
export interface Repository extends Git, Position {
  indexOwner: "user";
  root: string;
  gitDir: string;
  /** Shared by the linked work trees of one repository. */
  commonDir: string;
  indexPath: string;
  objectsPath: string;
  hooksPath: string;
  emptyTree: string;
}

/** The repository seen through an index of our own, which nothing that others stage can reach. */
export type PrivateIndex = Omit<Repository, "indexOwner"> & { indexOwner: "private" };
export type AnyIndex = Repository | PrivateIndex;

const EMPTY_TREES: Record<string, string> = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};
const PATH_QUERIES = [
  "--show-toplevel",
  "--absolute-git-dir",
  "--git-path",
  "index",
  "--git-path",
  "objects",
  "--git-path",
  "hooks",
  "--git-common-dir",
];
const HEAD_QUERIES = ["--revs-only", "HEAD", "--symbolic-full-name", "HEAD"];

/** Opens the work tree that holds `git.cwd`. */
export async function openRepository(git: Git): Promise<Repository> {
  const hint = "Pass --repo with a folder inside a git work tree.";
  if (!statSync(git.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw configError(`${git.cwd} is not a folder.`, hint);
  const { code, stdout, stderr } = await tryGit(git, [
    "rev-parse",
    ...PATH_QUERIES,
    "--show-object-format",
    ...HEAD_QUERIES,
  ]);
  if (code !== 0) throw configError(`Cannot open a git repository at ${git.cwd}: ${stderr.trim()}`, hint);

  const [top = "", gitDir = "", index = "", objects = "", hooks = "", common = "", format = "", head, ref] = stdout
    .toString()
    .split("\n");
  // A line break in the root shifts every later line, so `gitDir` is then no absolute path.
  if (!isAbsolute(gitDir)) throw configError("The repository's path holds a line break.", "Rename that folder.");
  const root = resolve(top);
  const indexPath = resolve(git.cwd, index);
  // Inside a git hook these may be relative, and from here on git runs at the root.
  const anchored = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].filter((name) => git.env[name]);
  const anchors: Record<string, string> = { GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: indexPath };
  return {
    ...git,
    ...(await toPosition(git, head, ref)),
    env: { ...git.env, ...Object.fromEntries(anchored.map((name) => [name, anchors[name]])) },
    cwd: root,
    root,
    gitDir,
    commonDir: resolve(git.cwd, common),
    indexPath,
    objectsPath: resolve(git.cwd, objects),
    hooksPath: resolve(git.cwd, hooks),
    indexOwner: "user",
    emptyTree: EMPTY_TREES[format] as string,
  };
}

export async function readPosition(git: Repository): Promise<Position> {
  const known = positionFromFiles(git);
  if (known) return known;
  const [head, ref] = (await runGit(git, ["rev-parse", ...HEAD_QUERIES])).split("\n");
  return toPosition(git, head, ref);
}

async function toPosition(git: Git, head: string | undefined, ref: string | undefined): Promise<Position> {
  const name = head ? ref : (await runGit(git, ["symbolic-ref", "HEAD"])).trim();
  return { head: head || null, branch: name?.startsWith("refs/heads/") ? name.slice("refs/heads/".length) : null };
}

/** What git is in the middle of. Such a commit is never split. */
export interface Operation {
  /** The other parents of a merge. */
  mergeHeads: string;
  /** The message that git prepared, without its comment lines. */
  message: string | null;
}

export function readOperation({ gitDir }: Repository): Operation | null {
  const read = (name: string): string =>
    existsSync(join(gitDir, name)) ? readFileSync(join(gitDir, name), "utf8") : "";
  const markers = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];
  // A reftable holds the cherry-pick's and the revert's marks, which leaves their message as the only file.
  if (existsSync(join(gitDir, "reftable"))) markers.push("MERGE_MSG");
  if (!markers.some((name) => existsSync(join(gitDir, name)))) return null;
  return {
    mergeHeads: read("MERGE_HEAD").trim(),
    message:
      read("MERGE_MSG")
        .replace(/^#.*\n?/gm, "")
        .trim() || null,
  };
}

/** The command that must make the next commit itself, since a plain commit would lose the patch's message. */
export function patchCommandUnderway({ gitDir }: Repository): string | undefined {
  if (!existsSync(join(gitDir, "rebase-apply"))) return undefined;
  return existsSync(join(gitDir, "rebase-apply", "applying")) ? "git am" : "git rebase";
}

/** The author of the commit that a rebase stopped at, as variables. `git commit` alone would put the user there. */
export function rebasedAuthor({ gitDir }: Repository): Environment {
  const script = join(gitDir, "rebase-merge", "author-script");
  if (!existsSync(script) || !existsSync(join(gitDir, "MERGE_MSG"))) return {};
  const assignments = readFileSync(script, "utf8").matchAll(/^(GIT_AUTHOR_\w+)='(.*)'$/gm);
  return Object.fromEntries(Array.from(assignments, ([, name, value = ""]) => [name, value.replace(/'\\(.)'/g, "$1")]));
}
