import { MESSAGE } from "../answers.ts";
import { compare } from "../compare.ts";
import { CLI, eachInterface, throughCli } from "../interfaces.ts";
import { programs, type Row } from "../measure.ts";
import { editedFiles, repeat, SIZES } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

/** Five commits from one change, beside one commit of it and beside plain git making the same five. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for (const input of ["200 files", "5,000 files"] as const) {
    const foldersEach = SIZES[input].files / 200;
    const plan = repeat(5, (commit) => repeat(foldersEach, (folder) => `src/part${commit * foldersEach + folder}/`));
    const answers = { "commit-plan": { commits: plan.map((changes) => ({ message: MESSAGE, changes })) } };
    const jobs = {
      "plain git": programs(...plan.map((folders) => ["git", "commit", "-q", "-m", MESSAGE, "--", ...folders])),
      ...eachInterface(workspace, { command: "commit", flags: { split: "hunks" }, answers }),
      "npm CLI, one commit": throughCli(CLI, { command: "commit", flags: { split: "off" }, answers }),
    };
    yield { input, ...(await compare(jobs, "plain git", editedFiles(workspace, input, SIZES[input]), 3)) };
  }
}
