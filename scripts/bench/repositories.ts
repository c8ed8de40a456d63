import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place, Scene } from "./measure.ts";
import type { Workspace } from "./workspace.ts";

export interface Size {
  files: number;
  functions: number;
}

/** Changed files, and functions added to each, for diffs of about 3 KB, 580 KB and 2.2 MB. */
export const SIZES = {
  "3 files": { files: 3, functions: 5 },
  "200 files": { files: 200, functions: 18 },
  "5,000 files": { files: 5000, functions: 1 },
} satisfies Record<string, Size>;

export interface Repository extends Scene {
  /** Returns what git printed, trimmed. */
  git(...args: string[]): string;
  write(path: string, content: string): void;
}

export type Edit = (repository: Repository) => unknown;

export const repeat = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export function sourceText(file: number, functions: number): string {
  const one = (index: number): string =>
    `export async function load${file}x${index}(client, key) {\n  const reply = await client.get(\`/items/${index}/\${key}\`);\n  return reply.ok ? reply.body : null;\n}\n`;
  return repeat(functions, one).join("");
}

export const sourcePath = (file: number): string => `src/part${Math.floor(file / 40)}/module${file}.js`;

export function sourceFiles(files: number, functions: number, heading = ""): Edit {
  return ({ write }) => repeat(files, (file) => write(sourcePath(file), heading + sourceText(file, functions)));
}

export function oneLineFiles(files: number): Edit {
  return ({ write }) => repeat(files, (file) => write(sourcePath(file), `// ${file}\n`));
}

/** A repository on the branch `work`, which like `main` is at one commit of the files that `start` writes. */
export function createRepository({ dir, env }: Workspace, name: string, start: Edit): Repository {
  const cwd = join(dir, name.replace(/\W+/g, "-"));
  mkdirSync(cwd);
  const git = (...args: string[]): string =>
    execFileSync("git", args, { cwd, env, maxBuffer: 2 ** 30, stdio: "pipe" })
      .toString()
      .trim();
  const write = (path: string, content: string): void => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  const repository = { place: { cwd, env }, git, write };
  git("init", "-q", "-b", "main");
  write("README.md", "# Bench\n");
  start(repository);
  // Straight into a pack: loose objects would take far longer to write, and a clone has none.
  git("-c", "core.bigFileThreshold=1", "add", "-A");
  git("commit", "-q", "-m", "chore: add the first files");
  git("gc", "-q");
  git("switch", "-q", "-c", "work");
  return repository;
}

/** git rereads files that are as new as the index, which those of a real change seldom are. */
export function letFilesAge({ git }: Repository): void {
  execFileSync("sleep", ["1.1"]);
  git("status", "--porcelain");
}

/** A repository whose staged change is made by `change`. Its reset takes back a review and a commit of that. */
export function stagedRepository(workspace: Workspace, name: string, start: Edit, change: Edit): Repository {
  const repository = createRepository(workspace, name, start);
  change(repository);
  repository.git("add", "-A");
  letFilesAge(repository);
  const reset = (): void => {
    repository.git("reset", "-q", "--soft", "main");
    forgetReceipts(repository.place);
  };
  return { ...repository, reset };
}

export function forgetReceipts({ env }: Place): void {
  rmSync(env.XDG_STATE_HOME, { recursive: true, force: true });
}

export function editedFiles(workspace: Workspace, name: string, { files, functions }: Size): Repository {
  return stagedRepository(workspace, name, sourceFiles(files, 2), sourceFiles(files, 2 + functions));
}

/** Adds a bare `origin` that has `main`. Returns a function that takes a push of `work` back. */
export function addRemote({ place, git }: Repository): () => void {
  const remote = `${place.cwd}.git`;
  git("clone", "-q", "--bare", "--single-branch", "--branch", "main", ".", remote);
  git("remote", "add", "origin", remote);
  git("fetch", "-q");
  git("remote", "set-head", "origin", "main");
  return () => {
    git("--git-dir", remote, "update-ref", "-d", "refs/heads/work");
    git("update-ref", "-d", "refs/remotes/origin/work");
    if (git("for-each-ref", "--format=%(upstream)", "refs/heads/work")) git("branch", "--unset-upstream", "work");
  };
}

export interface NewCommit {
  message: string;
  files?: Record<string, string>;
  /** In seconds since 1970. */
  time?: number;
}

/** Adds commits to a branch far faster than `git commit` would. The index and the files stay as they are. */
export function importCommits({ place }: Repository, branch: string, commits: NewCommit[]): void {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map(({ message, files = {}, time = Math.floor(Date.now() / 1000) }, index) =>
    [
      `commit refs/heads/${branch}\ncommitter Bench <bench@example.com> ${time} +0000\n${data(`${message}\n`)}`,
      index === 0 ? `from refs/heads/${branch}^0\n` : "",
      ...Object.entries(files).map(([path, content]) => `M 100644 inline ${path}\n${data(content)}`),
    ].join(""),
  );
  execFileSync("git", ["fast-import", "--quiet"], { ...place, input: stream.join("\n") });
}
