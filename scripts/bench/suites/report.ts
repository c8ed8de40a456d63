import type { Call } from "../call.ts";
import { CLI, eachInterface, throughCli } from "../interfaces.ts";
import { interleave, type Job, programs, type Row, ratio } from "../measure.ts";
import {
  addRemote,
  createRepository,
  editedFiles,
  importCommits,
  type Repository,
  repeat,
  SIZES,
} from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const HISTORY = ".smart-commit-cli/pass-history.jsonl";
const COMMITS = 20_000;
const RECORDS = 3000;
const TYPES = ["feat", "fix", "refactor", "docs", "chore"];
const YEAR_START = new Date(new Date().getFullYear(), 0, 1).getTime() / 1000;
const PLAIN_LOG = ["git", "log", "--all", "--no-merges", "--author=bench@example.com", "--format=%H %at %s"];

const secondOf = (commit: number): number => YEAR_START + 86_400 + commit * 1500;
const subjectOf = (commit: number): string =>
  `${TYPES[commit % 5]}(part${commit % 23}): handle case ${commit} of the order flow${commit % 10 === 0 ? ` (SHOP-${commit % 700})` : ""}`;

function recordLine(commit: number, sha: string | undefined): string {
  const at = new Date(secondOf(commit) * 1000).toISOString();
  const record = {
    version: 1,
    runId: `run-${commit}`,
    eventType: "commit_push_completed",
    reviewedAt: at,
    updatedAt: at,
    repositoryPath: "/srv/projects/shop",
    branch: `feat/SHOP-${commit % 700}-orders`,
    score: 7 + (commit % 4),
    findings: [{ severity: "P2", message: "An empty order is retried without any limit.", filePath: "src/orders.js" }],
    commits: [{ sha, subject: subjectOf(commit) }],
    pullRequestUrl: `https://git.example.com/acme/shop/pull/${commit}`,
  };
  return `${JSON.stringify(record)}\n`;
}

/** A yearly report, and what it costs a run to be recorded. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const year = createRepository(workspace, "year", () => {});
  const lines = fillWithWork(year);
  yield* yearlyReport(workspace, year);
  yield* recording(workspace, lines);
}

/** Every commit is mine and falls in this year, and each record belongs to one of them. Returns the records. */
function fillWithWork(year: Repository): string[] {
  importCommits(
    year,
    "work",
    repeat(COMMITS, (commit) => ({ message: subjectOf(commit), time: secondOf(commit) })),
  );
  const shas = year.git("rev-list", "--reverse", "main..work").split("\n");
  const recorded = repeat(RECORDS, (index) => Math.floor((index * COMMITS) / RECORDS));
  const lines = recorded.map((commit) => recordLine(commit, shas[commit]));
  year.write(HISTORY, lines.join(""));
  return lines;
}

async function* yearlyReport(workspace: Workspace, year: Repository): AsyncGenerator<Row> {
  const reports = eachInterface(workspace, {
    command: "report generate",
    flags: { period: "yearly" },
    isDone: ({ facts }) => facts.totals.commits >= COMMITS && facts.totals.reviewPassed === RECORDS,
  });
  // Into a pipe git would otherwise flush after every commit, which makes it look slower than it is.
  const log: Job = (run) => run(PLAIN_LOG, { env: { GIT_FLUSH: "0" } });
  const timeOf = await interleave({ ...reports, log, startUp: programs([...CLI, "config", "resolve"]) }, year);
  for (const name of Object.keys(reports)) {
    yield {
      job: `yearly report, 20,000 commits and 3,000 records: ${name}`,
      ms: Math.round(timeOf(name)),
      baseline: `git log ${Math.round(timeOf("log"))} ms + start-up ${Math.round(timeOf("startUp"))} ms`,
      "÷ baseline": ratio(timeOf(name), timeOf("log") + timeOf("startUp")),
    };
  }
}

/** A run that reviews, commits and pushes, and so writes its record three times. */
async function* recording(workspace: Workspace, lines: string[]): AsyncGenerator<Row> {
  const repository = editedFiles(workspace, "recording", SIZES["3 files"]);
  const takePushBack = addRemote(repository);
  const bridge = (isOn: boolean): Call => ({
    command: "bridge",
    flags: { push: true, set: `passHistory.enabled=${isOn}` },
    answers: {},
  });
  const jobs = { on: throughCli(CLI, bridge(true)), off: throughCli(CLI, bridge(false)) };
  const appended = lines.slice(-RECORDS / 8).map((line) => `\n${line}`);
  const histories = {
    "recording a run at 3,000 records": lines,
    "the one run in about 100 that rewrites the file": [...lines, ...appended],
  };
  for (const [job, history] of Object.entries(histories)) {
    const reset = (): void => {
      repository.reset?.();
      takePushBack();
      repository.write(HISTORY, history.join(""));
    };
    const timeOf = await interleave(jobs, { place: repository.place, reset }, 11);
    const baseline = `history off ${Math.round(timeOf("off"))} ms`;
    yield { job, ms: Math.round(timeOf("on")), baseline, "added ms": Math.round(timeOf("on") - timeOf("off")) };
  }
}
