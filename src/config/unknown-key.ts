import { configError, type Failure } from "../domain/failure.ts";
import { didYouMean, type Synonyms } from "../domain/nearest.ts";
import { shorten } from "../domain/text.ts";
import { SETTING_BY_KEY } from "./settings.ts";

/** A key as an error may show it. It can be anyone's text, so it is one short line. */
export function showKey(key: string): string {
  return shorten(key, 80).replace(/\p{C}/gu, "?");
}

export function unknownKey(key: string, place: string, known: string[], synonyms?: Synonyms): Failure {
  const hint = didYouMean(key, known, synonyms) || "Remove it: there is no such setting.";
  return configError(`Unknown key ${showKey(key)} in ${place}.`, hint);
}

/** For a dotted key of the config. It may be misspelt, or a right name in the wrong block. */
export function unknownSetting(key: string, place: string): Failure {
  const keys = [...SETTING_BY_KEY.keys()];
  const parts = key.split(".");
  const sameDepth = keys.map((other) => other.split(".").slice(0, parts.length).join("."));
  const namesakes = keys.filter((other) => other.endsWith(`.${parts.at(-1)}`));
  const misplaced = namesakes.find((other) => other.startsWith(`${parts[0]}.`)) ?? namesakes[0];
  const known = [...sameDepth, ...keys].filter((other) => other !== key);
  const isMisspelt = didYouMean(key, known) !== "";
  return unknownKey(key, place, known, misplaced && !isMisspelt ? { [key.toLowerCase()]: misplaced } : {});
}
