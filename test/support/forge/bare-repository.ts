import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import type { Incoming, Outgoing } from "./gateway.ts";

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Forge",
  GIT_AUTHOR_EMAIL: "forge@example.test",
  GIT_COMMITTER_NAME: "Forge",
  GIT_COMMITTER_EMAIL: "forge@example.test",
};
const maxBuffer = 256 * 1024 * 1024;

export interface FileChange {
  status: string;
  oldPath: string;
  newPath: string;
  oldMode: string;
  newMode: string;
  oldSha: string;
  newSha: string;
  hunks: string;
  isBinary: boolean;
}

export interface Changes {
  mergeBase: string;
  text: string;
  files: FileChange[];
}

export function git(directory: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: directory, env: ENV, encoding: "utf8", maxBuffer, stdio: "pipe" });
}

/** Read from the loose file, since a listing asks hundreds of times. Nothing here packs refs. */
export function tipOf(directory: string, branch: string): string | undefined {
  const file = join(directory, "refs/heads", branch);
  return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
}

export function branchesOf(directory: string): { name: string; sha: string; date: string }[] {
  return git(
    directory,
    "for-each-ref",
    "--format=%(refname:lstrip=2) %(objectname) %(committerdate:iso-strict)",
    "refs/heads",
  )
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split(" "))
    .map(([name, sha, date]) => ({ name, sha, date }));
}

export function logOf(directory: string, revision: string, since: string | null) {
  const format = "--format=%H%x1f%P%x1f%an%x1f%ae%x1f%aI%x1f%cI%x1f%B";
  return git(directory, "log", "-z", format, revision, "--")
    .split("\0")
    .filter(Boolean)
    .map((record) => record.split("\x1f"))
    .map(([sha, parents, name, email, authoredAt, committedAt, message]) => {
      return { sha, parents: parents.split(" ").filter(Boolean), name, email, authoredAt, committedAt, message };
    })
    .filter((commit) => !since || new Date(commit.committedAt) >= new Date(since));
}

export function changesBetween(directory: string, base: string, head: string): Changes {
  const mergeBase = git(directory, "merge-base", base, head).trim();
  const text = git(directory, "diff", "-M", mergeBase, head);
  const fields = git(directory, "diff", "-M", "--raw", "--no-abbrev", "-z", mergeBase, head).split("\0");
  const files = text
    .split(/^(?=diff --git )/m)
    .filter(Boolean)
    .map((patch) => {
      const [oldMode, newMode, oldSha, newSha, [status]] = String(fields.shift()).slice(1).split(" ");
      const oldPath = String(fields.shift());
      const newPath = status === "R" ? String(fields.shift()) : oldPath;
      const hunks = /^@@ .*/ms.exec(patch)?.[0] ?? "";
      return { status, oldPath, newPath, oldMode, newMode, oldSha, newSha, hunks, isBinary: /^Binary/m.test(patch) };
    });
  return { mergeBase, text, files };
}

/** Each line of a patch with its number on the sides where it exists. */
export function linesOf({ hunks }: FileChange): { oldLine?: number; newLine?: number }[] {
  let [oldLine, newLine] = [0, 0];
  return hunks.split("\n").flatMap((line) => {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (header) [oldLine, newLine] = [Number(header[1]), Number(header[2])];
    if (line.startsWith("+")) return [{ newLine: newLine++ }];
    if (line.startsWith("-")) return [{ oldLine: oldLine++ }];
    return line.startsWith(" ") ? [{ oldLine: oldLine++, newLine: newLine++ }] : [];
  });
}

/** The merged tree, or nothing if there are conflicts. */
export function mergedTree(directory: string, base: string, head: string): string | undefined {
  const result = spawnSync("git", ["merge-tree", "--write-tree", base, head], { cwd: directory, env: ENV });
  return result.status === 0 ? String(result.stdout).trim() : undefined;
}

/** Serves fetches and pushes through git's own CGI program. */
export function serveGit(root: string, { method, url, headers, body }: Incoming, login: string): Outgoing {
  const env = {
    ...ENV,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: login,
    REQUEST_METHOD: method,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: headers["content-type"],
    HTTP_CONTENT_ENCODING: headers["content-encoding"],
  };
  const { stdout } = spawnSync("git", ["http-backend"], { env, input: body, maxBuffer });
  const end = stdout.indexOf("\r\n\r\n");
  const lines = stdout.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...rest } = Object.fromEntries(lines.map((line) => line.split(": ")));
  return { status: Number.parseInt(Status, 10), headers: rest, body: stdout.subarray(end + 4) };
}

export function isAncestor(directory: string, older: string, newer: string): boolean {
  return spawnSync("git", ["merge-base", "--is-ancestor", older, newer], { cwd: directory, env: ENV }).status === 0;
}

export function hasCommit(directory: string, sha: string): boolean {
  return isAncestor(directory, sha, sha);
}
