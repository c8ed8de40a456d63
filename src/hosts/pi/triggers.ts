import { loadCommitterSettings } from "../../config/committer-file.ts";
import type { CommitterSettings } from "../../config/committer-keys.ts";
import type { Pi, PiContext } from "./api.ts";
import type { Committer } from "./committer.ts";
import { notify } from "./display.ts";
import { countCompletedGoals, hasGoalExtension } from "./history.ts";
import { levelOf, type Report, reportError } from "./report.ts";
import { TOOL_NAME } from "./tool.ts";

const TOOLS_THAT_EDIT_NOTHING = ["read", "grep", "find", "ls", TOOL_NAME];
const NO_GOALS =
  'Nothing is committed automatically: trigger_mode is "on_goal", but pi-goal is not loaded. Install pi-goal, choose another trigger_mode, or use /commit.';

export function registerTriggers(pi: Pi, committer: Committer): void {
  let completedGoals = 0;
  let lastReport = "";
  let hasExplained = false;

  const tell = (ctx: PiContext, report: Report): void => {
    // A broken settings file would otherwise be reported after every tool call.
    const isRepeat = report.status === "failed" && report.text === lastReport;
    if (report.status !== "nothing" && !isRepeat) notify(ctx, report.text, levelOf(report));
    lastReport = report.text;
  };

  const fire = async (ctx: PiContext, mode: CommitterSettings["trigger_mode"]): Promise<void> => {
    try {
      const { enabled, trigger_mode } = await loadCommitterSettings(ctx.cwd);
      if (!enabled || trigger_mode !== mode) return;
      // The agent is not held up behind a background commit, unless a goal's work has to be kept from the next one's.
      const waits = mode === "on_goal" || !committer.hasBackgroundWork;
      const told = committer.commit(ctx, { isAutomatic: true, signal: ctx.signal }).then((report) => tell(ctx, report));
      if (waits) await told;
    } catch (error) {
      tell(ctx, reportError(error));
    }
  };

  const checkGoals = async (_event: unknown, ctx: PiContext): Promise<void> => {
    const before = completedGoals;
    completedGoals = countCompletedGoals(ctx);
    if (completedGoals > before) await fire(ctx, "on_goal");
  };

  const explainMissingGoals = async (ctx: PiContext): Promise<void> => {
    if (hasExplained || hasGoalExtension(pi, ctx)) return;
    // A broken settings file is reported by `fire`.
    const settings = await loadCommitterSettings(ctx.cwd).catch(() => undefined);
    hasExplained = settings?.enabled === true && settings.trigger_mode === "on_goal";
    if (hasExplained) notify(ctx, NO_GOALS, "warning");
  };

  pi.on("session_start", (_event, ctx) => {
    completedGoals = countCompletedGoals(ctx);
  });
  // pi has no event for a new session entry, so goals are looked at wherever one may have ended.
  pi.on("agent_start", checkGoals);
  pi.on("turn_end", checkGoals);
  pi.on("agent_end", async (event, ctx) => {
    await checkGoals(event, ctx);
    await explainMissingGoals(ctx);
    const ending = event.messages.findLast(({ role }) => role === "assistant")?.stopReason;
    if (ending !== "aborted" && ending !== "error") await fire(ctx, "agent_sensible");
  });
  pi.on("tool_result", async ({ toolName, isError }, ctx) => {
    if (!isError && !TOOLS_THAT_EDIT_NOTHING.includes(toolName)) await fire(ctx, "after_tool");
  });
}
