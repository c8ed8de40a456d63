import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { type Failure, runtimeError } from "../domain/failure.ts";
import { shorten } from "../domain/text.ts";
import type { Environment } from "../system/environment.ts";
import { inLargePieces } from "../system/pieces.ts";
import type { Scratch } from "../system/private-folder.ts";
import { type Finished, supervise } from "../system/supervise.ts";
import type { GitProgram } from "./locate.ts";

/** Where and how git runs. Spread it with another `env` to use a private index or object store. */
export interface Git {
  cwd: string;
  env: Environment;
  program: GitProgram;
  scratch: Scratch;
  signal?: AbortSignal;
  debug?(line: string): void;
  /** In place of Node's, for a host that must end each process when its run is cancelled. */
  spawn?(program: string, args: string[], options: SpawnOptions): ChildProcess;
}

export interface GitOptions {
  input?: string;
  /** Settings for this call only, as `key=value`. */
  config?: string[];
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

// Our own reads and writes must not depend on the user's language, diff settings or replaced objects.
const PLUMBING_ENV = {
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_DIFF_OPTS: "",
  GIT_LITERAL_PATHSPECS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_FLUSH: "0",
};
const PLUMBING_CONFIG = ["core.quotePath=true", "diff.suppressBlankEmpty=false"];

export function withEnv<T extends Git>(git: T, env: Environment): T {
  return { ...git, env: { ...git.env, ...env } };
}

interface Running {
  child: ChildProcess;
  ended: Promise<Omit<GitResult, "stdout">>;
}

function start(git: Git, args: string[], { input, config = [] }: GitOptions): Running {
  git.signal?.throwIfAborted();
  const settings = [...PLUMBING_CONFIG, ...config].flatMap((setting) => ["-c", setting]);
  const child = (git.spawn ?? spawn)(git.program.path, [...settings, ...args], {
    cwd: git.cwd,
    env: { ...git.env, ...git.program.env, ...PLUMBING_ENV },
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    windowsHide: true,
  });
  // git may fail before it reads its input; the exit code then tells why.
  child.stdin?.on("error", () => {}).end(input);
  let stderr = "";
  child.stderr?.on("data", (chunk) => {
    if (stderr.length < 65_536) stderr += chunk;
  });
  const ended = new Promise<Omit<GitResult, "stdout">>((resolve) => {
    child.on("error", (error) => resolve({ code: 127, stderr: error.message }));
    child.on("close", (code) => resolve({ code: code ?? 128, stderr }));
  });
  return { child, ended: logged(git, args, ended) };
}

async function logged<T extends { code: number }>(git: Git, args: string[], running: Promise<T>): Promise<T> {
  const startedAt = Date.now();
  const ended = await running;
  // A remote's URL may hold a password.
  const words = shorten(args.join(" ").replace(/\/\/[^/@\s]+@/g, "//"), 2000);
  git.debug?.(`git ${words}: exit ${ended.code} in ${Date.now() - startedAt} ms`);
  return ended;
}

/** For callers that expect git to fail sometimes. */
export async function tryGit(git: Git, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { child, ended } = start(git, args, options);
  const chunks: Buffer[] = [];
  child.stdout?.on("data", (chunk: Buffer) => chunks.push(chunk));
  return { ...(await ended), stdout: Buffer.concat(chunks) };
}

export async function runGit(git: Git, args: string[], options: GitOptions = {}): Promise<string> {
  const result = await tryGit(git, args, options);
  if (result.code !== 0) throw gitFailure(args, result.stderr);
  return result.stdout.toString();
}

/** Output as it comes, for what may be too large to hold. Leaving the loop early ends git. */
export async function* streamGit(git: Git, args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
  const { child, ended } = start(git, args, options);
  let isDrained = false;
  try {
    // Left to itself the loop would end the stream with an error, which crashes Deno 2 if git has exited by then.
    for await (const piece of inLargePieces(child.stdout?.iterator({ destroyOnReturn: false }) ?? [])) {
      git.signal?.throwIfAborted();
      yield piece;
    }
    isDrained = true;
  } finally {
    if (!isDrained) child.kill();
    child.stdout?.destroy();
  }
  const { code, stderr } = await ended;
  if (code !== 0) throw gitFailure(args, stderr);
}

/** For the verbs that run the user's hooks, signer or transport: their environment, no terminal, no prompt. */
export function superviseGit(
  git: Git,
  args: string[],
  options: { input?: string; timeoutMs?: number },
): Promise<Finished> {
  const quiet = { GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true", GCM_INTERACTIVE: "never", SMART_COMMIT_INSIDE: "1" };
  const env = { ...git.env, ...git.program.env, ...quiet };
  return logged(git, args, supervise(git.program.path, args, { ...git, ...options, env }));
}

export function isWriteDenied(text: string): boolean {
  return /Permission denied|Read-only file system|Operation not permitted|insufficient permission/i.test(text);
}

export function writeDenied(detail: string): Failure {
  return runtimeError(
    `Approval is needed to write to the repository's .git folder. ${detail}`,
    "Get approval to run this command with write access, outside the sandbox, and run it again. Answers are kept.",
  );
}

export function gitFailure(args: string[], stderr: string): Failure {
  const detail = `git ${args[0]} failed: ${shorten(stderr.trim(), 2000)}`;
  if (/(unable to create|insufficient permission)/i.test(stderr) && isWriteDenied(stderr)) return writeDenied(detail);
  if (/No space left|out of disk ?space/i.test(stderr))
    return runtimeError(detail, "Free some disk space, then run this again.");
  return runtimeError(detail, "Fix what git reports, then run this again.");
}
