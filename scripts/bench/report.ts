import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, eachStart, twoCalls } from "./interfaces.ts";
import { interleave, RUNS, ratio, withWorkspace } from "./measure.ts";
import { editedFiles, SIZES } from "./repositories.ts";

const COMMITS = 20_000;
const RECORDS = 3000;
const TYPES = ["feat", "fix", "refactor", "docs", "chore"];
const YEAR_START = new Date(new Date().getFullYear(), 0, 1).getTime() / 1000;
const PLAIN_LOG = ["git", "log", "--all", "--no-merges", "--author=bench@example.com", "--format=%H %at %s"];

const secondOf = (commit) => YEAR_START + 86_400 + commit * 1500;
const subjectOf = (commit) =>
  `${TYPES[commit % 5]}(part${commit % 23}): handle case ${commit} of the order flow${commit % 10 === 0 ? ` (SHOP-${commit % 700})` : ""}`;

function recordLine(commit, sha) {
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

function writeHistory(cwd, content) {
  mkdirSync(join(cwd, ".smart-commit-cli"), { recursive: true });
  writeFileSync(join(cwd, ".smart-commit-cli/pass-history.jsonl"), content);
}

/** Every commit is mine and falls in this year, and each record belongs to one of them. */
function yearOfWork({ dir, env }) {
  const cwd = join(dir, "year");
  mkdirSync(cwd);
  const git = (args, input) => execFileSync("git", args, { cwd, env, input, maxBuffer: 2 ** 26 }).toString();
  const stream = Array.from({ length: COMMITS }, (_, commit) => {
    const committer = `committer Bench <bench@example.com> ${secondOf(commit)} +0000`;
    return `commit refs/heads/main\n${committer}\ndata <<END\n${subjectOf(commit)}\nEND\n`;
  });
  git(["init", "-q", "-b", "main"]);
  git(["fast-import", "--quiet"], stream.join("\n"));
  const shas = git(["rev-list", "--reverse", "main"]).split("\n");
  const recorded = Array.from({ length: RECORDS }, (_, index) => Math.floor((index * COMMITS) / RECORDS));
  const lines = recorded.map((commit) => recordLine(commit, shas[commit]));
  writeHistory(cwd, lines.join(""));
  return { place: { cwd, env }, lines };
}

async function yearlyReport(place) {
  const starts = eachStart(["report", "generate", "--repo", ".", "--period", "yearly"]);
  const report = (start) => async (run) => {
    const { totals } = JSON.parse(await run(start)).facts;
    if (totals.commits !== COMMITS || totals.reviewPassed !== RECORDS) throw new Error("The report missed some work.");
  };
  const reports = Object.fromEntries(Object.entries(starts).map(([name, start]) => [name, report(start)]));
  // Into a pipe git would otherwise flush after every commit, which makes it look slower than it is.
  const log = (run) => run(PLAIN_LOG, { env: { GIT_FLUSH: "0" } });
  const startUp = (run) => run([...CLI, "config", "resolve"]);
  const times = await interleave({ ...reports, log, startUp }, place, { runs: RUNS * 2 });
  return Object.keys(reports).map((name) => ({
    job: `yearly report, 20,000 commits and 3,000 records: ${name}`,
    ms: Math.round(times[name]),
    baseline: `git log ${Math.round(times.log)} ms + start-up ${Math.round(times.startUp)} ms`,
    "÷ baseline": ratio(times[name], times.log + times.startUp),
  }));
}

/** A run that reviews, commits and pushes, and so writes its record three times. */
async function recording(workspace, lines) {
  const { place, git, reset } = editedFiles(workspace, "recording", SIZES["3 files"]);
  const remote = join(workspace.dir, "remote.git");
  git("init", "-q", "--bare", remote);
  git("remote", "add", "origin", remote);
  const bridge = (isOn) => twoCalls(CLI, ["bridge", "--repo", ".", "--push", "--set", `passHistory.enabled=${isOn}`]);

  const measure = async (job, history, runs) => {
    const restore = () => {
      reset();
      rmSync(join(remote, "refs/heads/work"), { force: true });
      writeHistory(place.cwd, history);
    };
    const { on, off } = await interleave({ on: bridge(true), off: bridge(false) }, place, { reset: restore, runs });
    return { job, ms: Math.round(on), baseline: `history off ${Math.round(off)} ms`, "added ms": Math.round(on - off) };
  };
  const appended = lines.slice(-RECORDS / 8).map((line) => `\n${line}`);
  return [
    await measure("recording a run at 3,000 records", lines.join(""), RUNS * 3),
    await measure("the one run in about 100 that rewrites the file", [...lines, ...appended].join(""), RUNS),
  ];
}

export function benchReport() {
  return withWorkspace(async (workspace) => {
    const { place, lines } = yearOfWork(workspace);
    return [...(await yearlyReport(place)), ...(await recording(workspace, lines))];
  });
}
