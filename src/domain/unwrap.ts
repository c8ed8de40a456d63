import { messageOf } from "./failure.ts";
import { parseJson } from "./json.ts";
import { assertFilledIn } from "./placeholder.ts";
import { WrongAnswer } from "./prompt.ts";
import { isRecord } from "./text.ts";

const THINKING = /^\s*<(think|thinking)>[\s\S]*?<\/\1>/i;
const PREAMBLE =
  /^(?:(?:sure|okay|ok|certainly|of course)[,.!][^\n]{0,200}|here(?:'s|’s| is| are)\b[^\n]{0,200}|[^\n:：]{0,120}(?:message|report|answer|信息|如下)[^\n:：]{0,40}[:：]\**)[ \t]*\n/i;
const OPENING_FENCE = /^(`{3,}|~{3,})[\w-]*[ \t]*\n/;

/** A text answer without what models put around it: thinking, a line of preamble, a code fence or quotes. */
export function unwrapText(content: unknown): string {
  if (typeof content !== "string") throw new WrongAnswer("The answer must be a string.");
  const spoken = content.replace(/\r\n?/g, "\n").replace(THINKING, "").trim();
  const text = withoutFence(
    spoken
      .replace(/^[^\n]*[:：]\s*\n(?=```)/, "")
      .replace(PREAMBLE, "")
      .trim(),
  );
  if (text === "") throw new WrongAnswer("The answer is empty.");
  const unquoted = /^(?:"([^"\n]+)"|`([^`\n]+)`)$/.exec(text)?.slice(1).join("") ?? text;
  assertFilledIn(unquoted, "The answer");
  return unquoted;
}

function withoutFence(text: string): string {
  const opening = OPENING_FENCE.exec(text);
  const end = opening ? text.lastIndexOf(`\n${opening[1]}`) : -1;
  return opening && end >= opening[0].length - 1 ? text.slice(opening[0].length, end).trim() : text;
}

/** An object answer, given as the object itself or as text that holds it. */
export function unwrapObject(content: unknown): Record<string, unknown> {
  if (isRecord(content)) return content;
  const text = typeof content === "string" ? content.replace(THINKING, "") : "";
  // A preamble may hold braces of its own, so an object that starts a line is tried first.
  const starts = [text.search(/^[ \t]*\{/m), text.indexOf("{")].filter((start) => start >= 0);
  let reason = "none was found";
  for (const start of starts) {
    try {
      return parseJson(text.slice(start, Math.max(start, text.lastIndexOf("}")) + 1)) as Record<string, unknown>;
    } catch (error) {
      reason = messageOf(error);
    }
  }
  throw new WrongAnswer(`The answer must be one JSON object: ${reason}.`);
}
