import { parseJSON } from "confbox/json";
import { configError, type Failure, messageOf } from "../../domain/failure.ts";
import { parseJson } from "../../domain/json.ts";
import { isRecord } from "../../domain/text.ts";

export type Settings = Record<string, unknown>;

/** Strict JSON, because comments would be lost when the file is written back. */
export function parseSettings(text: string, path: string): Settings {
  try {
    const settings = parseJson(text, parseJSON);
    if (isRecord(settings)) return settings;
  } catch (error) {
    throw unreadable(path, messageOf(error));
  }
  throw unreadable(path, "it does not hold a JSON object");
}

export function unreadable(path: string, reason: string): Failure {
  return configError(
    `Cannot merge into ${path}: ${reason}.`,
    "The file was not changed. Correct it (no comments, no trailing commas), then run this again.",
  );
}
