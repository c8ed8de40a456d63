import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../domain/limits.ts";

const SCRIPT_ENDINGS = [".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"];
/** These hold a config only under their `commitlint` key. */
export const MANIFESTS = ["package.json", "package.yaml"];
const CONFIG_FILES = [
  ...["", ".json", ".yaml", ".yml"].map((ending) => `.commitlintrc${ending}`),
  ...[SCRIPT_ENDINGS.slice(0, 3), SCRIPT_ENDINGS.slice(3)].flatMap((endings) =>
    [".commitlintrc", "commitlint.config"].flatMap((stem) => endings.map((ending) => stem + ending)),
  ),
];

/** The files at the root that may hold a commitlint config, in commitlint's order. It loads no parser. */
export function findCommitlintFiles(root: string): string[] {
  return [
    ...MANIFESTS.filter((name) => mayHoldConfig(join(root, name))),
    ...CONFIG_FILES.filter((name) => existsSync(join(root, name))),
  ];
}

function mayHoldConfig(path: string): boolean {
  if (!existsSync(path)) return false;
  try {
    const stats = statSync(path);
    return (
      stats.isFile() && stats.size <= LIMITS.settingsFileBytes && /commitlint["']?\s*:/.test(readFileSync(path, "utf8"))
    );
  } catch {
    return false;
  }
}
