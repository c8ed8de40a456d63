import type { ChildProcess, SpawnOptions } from "node:child_process";
import type { Repository } from "../git/repository.ts";
import type { BriefStyle } from "../session/brief.ts";
import type { SessionStore } from "../session/store.ts";
import type { Context } from "../steps/context.ts";
import type { Environment } from "../system/environment.ts";

/** What the outside world gives a run. */
export interface Host {
  cwd: string;
  env: Environment;
  /** The runtime and its version. */
  engine: string;
  /** The words that start this copy of the program. */
  launcher(): string[];
  progress(message: string): void;
  signal?: AbortSignal;
  server?: Serving;
}

/** What differs when the agent calls tools of a server, which has more rights than it has. */
export interface Serving {
  sessions: SessionStore;
  /** For sessions and scratch files, in place of the system's temp directory. */
  tempFolder: string | undefined;
  brief(ctx: Context): BriefStyle;
  /** The tool call that stands for a command of ours, if there is one. */
  spell(words: string[]): string | undefined;
  /** Puts a tool's arguments in place of the flags that a hint or a warning names. */
  reword(advice: string): string;
  /** Throws if the agent may not work in this repository. */
  admitRepository(repo: Repository): Promise<void>;
  /** Throws if the agent may not run the command so, given the settings. */
  admitRun(ctx: Context, flags: Record<string, unknown>): Promise<void>;
  /** Starts git. The server outlives a cancelled run, so that run's processes must be ended. */
  spawn(program: string, args: string[], options: SpawnOptions): ChildProcess;
}
