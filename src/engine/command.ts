import type { ArgDef } from "citty";
import type { ZodMiniType } from "zod/mini";
import type { Context } from "../steps/context.ts";
import type { Envelope } from "./envelope.ts";

/** A citty argument, with what the strict parser and the session need to know about it. */
export type FlagDef = ArgDef & {
  repeats?: true;
  /** Made absolute when parsed. */
  isPath?: true;
  /** The setting that this flag is for. A boolean flag gives it the value `sets`. */
  setting?: string;
  sets?: boolean;
  /** A resume may add this flag, for the rest of the session or for that run. Any other must repeat its first value. */
  onResume?: "kept" | "once";
  /** Never written to a session. */
  isTransient?: true;
};

export type FlagValues = Record<string, string | true | string[] | undefined>;

/** What is known of a command without loading it. */
export interface CommandSpec {
  description: string;
  /** Beside the common ones. A positional argument is one of them. */
  flags: Record<string, FlagDef>;
  /** The output format when nobody has chosen one. */
  defaultFormat?: "text";
  /** Its session argument is looked at, not resumed. */
  onlyReadsSession?: boolean;
  // biome-ignore lint/suspicious/noExplicitAny: each command has fields of its own
  load(): Promise<{ command: Command<any> }>;
  schema?(): Promise<{ schema: ZodMiniType }>;
}

export interface Completion {
  status: string;
  summary: string;
  /** 0 by default. */
  exitCode?: 2 | 4;
}

export interface Command<Fields extends object> {
  /** The command's own result fields before anything has happened. Errors and pauses carry them too. */
  blank(): Fields;
  /** Fills in `result` as it goes, so that it tells the truth wherever the run stops. Runs from the top on a resume. */
  run(ctx: Context, result: Fields): Promise<Completion>;
  /** For `--output text`, in place of the summary. Errors and warnings are added by the host. */
  text?(result: Fields & Envelope): string;
  /** For `--output json` on success, in place of the result. */
  document?(result: Fields): unknown;
  /** A file in the session folder that mirrors the result, for skills that read it. */
  stateFile?: { name: string; content(result: Fields): object };
}
