/** Outcomes that are expected in normal use: the run stops, and nothing is wrong with the tool or its input. */
export const BLOCKING_CODES = [
  "NO_CHANGES",
  "NO_STAGED_DIFF",
  "WOULD_AUTO_STAGE",
  "COMMIT_MESSAGE_REQUIRED",
  "COMMIT_MESSAGE_INVALID",
  "REVIEW_BLOCKED",
  "SECRET_DETECTED",
  "DIFF_TOO_LARGE",
  "UNRESOLVED_CONFLICTS",
  "REPOSITORY_MOVED",
  "COMMIT_REJECTED",
  "NOT_MERGEABLE",
] as const;

export type FailureCode = (typeof BLOCKING_CODES)[number] | "CONFIG_ERROR" | "RUNTIME_ERROR";

/** Ends a run. The message names the cause, the hint says what to do next, and `fields` join the result. */
export class Failure extends Error {
  readonly code: FailureCode;
  readonly hint: string;
  readonly fields: Record<string, unknown>;

  constructor(code: FailureCode, message: string, hint: string, fields: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.fields = fields;
  }

  /** The same failure, with one more sentence of advice. */
  advising(advice: string): Failure {
    return new Failure(this.code, this.message, `${this.hint} ${advice}`, this.fields);
  }
}

export function configError(message: string, hint: string): Failure {
  return new Failure("CONFIG_ERROR", message, hint);
}

export function runtimeError(message: string, hint: string): Failure {
  return new Failure("RUNTIME_ERROR", message, hint);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `work` returns, or undefined if it throws. For looks at things that may be missing, unreadable or malformed. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Whether a system call failed in one of these ways. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as { code: string }).code);
}
