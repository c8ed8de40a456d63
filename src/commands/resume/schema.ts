import * as z from "zod/mini";
import { resultSchema } from "../../engine/envelope.ts";
import { COMMANDS, specOf } from "../catalog/index.ts";

/** A resume gives the result of the command that it continues. */
export async function loadSchema(): Promise<{ schema: z.ZodMiniType }> {
  const others = Object.keys(COMMANDS).flatMap((name) => (name === "resume" ? [] : (specOf(name)?.schema?.() ?? [])));
  return {
    schema: z.union([resultSchema([], z.object({})), ...(await Promise.all(others)).map(({ schema }) => schema)]),
  };
}
