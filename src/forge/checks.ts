import type { Check, ChecksState } from "./types.ts";

/** No checks, or only skipped ones, is not passing. A failure shows even while other checks are pending. */
export function checksState(checks: Pick<Check, "state">[]): ChecksState {
  const ranked = ["failing", "pending", "passing"] as const;
  return ranked.find((state) => checks.some((check) => check.state === state)) ?? "none";
}

/** Adds a pending check for each expected name that has not reported, so that a CI slow to start is not green. */
export function withAwaited(reported: Check[], required: string[], onPreviousHead: string[]): Check[] {
  const awaited = new Map<string, Check["awaited"]>([
    ...onPreviousHead.map((name) => [name, "on-previous-head"] as const),
    ...required.map((name) => [name, "required"] as const),
  ]);
  for (const { name } of reported) awaited.delete(name);
  return [...reported, ...[...awaited].map(([name, why]): Check => ({ name, state: "pending", awaited: why }))];
}
