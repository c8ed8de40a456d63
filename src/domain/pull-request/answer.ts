import * as z from "zod/mini";
import { assertFilledIn } from "../placeholder.ts";
import { WrongAnswer } from "../prompt.ts";
import { parseShape } from "../shape.ts";
import { type Content, type Part, titleProblem } from "./content.ts";

const text = z.string("must be a string").check(z.trim());

/** A part that was not asked for is left empty. */
export function parseContent(answer: unknown, asked: Part[]): Content {
  const parts = parseShape(z.object(Object.fromEntries(asked.map((part) => [part, text]))), answer);
  const content = { title: "", description: "", ...parts };
  const problem = asked.includes("title") && titleProblem(content.title);
  if (problem) throw new WrongAnswer(`title ${problem}.`);
  for (const part of asked) assertFilledIn(content[part], `The ${part}`);
  return content;
}
