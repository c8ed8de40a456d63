import type { Answers } from "./answers.ts";

/** A use of one command, which each interface spells in its own way. */
export interface Call {
  command: string;
  /** Flags and positional arguments, named as in the library. */
  flags?: Record<string, string | boolean>;
  /** If set, the command must pause once and then succeed. Purposes that are left out get the usual answer. */
  answers?: Answers;
  /** For a call without answers: whether the JSON result shows that the work was done. */
  // biome-ignore lint/suspicious/noExplicitAny: each command has a result of its own.
  isDone?(result: any): boolean;
}

/** Staged change to reviewed commit. */
export const BRIDGE: Call = { command: "bridge", flags: { push: false }, answers: {} };

/** A benchmark that timed a refusal or a short cut would be worse than none. */
export function checkDone({ command, isDone }: Call, json: () => unknown): void {
  if (isDone && !isDone(json())) throw new Error(`${command} fell short: ${JSON.stringify(json()).slice(0, 2000)}`);
}
