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
  /** The file that these came from. It is no key of the table. */
  path?: string;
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
