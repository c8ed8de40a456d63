import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { configError } from "../../domain/failure.ts";
import type { Context } from "../../steps/context.ts";
import { shellWords } from "../../system/shell-words.ts";
import { type Edit, keptFlags, readIfPresent } from "../install/files.ts";
import type { HookFlags } from "./definition.ts";

const [START, END] = ["# >>> smart-commit-host-agent", "# <<< smart-commit-host-agent"];
const OUR_BLOCK = new RegExp(`^${START}\n[^]*?^${END}(?:\n|$)`, "gm");
const NEW_SCRIPT = "#!/bin/sh\n";
const SHELL_SCRIPT = /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/;

export async function editGitHooks(ctx: Context, flags: HookFlags, isWanted: boolean): Promise<Edit[]> {
  const { hooksPath } = await ctx.repository();
  // husky generates the scripts in .husky/_ afresh, and has sh run the user's own from the folder above.
  const isHusky = /[\\/]\.husky[\\/]_$/.test(hooksPath);
  return Object.entries(hookLines(ctx, flags)).map(([name, line]) => {
    const path = join(isHusky ? dirname(hooksPath) : hooksPath, name);
    const script = readIfPresent(path);
    const theirs = script?.replace(OUR_BLOCK, "");
    if (!isWanted)
      return { path, isProgram: true, content: theirs !== script && theirs === NEW_SCRIPT ? undefined : theirs };
    if (script !== undefined && !isHusky) assertExtendable(path, script, line);
    return { path, isProgram: true, content: withBlock(theirs || NEW_SCRIPT, line) };
  });
}

/** The shell's own test spares our commits, and those with a message, a process start. */
function hookLines({ spell }: Context, flags: HookFlags): Record<string, string> {
  // git runs hooks with sh on Windows too.
  const options = shellWords(keptFlags(flags, "agent-command", "config", "set"), "linux");
  const run = (hook: string, ...words: string[]): string =>
    [spell("hook", "run", "git", hook), ...words, options].join(" ").trimEnd();
  return {
    "pre-commit": `[ -n "\${SMART_COMMIT_INSIDE-}" ] || ${run("pre-commit")} || exit 1`,
    "prepare-commit-msg": `[ -n "\${SMART_COMMIT_INSIDE-}\${2-}" ] || ${run("prepare-commit-msg", '"$1"')}`,
  };
}

function assertExtendable(path: string, script: string, line: string): void {
  if (process.platform !== "win32" && !(statSync(path).mode & 0o100)) {
    throw configError(
      `${path} is not executable, so git ignores it.`,
      "Nothing was changed. Make it executable or move it away, then run this again.",
    );
  }
  if (script.startsWith("#!") && !SHELL_SCRIPT.test(script)) {
    throw configError(`${path} is not a shell script.`, `Nothing was changed. Have it run this shell line: ${line}`);
  }
}

/** Ours goes first, because the script may end with `exit` or `exec`. */
function withBlock(script: string, line: string): string {
  const [shebang = ""] = SHELL_SCRIPT.exec(script) ?? [];
  return `${shebang}${START}\n${line}\n${END}\n${script.slice(shebang.length)}`;
}
