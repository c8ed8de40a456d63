import { WrongAnswer } from "./prompt.ts";
import { shorten } from "./text.ts";

/** How a brief marks the place of a text answer. Inside backticks it is being talked about, so it may stay. */
const MARKED_PLACE = /(?<!`)<(?:commit message|branch[ -]name|any text|the report in markdown)>(?!`)/i;
/** What an answer's shape shows in place of a value. These are placeholders only when they are the whole value. */
const WHOLE_VALUE = /^(?:\.{3}|…|<[^<>\n]{1,60}>|\{as \d+\}|id or path|optional|plain text: [\w ]{1,30})$/i;

/** Asks again if `text` still holds a placeholder from the brief. `what` names the field, as in "The title". */
export function assertFilledIn(text: string, what: string): void {
  const [placeholder] = MARKED_PLACE.exec(text) ?? WHOLE_VALUE.exec(text.trim()) ?? [];
  if (placeholder === undefined) return;
  throw new WrongAnswer(`${what} still holds the placeholder ${shorten(placeholder, 70)}. Write your own words there.`);
}
