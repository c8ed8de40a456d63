import { showsOldHeader, staysGenerated } from "./generated.ts";
import { MANIFEST_OF_LOCK_FILE } from "./lock-files.ts";
import { isMinified } from "./minified.ts";
import type { FileDiff } from "./parse.ts";
import { fileName } from "./paths.ts";

export const SUMMARY = {
  excluded: "excluded from review",
  lockFile: "lock file",
  minified: "minified",
  generated: "generated",
  binary: "binary",
  renamed: "content unchanged",
  /** Ordinary source that cannot be shown. Unlike the others, it keeps a review from passing. */
  tooLarge: "too large to show",
} as const;

export interface SummaryRules {
  isExcluded(path: string): boolean;
  /** By attributes that were there before this change. */
  isGenerated(file: FileDiff): boolean;
  /** The diff's old side is itself unreviewed work, so a header there may be the change's own. */
  distrustsOldSide?: boolean;
}

/** Why a file gets one line instead of its body, if it does. */
export function summaryReason(file: FileDiff, rules: SummaryRules): string | undefined {
  if (rules.isExcluded(file.path)) return SUMMARY.excluded;
  if (file.status === "renamed" && file.body === "" && !file.isOpaque) return SUMMARY.renamed;
  if (isLockFile(file.path) && isLockFile(file.oldPath)) return SUMMARY.lockFile;
  if (isMinified(file)) return SUMMARY.minified;
  if (rules.isGenerated(file)) return SUMMARY.generated;
  if (!rules.distrustsOldSide && showsOldHeader(file) && staysGenerated(file)) return SUMMARY.generated;
  return file.isOpaque ? SUMMARY.binary : undefined;
}

function isLockFile(path: string): boolean {
  return MANIFEST_OF_LOCK_FILE.has(fileName(path));
}
