import { findCommitterFile, reachesMinChanges } from "../../config/committer-file.ts";
import { changedPaths, findRoot } from "../work-tree.ts";
import { type AgentEvent, readEvent } from "./event.ts";
import { readTriggerSettings } from "./trigger-settings.ts";

const MODE_OF_MOMENT: Record<string, string> = { turn: "agent_sensible", tool: "after_tool" };
const USAGE =
  "Use hook run claude|codex|cursor turn|tool, or hook run git pre-commit|prepare-commit-msg. hook install writes these.";

/** What an installed hook runs. The cheapest checks come first. */
export async function runHook([host = "", moment = "", ...rest]: string[]): Promise<void> {
  if (process.env.SMART_COMMIT_INSIDE) return;
  try {
    if (host === "git" && ["pre-commit", "prepare-commit-msg"].includes(moment))
      return await (await import("./git.ts")).runGitHook(moment, rest);
    if (!["claude", "codex", "cursor"].includes(host) || !Object.hasOwn(MODE_OF_MOMENT, moment)) throw new Error(USAGE);
    const event = readEvent(host, moment);
    if (!event.isContinuation) await trigger(event);
  } catch (error) {
    const { message, hint = "" } = error as Error & { hint?: string };
    process.stderr.write(`${`smart-commit: ${message} ${hint}`.trim()}\n`);
    // Never 2, which would make the agent carry on.
    process.exitCode = 1;
  }
}

async function trigger(event: AgentEvent): Promise<void> {
  const changed = new Map<string, string[]>();
  for (const folder of event.folders) {
    const file = findCommitterFile(folder);
    const settings = file === undefined ? undefined : await readTriggerSettings(file);
    if (!settings?.enabled || settings.trigger_mode !== MODE_OF_MOMENT[event.moment]) continue;
    const root = findRoot(folder);
    const paths = root ? await changedPaths(root, settings.exclude_patterns) : [];
    if (reachesMinChanges(paths, settings)) changed.set(folder, paths);
  }
  if (changed.size > 0) await (await import("./agent.ts")).askAgentToCommit(event, changed);
}
