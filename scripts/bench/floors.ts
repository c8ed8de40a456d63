import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { MESSAGE } from "./answers.ts";
import { CLI, eachInterface, eachStart, NODE_START } from "./interfaces.ts";
import { inMilliseconds, inspect, interleave, RUNS, ratio, withWorkspace } from "./measure.ts";
import { editedFiles, SIZES, sourcePath, sourceText, stagedRepository } from "./repositories.ts";

const BRIDGE = ["bridge", "--repo", ".", "--no-push"];
const COMMIT = ["git", "commit", "-q", "-m", MESSAGE];
const VERBATIM = ["commit", "--verbatim", MESSAGE];
const READ_DIFF = ["sh", "-c", "git diff --cached > /dev/null"];

/** Two starts of the runtime, and the git commands that the job cannot do without. */
const floor =
  (...commands) =>
  async (run) => {
    for (const words of [NODE_START, NODE_START, ...commands]) await run(words);
  };

async function compare(input, { place, reset }, jobs, floorJob, runs = RUNS) {
  const times = await interleave({ ...jobs, floor: floorJob }, place, { reset, runs });
  const rows = [];
  for (const [tool, job] of Object.entries(jobs)) {
    const facts = await inspect(job, place, reset);
    rows.push({
      input,
      tool,
      ms: Math.round(times[tool]),
      "floor ms": Math.round(times.floor),
      "÷ floor": ratio(times[tool], times.floor),
      ...facts,
    });
  }
  return rows;
}

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const lockEntry = (index) =>
  `"pkg-${index}": {\n  "version": "1.${index}.0",\n  "integrity": "sha512-${Buffer.from(`${index}`.padEnd(64, "x")).toString("base64")}"\n},\n`;
const smallFix = (write) => write(sourcePath(0), sourceText(0, 0, 1));

const UNUSUAL = {
  "3 of 100,000 files": [
    (write) => repeat(100_000, (file) => write(sourcePath(file), `// ${file}\n`)),
    (write) => repeat(3, (file) => write(sourcePath(file), sourceText(file, 0, 5))),
  ],
  "6 MB lock file": [
    () => {},
    (write) => [smallFix(write), write("package-lock.json", repeat(40_000, lockEntry).join(""))],
  ],
  "200 MB file": [
    (write) => write(".gitattributes", "*.csv linguist-generated\n"),
    (write) => [
      smallFix(write),
      write(
        "data.csv",
        repeat(20_000, (row) => `${row},2026-01-01,item ${row * 7919},${row / 7}\n`)
          .join("")
          .repeat(208),
      ),
    ],
  ],
  "3,000 renames": [
    (write) => repeat(3000, (file) => write(sourcePath(file), sourceText(file, 0, 2))),
    (_, git) => git("mv", "src", "lib"),
  ],
};

/** Inputs of unusual shape, and the same input at ten times the size. */
export function benchShapes() {
  return withWorkspace(async (workspace) => {
    const rows = [];
    const measure = async (input, repository) => {
      rows.push(
        ...(await compare(input, repository, eachInterface(BRIDGE), floor(READ_DIFF, COMMIT), Math.min(RUNS, 3))),
      );
      rmSync(repository.place.cwd, { recursive: true });
    };
    for (const [input, [start, change]] of Object.entries(UNUSUAL))
      await measure(input, stagedRepository(workspace, input, start, change));
    for (const files of [1000, 10_000])
      await measure(`${files} files`, editedFiles(workspace, `${files}`, { files, functions: 1 }));
    return rows;
  });
}

/** Five commits from one change, beside one commit of it and beside plain git making the same five. */
export function benchSplit() {
  return withWorkspace(async (workspace) => {
    const rows = [];
    for (const input of ["200 files", "5,000 files"]) {
      const { files } = SIZES[input];
      const repository = editedFiles(workspace, input, SIZES[input]);
      const plan = repeat(5, (commit) =>
        repeat(files / 200, (folder) => `src/part${(commit * files) / 200 + folder}/`),
      );
      const jobs = {
        ...eachInterface(["commit", "--split", "hunks"], plan),
        "npm CLI, one commit": eachInterface(["commit", "--split", "off"])["npm CLI"],
      };
      const plainGit = async (run) => {
        for (const folders of plan) await run([...COMMIT, "--", ...folders]);
      };
      rows.push(...(await compare(input, repository, jobs, plainGit)));
    }
    return rows;
  });
}

/** The commands that do little, beside a bare start of Node. */
export function benchSmallCommands() {
  return withWorkspace(async (workspace) => {
    const { place, reset } = editedFiles(workspace, "small", SIZES["3 files"]);
    let session = "";
    await interleave(
      {
        pause: async (run) => ({ sessionPath: session } = JSON.parse(await run([...CLI, ...BRIDGE], { codes: [10] }))),
      },
      place,
      { runs: 0 },
    );
    const commitFirst = () => [reset(), execFileSync(CLI[0], [CLI[1], ...VERBATIM], { ...place, stdio: "ignore" })];
    const commands = {
      "--version": [["--version"]],
      "--help": [["--help"]],
      "config resolve": [["config", "resolve"]],
      "schema print": [["schema", "print", "--target", "bridge"]],
      "host-agent probe": [["host-agent", "probe"]],
      "resume, pausing again": [["resume", session]],
      brief: [["brief", session]],
      "bridge --dry-run": [[...BRIDGE, "--dry-run"]],
      "commit-message generate": [["commit-message", "generate", "--repo", "."]],
      "commit --verbatim": [VERBATIM],
      undo: [["undo"], commitFirst],
      "report generate, weekly": [["report", "generate", "--repo", "."]],
      "skill install": [["skill", "install", "--user", "--force"]],
      "hook install": [["hook", "install", "claude", "--user"]],
    };
    const rows = [];
    for (const [command, [words, prepare = reset]] of Object.entries(commands)) {
      const starts = Object.entries({ node: NODE_START, ...eachStart(words) });
      const jobs = Object.fromEntries(
        starts.map(([name, start]) => [name, async (run) => void (await run(start, { codes: [0, 10] }))]),
      );
      const { node, ...times } = await interleave(jobs, place, { reset: prepare, runs: RUNS * 2 });
      rows.push({
        command,
        ...inMilliseconds({ "node -e 0": node, ...times }),
        "npm CLI ÷ node": ratio(times["npm CLI"], node),
        ...(await inspect(jobs["npm CLI"], place, prepare)),
      });
    }
    return rows;
  });
}
