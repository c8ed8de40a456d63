import { type ChildProcess, spawn } from "node:child_process";
import { appendFileSync, existsSync, statSync } from "node:fs";
import { LIMITS } from "../domain/limits.ts";
import type { Environment } from "./environment.ts";
import { readPart } from "./files.ts";
import type { Scratch } from "./private-folder.ts";

interface Supervision {
  cwd: string;
  env: Environment;
  scratch: Scratch;
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Finished {
  code: number;
  /** At most one byte over the answer limit, so that a caller can tell that it was passed. */
  stdout: Buffer;
  stderr: string;
  timedOut: boolean;
}

interface Streams {
  input: string;
  output: string;
  errors: string;
}

const DRAIN_MS = 1000;

/*
 * The program runs in its own process group with no terminal, beside a watchdog that waits for our end of a pipe to
 * close. That happens when we ask, and also when we die, even by SIGKILL. SIGINT comes first because hook runners such
 * as lint-staged put the user's files back on it; output goes to files so that they can finish with us gone.
 */
const WATCHDOG = `
input=$1 output=$2 errors=$3; shift 3; exec 3<&0
{ read -r _ <&3
  if kill -s 0 $$; then
    kill -s INT -- -$$ || kill -s INT $$
    command -p sleep 3; kill -s KILL -- -$$
  fi
} >/dev/null 2>&1 &
kill -s 0 -- -$$ 2>/dev/null || set -- $(command -pv setsid) "$@"
exec "$@" <"$input" >"$output" 2>"$errors" 3<&-`;

/** Runs a program that may start others (hooks, ssh, an agent) and ends them all when the run ends early. */
export async function supervise(program: string, args: string[], options: Supervision): Promise<Finished> {
  options.signal?.throwIfAborted();
  const { scratch } = options;
  const streams = {
    input: scratch.file("in", options.input ?? ""),
    output: scratch.path("out"),
    errors: scratch.path("err"),
  };

  const start = existsSync("/bin/sh") && process.platform !== "win32" ? startWithWatchdog : startDirectly;
  const { child, stop, drain } = start(program, args, options, streams);

  let timedOut = false;
  const expire = (): void => {
    timedOut = true;
    stop();
  };
  const timer = options.timeoutMs ? setTimeout(expire, options.timeoutMs) : undefined;
  options.signal?.addEventListener("abort", stop);
  try {
    const code = await new Promise<number>((resolve, reject) => {
      child.on("error", reject).on("exit", (status) => resolve(status ?? 128));
    });
    await drain?.();
    return { code, timedOut, stdout: readStart(streams.output), stderr: readStart(streams.errors).toString() };
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", stop);
    child.stdin?.destroy();
  }
}

interface Started {
  child: ChildProcess;
  stop(): void;
  /** Collects the output that is still on its way once the program has exited. */
  drain?(): Promise<void>;
}

function startWithWatchdog(program: string, args: string[], { cwd, env }: Supervision, streams: Streams): Started {
  const words = ["-c", WATCHDOG, "sh", streams.input, streams.output, streams.errors, program, ...args];
  const child = spawn("/bin/sh", words, { cwd, env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.stdin?.on("error", () => {});
  return { child, stop: () => void child.stdin?.end() };
}

// Pipes, because Deno 1 cannot hand an open file to a child.
function startDirectly(program: string, args: string[], { cwd, env, input }: Supervision, streams: Streams): Started {
  const child = spawn(program, args, { cwd, env, windowsHide: true });
  child.stdin?.on("error", () => {}).end(input);
  child.stdout?.on("data", (chunk) => appendFileSync(streams.output, chunk));
  child.stderr?.on("data", (chunk) => appendFileSync(streams.errors, chunk));
  const closed = new Promise((resolve) => child.on("close", resolve));
  const drain = async (): Promise<void> => {
    // A daemon that a hook left behind would hold the pipes open for ever.
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([closed, new Promise((resolve) => (timer = setTimeout(resolve, DRAIN_MS)))]);
    clearTimeout(timer);
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  const stop = (): void => {
    if (process.platform === "win32") spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { stdio: "ignore" });
    else child.kill("SIGKILL");
  };
  return { child, stop, drain };
}

function readStart(path: string): Buffer {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return size === 0 ? Buffer.alloc(0) : readPart(path, 0, Math.min(size, LIMITS.answerBytes + 1));
}
