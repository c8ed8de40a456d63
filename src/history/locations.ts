import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { OWN_FOLDER } from "../domain/unsafe-files.ts";
import { writeAtomically } from "../system/files.ts";

/** A configured folder is relative to the repository's root; an empty one means ours. */
export function historyPath(root: string, configuredFolder: string): string {
  return resolve(root, configuredFolder || OWN_FOLDER, "pass-history.jsonl");
}

export function reportPath(root: string, configuredFolder: string, name: string): string {
  return resolve(root, configuredFolder || join(OWN_FOLDER, "reports"), `${name}.md`);
}

/** Git's rules for a branch name make it a safe relative path. */
export function branchSummaryPath(root: string, branch: string): string {
  return join(root, OWN_FOLDER, "summaries", `${branch}.md`);
}

/**
 * Creates the folder for `filePath`. Ours, and any other that we create, ignores itself, so that auto-staging never
 * picks up what we write. A folder that the user made is left as it is.
 */
export function prepareFolderFor(root: string, filePath: string): void {
  const [folder, own] = [dirname(filePath), join(root, OWN_FOLDER)];
  const isOwn = filePath.startsWith(own + sep);
  const isNew = !existsSync(folder);
  if (isNew) mkdirSync(folder, { recursive: true });
  const ignoreFile = join(isOwn ? own : folder, ".gitignore");
  if ((isOwn || isNew) && !existsSync(ignoreFile)) writeAtomically(ignoreFile, "*\n");
}
