import * as z from "zod/mini";
import { configError, ifPossible } from "../domain/failure.ts";
import { isSetting, type Setting, type SettingTree } from "./settings.ts";

const BOOLEAN_WORDS = new Map([
  ...["true", "1", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "0", "no", "off"].map((word) => [word, false] as const),
]);

function settingSchema({ kind, range = [0, 0], choices }: Setting): z.ZodMiniType {
  const word = choices ? z.enum(choices) : z.string();
  if (kind === "boolean") return z.boolean();
  if (kind === "list") return z.array(word);
  if (kind === "pattern") return z.string().check(z.refine((source) => ifPossible(() => new RegExp(source))));
  if (kind === "number" || kind === "integer") {
    return (kind === "integer" ? z.int() : z.number()).check(z.gte(range[0]), z.lte(range[1]));
  }
  return word;
}

/** `leaf` adapts each setting's schema, for a file in which every key is optional. */
export function treeSchema(
  tree: SettingTree,
  leaf: (schema: z.ZodMiniType, setting?: Setting) => z.ZodMiniType = (schema) => schema,
): z.ZodMiniType {
  const entries = Object.entries(tree).map(([name, node]) => [
    name,
    isSetting(node) ? leaf(settingSchema(node), node) : leaf(treeSchema(node, leaf)),
  ]);
  return z.strictObject(Object.fromEntries(entries));
}

/** Turns a value as it was typed or saved into the setting's type. `source` says where it came from. */
export function checkSetting(
  key: string,
  setting: Setting,
  value: unknown,
  source: string,
  resolveItem: (item: unknown) => unknown = (item) => item,
): unknown {
  const parsed = settingSchema(setting).safeParse(coerce(setting, value, resolveItem));
  if (parsed.success) return parsed.data;
  throw configError(`${key} from ${source} must be ${expectedValue(setting)}.`, `Correct ${key} in ${source}.`);
}

function coerce(setting: Setting, value: unknown, resolveItem: (item: unknown) => unknown): unknown {
  const { kind, choices } = setting;
  const spell = (word: unknown): unknown =>
    choices?.find((choice) => choice.toLowerCase() === String(word).trim().toLowerCase()) ?? word;
  if (kind === "list") {
    const items = typeof value === "string" ? splitList(value.trim()) : value;
    return Array.isArray(items) ? items.map(resolveItem).map(spell) : items;
  }
  if (kind === "text" && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  if (kind === "boolean") return BOOLEAN_WORDS.get(value.trim().toLowerCase());
  if (kind === "number" || kind === "integer") return /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
  return setting.whenEmpty && value.trim() === "" ? setting.whenEmpty : spell(value);
}

function splitList(text: string): unknown {
  if (!/^\[\s*["\]]/.test(text)) return text.split(/[,，]/).flatMap((item) => item.trim() || []);
  return ifPossible(() => JSON.parse(text)) ?? text;
}

function expectedValue({ kind, range, choices }: Setting): string {
  if (kind === "boolean") return "true or false";
  if (kind === "pattern") return "a valid regular expression";
  if (range) return `${kind === "integer" ? "a whole number" : "a number"} from ${range[0]} to ${range[1]}`;
  if (choices) return `${kind === "list" ? "a list drawn from" : "one of"} ${choices.join(", ")}`;
  return kind === "list" ? "a list of strings" : "a string";
}
