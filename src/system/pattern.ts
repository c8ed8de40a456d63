import { runInNewContext } from "node:vm";
import { configError, hasCode } from "../domain/failure.ts";

const PATIENCE_MS = 2000;

/** A regular expression from a setting. It may be someone else's, and some take years on one line, so it has a time limit. */
export function limitedPattern(source: string, key: string): Pick<RegExp, "source" | "test"> {
  const pattern = new RegExp(source);
  // Deno 1 has no time limit, and prints a warning when given one.
  if (process.versions.deno?.startsWith("1.")) return { source, test: (text) => pattern.test(text) };
  const test = (text: string): boolean => {
    try {
      return runInNewContext("pattern.test(text)", { pattern, text }, { timeout: PATIENCE_MS });
    } catch (error) {
      if (!hasCode(error, "ERR_SCRIPT_EXECUTION_TIMEOUT")) throw error;
      throw configError(
        `${key} takes too long to match.`,
        "Simplify it: a repeat inside a repeat, as in (a+)+, is the usual cause.",
      );
    }
  };
  return { source, test };
}
