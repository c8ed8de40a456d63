import { MESSAGE } from "../answers.ts";
import type { Call } from "../call.ts";
import { compare } from "../compare.ts";
import { CLI, eachInterface, NODE_START, throughCli } from "../interfaces.ts";
import { programs, type Row, runIn, type Scene } from "../measure.ts";
import { addRemote, editedFiles, importCommits, type Repository, SIZES } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const REVIEW: Call = { command: "review", answers: {} };
const SHIP = { split: "off", "pull-request": false };

interface Case extends Omit<Scene, "place"> {
  call: Call;
  /** The git commands that do the job with no review and no checks. */
  plainGit: string[][];
}

/** Each everyday command through each interface, beside a start of Node for each call and plain git. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for (const input of ["3 files", "5,000 files"] as const) {
    const repository = editedFiles(workspace, input, SIZES[input]);
    for (const [command, { call, plainGit, ...scene }] of Object.entries(casesIn(repository))) {
      const floor = programs(NODE_START, ...(call.answers ? [NODE_START] : []), ...plainGit);
      const jobs = { floor, ...eachInterface(workspace, call) };
      const runs = input === "3 files" ? 3 : 1;
      yield { input, command, ...(await compare(jobs, "floor", { place: repository.place, ...scene }, runs)) };
    }
  }
}

function casesIn(repository: Repository): Record<string, Case> {
  const { git, place } = repository;
  const takePushBack = addRemote(repository);
  const staged = (): void => {
    repository.reset?.();
    takePushBack();
  };
  const review = (): Promise<unknown> => throughCli(CLI, REVIEW)(runIn(place), place);
  const committed = (): void => {
    staged();
    git("commit", "-q", "-m", MESSAGE);
  };
  const isPushed = (): boolean => git("rev-parse", "origin/work") === git("rev-parse", "HEAD");
  const diff = (...range: string[]): string[] => ["git", "diff", ...range, "--output=/dev/null"];
  const commit = ["git", "commit", "-q", "-m", MESSAGE];
  const push = ["git", "push", "-q", "origin", "work"];

  // For the sync: the target has gained a commit.
  git("branch", "moved", "main");
  importCommits(repository, "moved", [{ message: "docs: add notes", files: { "NOTES.md": "Notes\n" } }]);

  return {
    review: { call: REVIEW, plainGit: [diff("--cached")], reset: staged },
    status: { call: { command: "status" }, plainGit: [["git", "status", "--porcelain"]], reset: committed },
    "ship, to a push": {
      call: { command: "ship", flags: SHIP, answers: {} },
      plainGit: [diff("--cached"), commit, push],
      reset: staged,
      isDone: isPushed,
    },
    "push, with a review": {
      call: { command: "push", answers: {} },
      plainGit: [diff("main", "work"), push],
      reset: committed,
      isDone: isPushed,
    },
    "push, reviewed before": {
      call: { command: "push" },
      plainGit: [diff("main", "work"), push],
      async reset() {
        staged();
        await review();
        git("commit", "-q", "-m", MESSAGE);
      },
      isDone: isPushed,
    },
    "commit --amend": {
      call: { command: "commit", flags: { amend: true } },
      plainGit: [["git", "commit", "-q", "--amend", "--no-edit"]],
      reset() {
        staged();
        git("reset", "-q", "--soft", git("commit-tree", "-p", "main", "-m", MESSAGE, "main^{tree}"));
      },
      isDone: () => git("diff", "--cached", "--name-only") === "",
    },
    sync: {
      call: { command: "sync" },
      plainGit: [
        ["git", "fetch", "-q"],
        ["git", "rebase", "-q", "origin/main"],
      ],
      reset() {
        git("rm", "-qf", "--ignore-unmatch", "NOTES.md");
        committed();
        git("push", "-q", "origin", "moved:main");
      },
      isDone: () => git("rev-parse", "HEAD~") === git("rev-parse", "moved"),
    },
  };
}
