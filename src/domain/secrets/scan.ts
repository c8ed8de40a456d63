import { sideOf } from "../diff/parse.ts";
import { withoutSealed } from "./committable.ts";
import { findInContext } from "./context-rules.ts";
import { quickTestFor } from "./markers.ts";
import { findNamedValues } from "./named-values.ts";
import { hasTellingName } from "./names.ts";
import { findWithPreset, PRESET_MARKERS } from "./preset.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findVendorTokens, VENDOR_MARKERS } from "./vendor-rules.ts";

/** Where a secret value lies in the scanned text. */
export interface SecretMatch {
  rule: string;
  start: number;
  end: number;
}

// No marker depends on the start of a line, so a diff prefix cannot hide one.
const hasMarker = quickTestFor([...Object.values(PRESET_MARKERS).flat(), ...VENDOR_MARKERS]);

/** False only when `findSecrets` would find nothing. */
export function mayHoldSecret(text: string): boolean {
  return hasMarker(text) || findInContext(text).length > 0 || findNamedValues(text).length > 0;
}

/** The same for both sides of a diff's body at once. */
export function diffMayHoldSecret(body: string): boolean {
  if (hasMarker(body) || findInContext(body).length > 0) return true;
  if (!hasTellingName(body)) return false;
  // Prefixes and the other side's lines come between a name and its value, so each side is read as the file reads.
  const hasNamedValue = (side: "old" | "new"): boolean => findNamedValues(sideOf(body, side)).length > 0;
  return hasNamedValue("new") || (body.includes("\n-") && hasNamedValue("old"));
}

/** Matches come sorted and never overlap. `filePath` is empty for commit messages and pull request text. */
export async function findSecrets(text: string, filePath: string): Promise<SecretMatch[]> {
  const marked = hasMarker(text)
    ? [...findPrivateKeys(text), ...(await findWithPreset(text, filePath)), ...findVendorTokens(text)]
    : [];
  return withoutSealed(text, mergeOverlaps([...marked, ...findInContext(text), ...findNamedValues(text)]));
}

/** Overlapping matches become one that covers them all. On a tie the earlier, more specific rule names it. */
function mergeOverlaps(matches: SecretMatch[]): SecretMatch[] {
  const merged: SecretMatch[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && match.start < last.end) last.end = Math.max(last.end, match.end);
    else merged.push(match);
  }
  return merged;
}
