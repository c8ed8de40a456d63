import { parseTOML } from "confbox/toml";
import { configError, messageOf } from "../domain/failure.ts";
import { LIMITS } from "../domain/limits.ts";
import { firstLine, isRecord } from "../domain/text.ts";
import { readUserText } from "../system/files.ts";
import { COMMITTER_DEFAULTS, type CommitterSettings, THINKING_LEVELS, TRIGGER_MODES } from "./committer-keys.ts";
import { readJsonObject } from "./file.ts";
import { checkSetting } from "./schema.ts";
import type { Setting } from "./settings.ts";
import { unknownKey } from "./unknown-key.ts";

type Key = keyof typeof COMMITTER_DEFAULTS;

const WHAT = "the committer file";

export function parseCommitterFile(path: string): CommitterSettings {
  const { $schema: _, committer, ...loose } = path.endsWith(".json") ? readJsonObject(path, WHAT) : readToml(path);
  const given = Object.entries(isRecord(committer) ? { ...loose, ...committer } : loose);
  const checked = given.map(([key, value]) => {
    if (!Object.hasOwn(COMMITTER_DEFAULTS, key)) {
      throw unknownKey(key, path, ["committer", ...Object.keys(COMMITTER_DEFAULTS)]);
    }
    return [key, checkSetting(key, settingFor(key as Key), value, path)];
  });
  return { ...COMMITTER_DEFAULTS, ...Object.fromEntries(checked) };
}

function settingFor(key: Key): Setting {
  const value = COMMITTER_DEFAULTS[key];
  if (key === "trigger_mode") return { kind: "choice", default: value, choices: TRIGGER_MODES };
  if (key === "subagent_thinking_level") return { kind: "choice", default: value, choices: THINKING_LEVELS };
  if (typeof value === "number") return { kind: "integer", default: value, range: [0, 1_000_000] };
  return { kind: Array.isArray(value) ? "list" : typeof value === "boolean" ? "boolean" : "text", default: value };
}

function readToml(path: string): Record<string, unknown> {
  const text = readUserText(path, WHAT, LIMITS.settingsFileBytes);
  try {
    return parseTOML(text);
  } catch (error) {
    const { line } = error as { line?: number };
    const reason = firstLine(messageOf(error)) + (line ? ` at line ${line}` : "");
    throw configError(`Cannot read ${WHAT} ${path}: ${reason}.`, "Correct the file and run again.");
  }
}
