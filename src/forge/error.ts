import { Failure } from "../domain/failure.ts";

type Cause = "status" | "rate-limit" | "connection" | "certificate" | "time-limit" | "size-limit" | "reply" | "blocked";

/** A request that failed. `status` and `detail`, the forge's own words, let a caller expect a refusal. */
export class ForgeError extends Failure {
  readonly kind: Cause;
  readonly status: number;
  readonly detail: string;

  constructor(kind: Cause, message: string, hint: string, status = 0, detail = "") {
    super("RUNTIME_ERROR", message, hint);
    this.kind = kind;
    this.status = status;
    this.detail = detail;
  }
}

/** The forge wants no request before `liftsAt`, a time in milliseconds like `Date.now()`. */
export class RateLimitError extends ForgeError {
  readonly liftsAt: number;

  constructor(host: string, waitMs: number) {
    const seconds = Math.max(1, Math.ceil(waitMs / 1000));
    const wait = seconds > 120 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} seconds`;
    super("rate-limit", `The rate limit of ${host} is used up.`, `Try again in ${wait}.`);
    this.liftsAt = Date.now() + seconds * 1000;
  }
}

/** A merge that the forge or its rules forbid. Nothing was changed, and `detail` holds the reason. */
export function blockedError(url: string, reason: string): ForgeError {
  const message = `${url} cannot be merged: ${reason.replace(/\.$/, "")}.`;
  return new ForgeError("blocked", message, "Deal with that, then try again.", 0, reason);
}

export function isStatus(error: unknown, ...statuses: number[]): error is ForgeError {
  return error instanceof ForgeError && error.kind === "status" && statuses.includes(error.status);
}

/** For `.catch`: turns the refusals that a caller expects into a value. */
export function onStatus<T>(statuses: number[], recover: (error: ForgeError) => T): (error: unknown) => T {
  return (error) => {
    if (isStatus(error, ...statuses)) return recover(error);
    throw error;
  };
}

/** For `.catch` on a list that this token may not see, or that is not there. */
export const noneIfHidden = onStatus([403, 404], () => []);
