import { LIMITS } from "../domain/limits.ts";
import type { PauseDetails } from "../engine/outcome.ts";
import type { Environment } from "../system/environment.ts";
import { decodeUserText } from "../system/files.ts";
import { createScratch } from "../system/private-folder.ts";
import { supervise } from "../system/supervise.ts";
import type { Answerer } from "./drive.ts";

const SHOWN_ERROR_CHARS = 2000;
const FORGE_TOKEN_NAME = /^(?:GH|GITHUB|GITLAB|GITEA|FORGEJO)_(?:ENTERPRISE_|ACCESS_)?TOKEN$/;

/** Answers through the user's shell command: the brief on its standard input, the answers on its standard output. */
export function agentCommandAnswerer(
  { command, timeoutMs, cwd, hidden }: PauseDetails["agent"],
  userEnv: Environment,
): Answerer {
  return async ({ brief, signal }) => {
    const scratch = createScratch(userEnv);
    // The mark keeps our hooks quiet inside that agent. It reads untrusted diffs, so it gets no forge token.
    const holders = Object.keys(userEnv).filter(
      (name) => FORGE_TOKEN_NAME.test(name) || hidden.includes(userEnv[name]?.trim() ?? ""),
    );
    const env = {
      ...userEnv,
      ...Object.fromEntries(holders.map((name) => [name, ""])),
      SMART_COMMIT_INSIDE: "1",
      SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: "",
      SMART_COMMIT_HOST_AGENT_COMMAND: "",
    };
    const [shell, ...args] =
      process.platform === "win32" ? ["powershell.exe", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
    try {
      const { code, timedOut, stdout, stderr } = await supervise(shell as string, [...args, command], {
        cwd,
        env,
        scratch,
        input: brief,
        timeoutMs,
        signal,
      });
      if (timedOut) throw new Error(`The agent command timed out after ${timeoutMs} ms (hostAgent.timeoutMs).`);
      if (code !== 0)
        throw new Error(
          `The agent command exited with code ${code}. ${(stderr || stdout.toString()).slice(-SHOWN_ERROR_CHARS)}`.trim(),
        );
      return decodeUserText(stdout, "the agent command's output", LIMITS.answerBytes);
    } finally {
      scratch.remove();
    }
  };
}
