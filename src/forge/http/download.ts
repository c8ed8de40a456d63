import { ForgeError } from "../error.ts";
import type { LogOutcome, LogSink } from "../types.ts";

/** A log only adds to what a failed check says, so one that has expired or is refused is an outcome, not an error. */
export async function download(
  send: (sink: LogSink) => Promise<unknown>,
  sink: LogSink,
  maxBytes: number,
): Promise<LogOutcome> {
  let size = 0;
  let sinkFailure: unknown;
  try {
    await send(async (chunk) => {
      size += chunk.length;
      if (size > maxBytes) throw new Error("The log is over the limit.");
      try {
        await sink(chunk);
      } catch (error) {
        sinkFailure = error;
        throw error;
      }
    });
    return size > 0 ? "whole" : "unavailable";
  } catch (error) {
    if (sinkFailure || !(error instanceof ForgeError) || error.kind === "rate-limit") throw sinkFailure ?? error;
    return size > 0 ? "cut" : "unavailable";
  }
}
