import type { Config } from "../config/settings.ts";
import type { SecretPolicy } from "../domain/secrets/gate.ts";
import type { Repository } from "../git/repository.ts";
import type { Git } from "../git/run.ts";
import type { Session } from "../session/session.ts";
import type { Turns } from "../session/turns.ts";
import type { Environment } from "../system/environment.ts";

/** Adds to the fields of the result. */
export type Report<Fields> = (fields: Partial<Fields>) => void;

/** Everything that a command and its steps may use. */
export interface Context {
  /** Where the session was started, on a resume too. */
  cwd: string;
  env: Environment;
  engine: string;
  signal: AbortSignal | undefined;
  /** The folders that `--repo` named, as absolute paths. */
  repoPaths: string[];
  isDryRun: boolean;
  /** Its `pullRequest.authToken` is always empty: call `token`. */
  config: Config;
  /** Where each setting that someone set came from, by dotted key. */
  sources: Record<string, string>;
  /** The text of each file that `.scha.json` names, by the key that names it. */
  teamFiles: Record<string, string>;
  /** With several `--repo`: this context with that repository's own `.scha.json`. It fails if that file is broken. */
  within(repo: Repository): Context;
  session: Session;
  turns: Turns;
  secrets: SecretPolicy;
  /** The text with every secret hidden, the forge tokens of this run too. */
  mask(text: string): Promise<string>;
  /** The configured forge token, or "". Fails on a resume if the session began with one that is now gone. */
  token(): string;
  git(cwd?: string): Promise<Git>;
  /** By default the first `--repo`, or the current folder. Opened once for each run. */
  repository(path?: string): Promise<Repository>;
  /** Adds to the result's warnings. One given inside a recorded step is not repeated on a resume. */
  warn(message: string): void;
  /** Lets work that only adds warnings go on beside the flow. */
  meanwhile(work: Promise<void>): void;
  /** Waits for that work. The engine does so before the run ends. */
  catchUp(): Promise<unknown>;
  /** A line for a person who is watching. */
  progress(message: string): void;
  /** A decision and its cause, for `output.logLevel=debug`. */
  debug(message: string): void;
  /** The words that start this copy of the program. */
  launcher(): string[];
  /** Spells a command of ours as this copy was started, or as a tool call under MCP. */
  spell(...words: string[]): string;
  /** The command that goes on with this session. */
  spellResume(): string;
}

export const foldersAtHand = ({ repoPaths, cwd }: Context): string[] => (repoPaths.length > 0 ? repoPaths : [cwd]);
