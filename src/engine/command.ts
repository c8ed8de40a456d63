import type { ZodMiniType } from "zod/mini";
import type { Context, Report } from "../steps/context.ts";
import type { Envelope } from "./envelope.ts";
import { COMMON_FLAGS, type FlagTable, type FlagValue } from "./flags.ts";

/** What is known of a command without loading it. Help, parsing, resume checks and the library's types follow from it. */
export interface Definition {
  description: string;
  /** Beside the common ones. A positional argument is one of them. */
  flags: FlagTable;
  /** The output format when nobody has chosen one. */
  defaultFormat?: "text";
  /** Its session argument is looked at, not resumed. */
  onlyReadsSession?: boolean;
}

export const defineCommand = <const D extends Definition>(definition: D): D => definition;

export type FlagTableOf<D extends Definition> = Omit<typeof COMMON_FLAGS, keyof D["flags"]> & D["flags"];
export type FlagsOf<D extends Definition> = { [Name in keyof FlagTableOf<D>]: FlagValue<FlagTableOf<D>[Name]> };

export function flagsOf(definition: Definition | undefined): FlagTable {
  return { ...COMMON_FLAGS, ...definition?.flags };
}

/** A definition with its flow and its result schema, which load only when needed. */
export interface CatalogEntry extends Definition {
  // biome-ignore lint/suspicious/noExplicitAny: each command has flags and fields of its own
  load(): Promise<{ command: Command<any, any> }>;
  schema?(): Promise<{ schema: ZodMiniType }>;
}

export type CommandLookup = (name: string) => CatalogEntry | undefined;

export interface Completion {
  status: string;
  summary: string;
  /** 0 by default. */
  exitCode?: 2 | 4;
}

export interface Command<D extends Definition = Definition, Fields extends object = object> {
  /** The command's own result fields before anything has happened. Errors and pauses carry them too. */
  blank(): Fields;
  /** Reports fields as it learns them, so that the result is true wherever it stops. A resume runs it from the top. */
  run(ctx: Context, flags: FlagsOf<D>, report: Report<Fields>): Promise<Completion>;
  /** For `--output text`, in place of the summary. Errors and warnings are added by the host. */
  text?(result: Fields & Envelope): string;
  /** For `--output json` on success, in place of the result. */
  document?(result: Fields): unknown;
  /** A file in the session folder that mirrors the result, for skills that read it. */
  stateFile?: { name: string; content(result: Fields): object };
}
