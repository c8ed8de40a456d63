import { appendToLog, readLogs, type StoreOwner } from "./log.ts";

/** The user's word that a finding is wrong. The line that it was about is kept only as a hash. */
interface StoredDismissal {
  path: string;
  lineHash?: string;
  message: string;
  reason: string;
}

export function storeDismissal(owner: StoreOwner, dismissal: StoredDismissal): void {
  appendToLog(owner, "dismissals", `${JSON.stringify(dismissal)}\n`);
}

export function loadDismissals(owner: StoreOwner): StoredDismissal[] {
  const lines = readLogs(owner, "dismissals").flatMap((log) => log.toString().split("\n"));
  return [...new Set(lines)].flatMap((line) => {
    try {
      const dismissal = JSON.parse(line) as StoredDismissal;
      return [dismissal.path, dismissal.message, dismissal.reason].every((text) => typeof text === "string")
        ? dismissal
        : [];
    } catch {
      return [];
    }
  });
}
