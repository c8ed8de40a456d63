import { inert } from "../inert.ts";
import type { InlineComment } from "../types.ts";

/** The comment's text, followed by its suggestion in a fence that opens with `info`. */
export function bodyWithSuggestion({ body, suggestion, newLine }: InlineComment, info: string): string {
  // A removed line is not in the file, so nothing can replace it.
  if (suggestion === undefined || newLine === null) return body;
  const code = suggestion.replaceAll("\r", "").replace(/\n$/, "");
  const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  const block = `${fence}${info}\n${code && `${code}\n`}${fence}`;
  const text = inert(`${body}\n\n${block}`, "comment");
  // One click commits a suggestion, so one that had to be escaped or cut is left out.
  return text.endsWith(block) ? text : body;
}
