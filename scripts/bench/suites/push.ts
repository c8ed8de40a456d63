import type { Call } from "../call.ts";
import { compare } from "../compare.ts";
import { CLI, eachInterface, throughCli } from "../interfaces.ts";
import { programs, type Row, runIn } from "../measure.ts";
import {
  addRemote,
  createRepository,
  importCommits,
  letFilesAge,
  repeat,
  sourceFiles,
  sourcePath,
  sourceText,
} from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const COMMITS = 200;
const FILES = 2000;
const FILES_EACH = FILES / COMMITS;

/** The floor of the checks is one start of the CLI and git's diff of the range. */
const CHECKS = [
  [...CLI, "config", "resolve"],
  ["git", "diff", "--output=/dev/null", "main", "work"],
];

/** `push` over a long branch whose change has receipts: every commit is scanned, and nothing is reviewed again. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const repository = createRepository(workspace, "long", sourceFiles(FILES, 2));
  const { git, place } = repository;
  const reset = addRemote(repository);
  const edit = (file: number): [string, string] => [sourcePath(file), sourceText(file, 3)];
  const commit = (index: number) => ({
    message: `feat: extend group ${index}`,
    files: Object.fromEntries(repeat(FILES_EACH, (file) => edit(index * FILES_EACH + file))),
  });
  importCommits(repository, "work", repeat(COMMITS, commit));
  git("reset", "-q", "--hard");
  letFilesAge(repository);
  await throughCli(CLI, { command: "review", flags: { range: "main..work" }, answers: {} })(runIn(place), place);

  const dryRun: Call = {
    command: "push",
    flags: { "dry-run": true },
    isDone: ({ pendingTurns }) => !pendingTurns.length,
  };
  const checks = { floor: programs(...CHECKS), ...eachInterface(workspace, dryRun) };
  yield { job: "dry run", ...(await compare(checks, "floor", { place })) };

  const floor = programs(...CHECKS, ["git", "push", "-q", "origin", "work"]);
  const isDone = (): boolean => git("rev-parse", "origin/work") === git("rev-parse", "work");
  const pushes = { floor, ...eachInterface(workspace, { command: "push" }) };
  yield { job: "push; git push is in the floor", ...(await compare(pushes, "floor", { place, reset, isDone }, 5)) };
}
