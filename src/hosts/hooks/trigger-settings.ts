import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { CommitterSettings } from "../../config/committer-keys.ts";
import { ifPossible } from "../../domain/failure.ts";
import { writeAtomically } from "../../system/files.ts";
import { privateFolder } from "../../system/private-folder.ts";

type TriggerSettings = Pick<CommitterSettings, "enabled" | "trigger_mode" | "exclude_patterns" | "min_changes">;

const CACHE_VERSION = 2;

interface Remembered extends TriggerSettings {
  /** Tells this version of the file from any other. */
  stamp: string;
}

/** Loading the parser and the validator takes as long as starting Node, so their result is kept until the file changes. */
export async function readTriggerSettings(committerFile: string): Promise<TriggerSettings> {
  const { dev, ino, size, mtimeMs, ctimeMs } = statSync(committerFile);
  const stamp = [CACHE_VERSION, committerFile, size, mtimeMs, ctimeMs].join();
  const cache = join(privateFolder(process.env), `triggers-${dev}-${ino}.json`);
  const known = ifPossible((): Remembered => JSON.parse(readFileSync(cache, "utf8")));
  if (known?.stamp === stamp) return known;

  const { parseCommitterFile } = await import("../../config/committer-parse.ts");
  const { enabled, trigger_mode, exclude_patterns, min_changes } = parseCommitterFile(committerFile);
  const remembered: Remembered = { stamp, enabled, trigger_mode, exclude_patterns, min_changes };
  writeAtomically(cache, JSON.stringify(remembered));
  return remembered;
}
