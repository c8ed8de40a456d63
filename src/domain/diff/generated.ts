import { type FileDiff, sideOf } from "./parse.ts";

/** A header is looked for this far into a file, which leaves room for a licence above it. */
export const HEADER_CHARS = 4096;

/** What may stand above a file's first statement: comments of any common syntax, and a few opening lines. */
const PREAMBLE =
  /^(?:\s+|(?:\/\/|#|--|;|%|' )[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|<!--[\s\S]*?(?:-->|$)|"""[\s\S]*?"""|\{-[\s\S]*?-\}|\(\*[\s\S]*?\*\)|<\?(?:php|xml[^\n]*)|["']use strict["'];?)*/;
// Each starts its line, so a comment that only speaks of generated code is no header.
const LINE_START = String.raw`^[^\w@<"'\n]{0,12}(?:<!-- ?|"""|' )?`;
const TAG = new RegExp(`${LINE_START}(?:This file is (?:automatically )?)?(?:@generated\\b|<auto-?generated\\b)`, "im");
const SAYS_GENERATED = new RegExp(
  String.raw`${LINE_START}(?:(?:warning|note|do not (?:edit|modify)[\w ]{0,25})\W{1,6})?` +
    String.raw`(?:(?:this|the following|this is an?)(?: \w+){0,2}? (?:is |was |has been )?|code |file )?` +
    String.raw`(?:auto-?|auto |automatically |machine[- ])?generated\b`,
  "im",
);
const FORBIDS_EDITS =
  /do(?: not|n't) (?:manually |hand[- ])?(?:edit|modify|change|make (?:direct )?changes)|not (?:be edited|be modified|intended for manual)|will be (?:lost|overwritten)/i;
const MENTIONS_GENERATED = /generated/i;

/** True if a file that starts like this says that a tool writes it, and that people do not. */
export function hasGeneratedHeader(start: string): boolean {
  if (!MENTIONS_GENERATED.test(start)) return false;
  const comments = PREAMBLE.exec(start.slice(0, HEADER_CHARS))?.[0] ?? "";
  return TAG.test(comments) || (SAYS_GENERATED.test(comments) && FORBIDS_EDITS.test(comments));
}

/** Whether the diff itself shows a header on the old version. A forge gives nothing more to go by. */
export function showsOldHeader({ body }: FileDiff): boolean {
  return /^@@ -1[, ]/.test(body) && hasGeneratedHeader(startOf(body, "old"));
}

/**
 * Whether a header on the old version speaks for the change. It does not for a file that takes another's place, or
 * that loses the header and so becomes someone's own work.
 */
export function staysGenerated({ status, body, isOpaque }: FileDiff): boolean {
  if (status !== "modified" || isOpaque) return status === "deleted";
  const top = body.slice(0, 2 * HEADER_CHARS);
  const mayLoseHeader = MENTIONS_GENERATED.test(top) && mentionsHeader(top, "-") && !mentionsHeader(top, "+");
  return !mayLoseHeader || hasGeneratedHeader(startOf(body, "new"));
}

function mentionsHeader(body: string, marker: "+" | "-"): boolean {
  return body
    .split("\n")
    .some((line) => line.startsWith(marker) && [TAG, SAYS_GENERATED].some((claim) => claim.test(line.slice(1))));
}

function startOf(body: string, side: "old" | "new"): string {
  const top = body.slice(0, 2 * HEADER_CHARS);
  if (!MENTIONS_GENERATED.test(top)) return "";
  const text = sideOf(top, side);
  return text.slice(text.indexOf("\n") + 1);
}
