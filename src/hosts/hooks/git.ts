import { readFileSync, writeFileSync } from "node:fs";
import type { MessageFields } from "../../commands/commit-message/schema.ts";
import { type Outcome, PAUSED } from "../../engine/outcome.ts";
import { drive } from "../drive.ts";
import { createHost } from "../runtime.ts";

/** An amend of the message alone, or an empty commit: git decides whether that is allowed. */
const NOTHING_STAGED = ["NO_CHANGES", "NO_STAGED_DIFF"];
const STAGED_ONLY = ["--repo", ".", "--output", "text", "--set", "git.autoStageWhenNothingStaged=false"];

/** `args` are git's own arguments, then any flags for the command. */
export async function runGitHook(hook: string, args: string[]): Promise<void> {
  const flagsAt = args.findIndex((word) => word.startsWith("--"));
  const flags = flagsAt < 0 ? [] : args.slice(flagsAt);
  const [messageFile, source] = args.slice(0, args.length - flags.length);
  if (hook === "pre-commit") return review(flags);
  if (!messageFile) throw new Error('prepare-commit-msg needs the message file: pass it "$1".');
  if (!source) await draftMessage(messageFile, flags);
}

/** A review that could not be had stops the commit, as one that blocks does. */
async function review(flags: string[]): Promise<void> {
  const outcome = await runOnStaged(["bridge", "--review-only"], flags);
  if (!outcome) return;
  say(outcome.output());
  if (outcome.exitCode === 0) return;
  say("The commit was not made. When that is dealt with, run git commit again.");
  process.exitCode = 1;
}

/** A failure only costs the draft: the editor opens as it would have. */
async function draftMessage(file: string, flags: string[]): Promise<void> {
  const outcome = await runOnStaged(["commit-message", "generate"], flags);
  if (!outcome) return;
  const { commitMessage } = outcome.result as Partial<MessageFields>;
  if (commitMessage) writeFileSync(file, Buffer.concat([Buffer.from(`${commitMessage}\n`), readFileSync(file)]));
  else say(outcome.output());
}

/** Undefined when there is nothing to do, or no agent to do it. */
async function runOnStaged(command: string[], flags: string[]): Promise<Outcome | undefined> {
  const outcome = await drive([...command, ...flags, ...STAGED_ONLY], createHost({ onProgress: say }));
  if (outcome.exitCode !== PAUSED)
    return NOTHING_STAGED.includes(outcome.result.error?.code ?? "") ? undefined : outcome;
  say(`smart-commit: ${command.join(" ")} was skipped, because no agent command is set.`);
  return undefined;
}

function say(text: string): void {
  process.stderr.write(`${text}\n`);
}
