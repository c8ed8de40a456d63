import * as z from "zod/mini";
import type { CatalogEntry } from "../../engine/command.ts";
import { resultSchema } from "../../engine/envelope.ts";

/** A resume gives the result of the command that it continues. */
export async function anyResultOf(commands: CatalogEntry[]): Promise<{ schema: z.ZodMiniType }> {
  const loaded = await Promise.all(commands.flatMap((command) => command.schema?.() ?? []));
  return { schema: z.union([resultSchema([], z.object({})), ...loaded.map(({ schema }) => schema)]) };
}
