import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { PAUSED } from "../../engine/outcome.ts";
import { privateFolder } from "../../system/private-folder.ts";
import { shellWords } from "../../system/shell-words.ts";
import { fingerprint } from "../fingerprint.ts";
import { run } from "../library/run.ts";
import { launcher } from "../runtime.ts";
import type { AgentEvent } from "./event.ts";

const OPENING = "This project commits automatically (.pi-committer).";

/** Starts the commit and hands its brief to the agent. `changed` is by folder. */
export async function askAgentToCommit(event: AgentEvent, changed: Map<string, string[]>): Promise<void> {
  const sessions = privateFolder(process.env);
  // A call that reads or resumes a session is the agent's reply to this hook, and may change files through git's hooks.
  if (JSON.stringify(event.toolInput ?? "").includes(sessions.replaceAll("\\", "/"))) return;
  // After one of our MCP tools the agent has a brief to answer already.
  if (event.toolName.startsWith("mcp__scha__")) return;
  if (!claim(join(sessions, `hook-${fingerprint(changed)}`))) return;

  const { exitCode, result, text } = await run("commit", { repo: [...changed.keys()], all: true });
  if (exitCode === 0 || result.error?.code === "NO_CHANGES") return;
  const request =
    exitCode === PAUSED
      ? `Your changes are ready to commit. Do this now, then carry on.\n\n${briefFor(event, text, result.sessionPath as string)}`
      : `This commit was not made. Tell the user why.\n\n${text}`;
  process.stdout.write(`${JSON.stringify(reply(event, `${OPENING} ${request}`))}\n`);
}

/** Codex escapes a stop hook's text as XML, which would garble the diff and the here-document. */
function briefFor({ host, moment }: AgentEvent, brief: string, session: string): string {
  if (host !== "codex" || moment !== "turn") return brief;
  const command = shellWords([...launcher(process.env), "resume", session, "--output", "text"]);
  return `Run this, and do what it prints. Its exit code 10 is not an error.\n${command}`;
}

/** True for one caller only: an agent is asked once about the same changes, even if two hooks fire together. */
function claim(marker: string): boolean {
  try {
    mkdirSync(marker);
    return true;
  } catch (error) {
    if (existsSync(marker)) return false;
    throw error;
  }
}

function reply({ host, moment }: AgentEvent, text: string): object {
  if (host === "cursor") return moment === "turn" ? { followup_message: text } : { additional_context: text };
  // Codex would replace the tool's own output with the reason for a block.
  if (host === "codex" && moment === "tool")
    return { hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: text } };
  return { decision: "block", reason: text };
}
