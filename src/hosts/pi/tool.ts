import { loadCommitterSettings } from "../../config/committer-file.ts";
import type { Pi, PiContext, ToolResult } from "./api.ts";
import type { Committer } from "./committer.ts";
import { hasOpenGoal } from "./history.ts";
import { type Report, reportError } from "./report.ts";

export const TOOL_NAME = "commit_changes";

const DEFERRED =
  "Deferred: a goal is not complete yet, and the changes are committed when its audit marks it complete.";
const DO_NOT_WAIT = "Never sleep, wait or poll for it. Carry on: later edits stay out of this commit.";

export function registerTool(pi: Pi, committer: Committer): void {
  pi.registerTool<{ message?: string; verbatim?: string }>({
    name: TOOL_NAME,
    label: "Commit changes",
    description:
      "Commit every uncommitted change, in each repository that you have edited, as one or more commits. It does not push.",
    promptSnippet: "Commit the current changes",
    promptGuidelines: [
      `Use ${TOOL_NAME}, not git commit, when the user asks to commit, checkpoint or save progress.`,
      `When the user says what the commit message should be, give ${TOOL_NAME} those words unchanged as verbatim.`,
    ],
    parameters: {
      type: "object",
      properties: {
        message: { type: "string", description: "What the generated messages must cover" },
        verbatim: {
          type: "string",
          description: "The exact message, as type(scope): description. Makes a single commit, and overrides message",
        },
      },
    },
    // Edits asked for in the same reply have to land first.
    executionMode: "sequential",
    async execute(_id, { message, verbatim }, signal, _onUpdate, ctx) {
      try {
        if (await isDeferred(ctx)) return toResult({ status: "nothing", text: DEFERRED });
        return toResult(await committer.commit(ctx, { message, verbatim, signal }));
      } catch (error) {
        return toResult(reportError(error));
      }
    },
  });
}

/** Only while the goal's trigger is on: otherwise the commit that is put off would never come. */
async function isDeferred(ctx: PiContext): Promise<boolean> {
  const { enabled, trigger_mode, defer_to_goal_audit } = await loadCommitterSettings(ctx.cwd);
  return enabled && trigger_mode === "on_goal" && defer_to_goal_audit && hasOpenGoal(ctx);
}

function toResult({ status, text }: Report): ToolResult {
  return {
    content: [{ type: "text", text: status === "background" ? `${text} ${DO_NOT_WAIT}` : text }],
    details: { status },
    isError: status === "failed",
  };
}
