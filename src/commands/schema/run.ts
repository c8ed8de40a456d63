import * as z from "zod/mini";
import { treeSchema } from "../../config/schema.ts";
import { ROOT_KEY, SETTINGS, type Setting } from "../../config/settings.ts";
import { configError } from "../../domain/failure.ts";
import { hintAmong } from "../../domain/nearest.ts";
import type { CatalogEntry, Command } from "../../engine/command.ts";
import type { printSchema } from "./definition.ts";

const CONFIG_TARGET = "config-file";

export const commandFor = (
  commands: Record<string, CatalogEntry>,
): Command<typeof printSchema, { schema: object | null }> => ({
  blank: () => ({ schema: null }),
  async run(_ctx, { target }, report) {
    const loaders = new Map(Object.entries(commands).map(([name, { schema }]) => [name.replaceAll(" ", "-"), schema]));
    const schema = target === CONFIG_TARGET ? configFileSchema() : (await loaders.get(target)?.())?.schema;
    if (!schema) {
      const targets = [CONFIG_TARGET, ...[...loaders.keys()].filter((name) => loaders.get(name))];
      throw configError(`Unknown schema target ${target}.`, hintAmong(target, targets, "The targets are"));
    }
    // Read as input, objects stay open, so that a field added later breaks no consumer.
    report({ schema: { title: target, ...z.toJSONSchema(schema, { target: "draft-7", io: "input" }) } });
    return { status: "ok", summary: `The schema of ${target}.` };
  },
  document: ({ schema }) => schema,
  text: ({ schema }) => (schema ? JSON.stringify(schema, null, 2) : ""),
});

function configFileSchema(): z.ZodMiniType {
  const reference = z.string().check(z.regex(/^env:\w+$/));
  const optional = (schema: z.ZodMiniType, setting?: Setting): z.ZodMiniType =>
    setting
      ? z._default(setting.kind === "text" ? schema : z.union([schema, reference]), setting.default)
      : z.optional(schema);
  return z.object({ $schema: z.optional(z.string()), [ROOT_KEY]: treeSchema(SETTINGS, optional) });
}
