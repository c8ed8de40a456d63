export const TRIGGER_MODES = ["on_goal", "agent_sensible", "after_tool", "manual"] as const;
export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** The `[committer]` table of `.pi-committer.toml` or `.json`. It is found, not named, so no key runs or sends anything. */
export const COMMITTER_DEFAULTS = {
  enabled: false,
  trigger_mode: "on_goal" as (typeof TRIGGER_MODES)[number],
  detailed_body: true,
  min_changes: 1,
  staged_commits: true,
  exclude_patterns: [] as string[],
  match_repo_style: false,
  defer_to_goal_audit: false,
  subagent_grouping_min_files: 0,
  subagent_message_min_files: 0,
  deterministic_fallback: false,
  subagent_model: "",
  subagent_thinking_level: "off" as (typeof THINKING_LEVELS)[number],
  async_threshold: 10,
  notify_async_completion: true,
  custom_types: [] as string[],
  allowed_scopes: [] as string[],
};

/** `path` is the file that they came from. It is no key of the table. */
export type CommitterSettings = typeof COMMITTER_DEFAULTS & { path?: string };
