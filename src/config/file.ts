import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseJSONC } from "confbox/jsonc";
import { configError, messageOf } from "../domain/failure.ts";
import { parseJson } from "../domain/json.ts";
import { LIMITS } from "../domain/limits.ts";
import { isRecord } from "../domain/text.ts";
import { readUserText } from "../system/files.ts";
import type { Layer } from "./resolve.ts";
import { ROOT_KEY, SETTING_BY_KEY } from "./settings.ts";
import { unknownSetting } from "./unknown-key.ts";

const NEVER_IN_AN_OVERLAY = ["configFilePath", "autoCreateAfterPush"];

export function readJsonObject(path: string, what: string): Record<string, unknown> {
  return parseJsonObject(readUserText(path, what, LIMITS.settingsFileBytes), `${what} ${path}`);
}

export function parseJsonObject(text: string, name: string): Record<string, unknown> {
  try {
    const value = parseJson(text, (json) => parseJSONC(json, { allowTrailingComma: true }));
    if (!isRecord(value)) throw new Error("it does not hold a JSON object");
    return value;
  } catch (error) {
    throw configError(`Cannot read ${name}: ${messageOf(error)}.`, "Correct the file and run again.");
  }
}

export function configFileLayer(path: string): Layer {
  const { connection: _modelConnection, ...settings } = rootOf(readJsonObject(path, "the config file"), path);
  return { source: `file ${path}`, values: flattenSettings(settings, "", path) };
}

export function rootOf(file: Record<string, unknown>, path: string): Record<string, unknown> {
  if ("smartCommitCli" in file) {
    throw configError(`${path} has the root key smartCommitCli, which is not accepted.`, `Rename it to ${ROOT_KEY}.`);
  }
  const root = file[ROOT_KEY];
  if (!isRecord(root)) {
    throw configError(`${path} has no ${ROOT_KEY} object.`, `Put the settings under the root key "${ROOT_KEY}".`);
  }
  return root;
}

/** Reads the first file of the comma-separated `paths` that exists. It may set keys of `block` only. */
export function overlayLayer(block: string, paths: string, root: string): Layer {
  const candidates = paths.split(",").flatMap((path) => (path.trim() ? resolve(root, path.trim()) : []));
  const path = candidates.find((candidate) => existsSync(candidate));
  if (!path) {
    throw configError(
      `No file named by ${block}.configFilePath exists: ${candidates.join(", ")}.`,
      "Create one of them or clear the setting. Relative paths start at the repository root.",
    );
  }
  const file = readJsonObject(path, "the overlay file");
  const values = flattenSettings(isRecord(file[ROOT_KEY]) ? file[ROOT_KEY] : file, "", path);
  for (const key of Object.keys(values)) {
    const [owner, name = ""] = key.split(".");
    if (owner !== block || NEVER_IN_AN_OVERLAY.includes(name)) {
      throw configError(`The ${block} overlay ${path} may not set ${key}.`, "Move that key to the --config file.");
    }
  }
  return { source: `overlay ${path}`, values };
}

export function flattenSettings(block: Record<string, unknown>, prefix: string, path: string): Record<string, unknown> {
  const known = [...SETTING_BY_KEY.keys()];
  const values: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(block)) {
    const key = prefix + name;
    if (name === "$schema") continue;
    if (SETTING_BY_KEY.has(key)) values[key] = value;
    else if (!known.some((other) => other.startsWith(`${key}.`))) throw unknownSetting(key, path);
    else if (isRecord(value)) Object.assign(values, flattenSettings(value, `${key}.`, path));
    else throw configError(`${key} in ${path} must be an object.`, `Write "${name}": { … }.`);
  }
  return values;
}
