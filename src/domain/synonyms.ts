import type { Synonyms } from "./nearest.ts";

function meaning(wordsByMeaning: Record<string, string[]>): Synonyms {
  return Object.fromEntries(
    Object.entries(wordsByMeaning).flatMap(([meant, words]) => words.map((word) => [word, meant])),
  );
}

/** What git and the forges' own tools call our commands. */
export const COMMAND_SYNONYMS = meaning({
  "commit --amend": ["amend"],
  commit: ["ci", "checkpoint"],
  rewrite: ["squash", "reword", "reorder", "fixup", "absorb"],
  sync: ["pull", "rebase"],
  ship: ["submit"],
  push: ["publish"],
  status: ["st", "checks", "pull-request status", "pull-request checks", "pr status", "pr checks"],
  undo: ["uncommit"],
  resume: ["continue", "answer"],
  "commit-message generate": ["message"],
  "config resolve": ["settings", "config show", "config list"],
  "pull-request create": ["pull-request open", "pull-request new", "pr open", "pr new"],
  "pull-request update": ["pull-request edit", "pr edit"],
  "my-pull-request list": ["pull-request list", "pr list"],
});

/** A command offers only those whose meaning it takes. `-- PATH` stands for the paths after `--`. */
export const FLAG_SYNONYMS = meaning({
  "-- PATH": ["--only", "-o", "--path", "--paths", "--file", "--files", "--include"],
  "--all": ["-a"],
  "--commit-message": ["-m", "--message", "--msg"],
  "--signoff": ["-s"],
  "--dry-run": ["--preview"],
  "--repo": ["--cwd", "--dir", "--directory", "--repository"],
  "--output": ["--format"],
  "--output json": ["--json"],
  "--target-branch": ["--base", "--target"],
  "--description": ["--body"],
  "--branch": ["-b"],
  "--no-pull-request": ["--no-pr"],
});
