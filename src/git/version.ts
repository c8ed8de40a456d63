import { configError } from "../domain/failure.ts";
import { type Git, runGit } from "./run.ts";

/** The first release whose `merge-tree` can merge without a work tree. */
const OLDEST = { major: 2, minor: 38 };

/** Only the commands that change history call this, so the rest still run on an older git. */
export async function assertGitCanRewrite(git: Git, command: string): Promise<void> {
  const [found, major, minor] = /(\d+)\.(\d+)\S*/.exec(await runGit(git, ["version"])) ?? [];
  if (!found || (Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) >= 0) return;
  throw configError(
    `${command} needs git ${OLDEST.major}.${OLDEST.minor} or later, and ${git.program.path} is ${found}.`,
    "Put a newer git first on PATH, then run this again.",
  );
}
