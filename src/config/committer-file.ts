import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

export const TRIGGER_MODES = ["on_goal", "agent_sensible", "after_tool", "manual"] as const;
export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** The `[committer]` table of `.pi-committer.toml` or `.json`. It is found, not named, so no key runs or sends anything. */
export interface CommitterSettings {
  enabled: boolean;
  trigger_mode: (typeof TRIGGER_MODES)[number];
  detailed_body: boolean;
  min_changes: number;
  staged_commits: boolean;
  exclude_patterns: string[];
  match_repo_style: boolean;
  defer_to_goal_audit: boolean;
  subagent_grouping_min_files: number;
  subagent_message_min_files: number;
  deterministic_fallback: boolean;
  subagent_model: string;
  subagent_thinking_level: (typeof THINKING_LEVELS)[number];
  async_threshold: number;
  notify_async_completion: boolean;
  custom_types: string[];
  allowed_scopes: string[];
}

export const COMMITTER_DEFAULTS: CommitterSettings = {
  enabled: false,
  trigger_mode: "on_goal",
  detailed_body: true,
  min_changes: 1,
  staged_commits: true,
  exclude_patterns: [],
  match_repo_style: false,
  defer_to_goal_audit: false,
  subagent_grouping_min_files: 0,
  subagent_message_min_files: 0,
  deterministic_fallback: false,
  subagent_model: "",
  subagent_thinking_level: "off",
  async_threshold: 10,
  notify_async_completion: true,
  custom_types: [],
  allowed_scopes: [],
};

/** Whether a trigger may commit these changed paths. A commit that someone asked for never depends on this. */
export function reachesMinChanges(paths: string[], { min_changes }: Pick<CommitterSettings, "min_changes">): boolean {
  // git lists a path twice if it is deleted from the index but still in the work tree.
  return new Set(paths).size >= Math.max(1, min_changes);
}

export function findCommitterFile(start: string): string | undefined {
  const found = [".pi-committer.toml", ".pi-committer.json"]
    .map((name) => join(start, name))
    .find((path) => existsSync(path));
  return found ?? (dirname(start) === start ? undefined : findCommitterFile(dirname(start)));
}

/** The settings of the nearest file at or above `start`, or the defaults when there is none. */
export async function loadCommitterSettings(start: string): Promise<CommitterSettings> {
  const path = findCommitterFile(start);
  if (!path) return COMMITTER_DEFAULTS;
  return (await import("./committer-parse.ts")).parseCommitterFile(path);
}
