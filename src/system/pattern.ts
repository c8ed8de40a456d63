import { runInNewContext } from "node:vm";
import { configError } from "../domain/failure.ts";

const PATIENCE_MS = 2000;

/** A regular expression from a setting. It may be someone else's, and some take years on one line, so it has a time limit. */
export function limitedPattern(source: string, key: string): Pick<RegExp, "source" | "test"> {
  const pattern = new RegExp(source);
  const test = (text: string): boolean => {
    try {
      return runInNewContext("pattern.test(text)", { pattern, text }, { timeout: PATIENCE_MS });
    } catch (error) {
      // Deno 1 cannot make a new context.
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") return pattern.test(text);
      throw configError(
        `${key} takes too long to match.`,
        "Simplify it: a repeat inside a repeat, as in (a+)+, is the usual cause.",
      );
    }
  };
  return { source, test };
}
