import { Failure, messageOf, runtimeError } from "../domain/failure.ts";
import { maskSecrets } from "../domain/secrets/gate.ts";
import { firstLine, joinLines } from "../domain/text.ts";
import type { TurnRequest } from "../session/requests.ts";
import type { Command } from "./command.ts";
import type { Envelope } from "./envelope.ts";

export const PAUSED = 10;

/** What one pass over a command came to. */
export interface Outcome {
  exitCode: number;
  result: Envelope;
  format: "json" | "text";
  /** What to print in that format. */
  output(): string;
  pause?: PauseDetails;
}

/** What a host needs to answer a pause by itself. */
export interface PauseDetails {
  brief(): string;
  requests(): TurnRequest[];
  agent: { command: string; timeoutMs: number; cwd: string; hidden: string[] };
  /** Obeys `output.logLevel`. */
  progress(message: string): void;
}

export function blankEnvelope(command: string): Envelope {
  return {
    schemaVersion: "1",
    status: "error",
    command,
    summary: "",
    sessionPath: null,
    requestPath: null,
    turnId: null,
    purpose: null,
    pendingTurns: [],
    briefPaths: [],
    warnings: [],
    error: null,
  };
}

export function toFailure(error: unknown, signal?: AbortSignal): Failure {
  if (signal?.aborted)
    return runtimeError("The run was interrupted.", "Nothing is lost. Resume the session, or run the command again.");
  if (error instanceof Failure) return error;
  const isDiskFull = /ENOSPC|EDQUOT|No space left/.test(messageOf(error));
  return runtimeError(
    messageOf(error),
    `${isDiskFull ? "Free some disk space" : "Fix the cause"}, then resume or run this again.`,
  );
}

/** The one place where a failure gets its status and exit code. */
export async function describeFailure({
  code,
  message,
  hint,
  fields,
}: Failure): Promise<{ exitCode: number; fields: Partial<Envelope> }> {
  const exitCode = code === "CONFIG_ERROR" ? 3 : code === "RUNTIME_ERROR" ? 4 : 2;
  // This message names fingerprints beside the word "secret", which the mask would take for secrets themselves.
  const error = { code, message: code === "SECRET_DETECTED" ? message : await maskSecrets(message), hint };
  return {
    exitCode,
    fields: { ...fields, status: exitCode === 2 ? "blocked" : "error", summary: firstLine(error.message), error },
  };
}

export interface Presentation {
  format: Outcome["format"];
  command: Command | undefined;
  /** Printed in place of the command's own text. */
  brief?: string;
  /** Values that no output may hold. */
  hidden: string[];
  reword?(advice: string): string;
}

export function toOutcome(
  exitCode: number,
  rawResult: Envelope,
  { format, command, brief, hidden, reword }: Presentation,
): Outcome {
  const hide = (text: string): string => hidden.reduce((shown, value) => shown.replaceAll(value, "[REDACTED]"), text);
  const masked: Envelope =
    hidden.length > 0
      ? JSON.parse(JSON.stringify(rawResult), (_, value) => (typeof value === "string" ? hide(value) : value))
      : rawResult;
  const result = reword ? reworded(masked, reword) : masked;
  const { error, warnings, summary } = result;
  const asJson = (): string => JSON.stringify(!error && command?.document ? command.document(result) : result, null, 2);
  const asText = (): string => {
    const notes = warnings.map((warning) => `Warning: ${warning}`);
    if (brief) return joinLines(...notes.filter((note) => !brief.includes(note)), brief);
    const body = command?.text?.(result) ?? (error ? "" : summary);
    return joinLines(body, ...notes, error && `${error.code}: ${error.message}\nHint: ${error.hint}`);
  };
  return { exitCode, result, format, output: format === "json" ? asJson : asText };
}

function reworded({ warnings, error, ...rest }: Envelope, reword: (advice: string) => string): Envelope {
  // Other messages quote hooks, git and reviews, whose flags are not ours.
  const message = error?.code === "CONFIG_ERROR" ? reword(error.message) : (error?.message ?? "");
  return { ...rest, warnings: warnings.map(reword), error: error && { ...error, message, hint: reword(error.hint) } };
}
