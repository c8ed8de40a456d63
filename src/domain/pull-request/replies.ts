import * as z from "zod/mini";
import { assertFilledIn } from "../placeholder.ts";
import { WrongAnswer } from "../prompt.ts";
import { parseShape } from "../shape.ts";
import { listSome, shorten } from "../text.ts";

export interface Reply {
  thread: string;
  body: string;
  resolve: boolean;
}

export interface AddressAnswer {
  replies: Reply[];
  description?: string;
}

const text = z.string("must be a string").check(z.trim());
const reply = z.object(
  {
    thread: text,
    body: text.check(z.minLength(1, "must not be empty")),
    resolve: z.nullish(z.boolean("must be true or false")),
  },
  "must be an object",
);
const answer = z.object({ replies: z.array(reply, "must be a list"), description: z.nullish(text) });

export function parseReplies(content: unknown, threadIds: string[]): AddressAnswer {
  const { replies, description } = parseShape(answer, content);
  const answered = new Set<string>();
  for (const { thread, body } of replies) {
    const known =
      threadIds.length > 0 ? `The threads are ${listSome(threadIds, 50)}` : "None is open, so replies is []";
    if (!threadIds.includes(thread))
      throw new WrongAnswer(`There is no thread ${JSON.stringify(shorten(thread, 20))}. ${known}.`);
    if (answered.has(thread)) throw new WrongAnswer(`${thread} has two replies. Join them.`);
    answered.add(thread);
    assertFilledIn(body, `The reply to ${thread}`);
  }
  if (description) assertFilledIn(description, "The description");
  return {
    replies: replies.map(({ thread, body, resolve }) => ({ thread, body, resolve: resolve === true })),
    ...(description && { description }),
  };
}
