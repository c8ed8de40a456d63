import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { requireFromConda } from "../../conda.ts";
import { eachInterface } from "../interfaces.ts";
import { inMilliseconds, inspect, interleave, type Job, type Row, ratio, type Scene } from "../measure.ts";
import {
  createRepository,
  importCommits,
  letFilesAge,
  oneLineFiles,
  type Repository,
  repeat,
  sourceText,
} from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const CASES = [
  { files: 100, commits: 50 },
  { files: 100, commits: 500 },
  { files: 100_000, commits: 50 },
];

const featurePath = (commit: number): string => `src/features/feature${commit}.js`;
const FIXED = `${sourceText(0, 3)}// The fix.`;

/** An uncommitted fix amended into a branch's first commit, beside `git rebase -i --autosquash` and Jujutsu. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for (const { files, commits } of CASES) {
    const repository = branchOf(workspace, files, commits);
    const { git, write } = repository;
    const [tip = "", first = ""] = ["work", `work~${commits - 1}`].map((name) => git("rev-parse", name));
    const jujutsu = jujutsuCopy(repository, first);

    // Each commit has one change, so the uncommitted one comes after them all.
    const plan = repeat(commits, (index) => ({ changes: index === 0 ? ["k1", `c${commits + 1}`] : [`k${index + 1}`] }));
    const ours = eachInterface(workspace, { command: "rewrite", answers: { "rewrite-plan": { commits: plan } } });
    const rebase: Job = async (run) => {
      await run(["git", "commit", "-q", "--all", `--fixup=${first}`]);
      await run(["git", "rebase", "-q", "-i", "--autosquash", "main"], { env: { GIT_SEQUENCE_EDITOR: "true" } });
    };
    const scene: Scene = {
      place: repository.place,
      reset(job) {
        if (job === "Jujutsu") return jujutsu.reset();
        git("reset", "-q", "--hard", tip);
        write(featurePath(0), `${FIXED}\n`);
      },
      isDone: (job) =>
        FIXED === (job === "Jujutsu" ? jujutsu.amended() : git("show", `work~${commits - 1}:${featurePath(0)}`)),
    };

    const jobs = { git: rebase, Jujutsu: jujutsu.job, ...ours };
    const timeOf = await interleave(jobs, scene, 3);
    yield {
      files,
      commits,
      ...inMilliseconds(jobs, timeOf),
      "npm CLI's speed ÷ git's": ratio(timeOf("git"), timeOf("npm CLI")),
      "npm CLI's speed ÷ Jujutsu's": ratio(timeOf("Jujutsu"), timeOf("npm CLI")),
      ...(await inspect(ours["npm CLI"], scene)),
    };
  }
}

function branchOf(workspace: Workspace, files: number, commits: number): Repository {
  const repository = createRepository(workspace, `${files} ${commits}`, oneLineFiles(files));
  const feature = (index: number) => ({
    message: `feat: add feature ${index}`,
    files: { [featurePath(index)]: sourceText(index, 3) },
  });
  importCommits(repository, "work", repeat(commits, feature));
  repository.git("reset", "-q", "--hard");
  letFilesAge(repository);
  return repository;
}

/** Jujutsu works in a clone of its own, since it takes over a repository's HEAD. */
function jujutsuCopy({ place, git }: Repository, first: string): { job: Job; reset(): void; amended(): string } {
  const cwd = `${place.cwd}-jj`;
  const program = join(requireFromConda("jujutsu"), "bin", "jj");
  const env = { ...place.env, JJ_USER: "Bench", JJ_EMAIL: "bench@example.com" };
  const jj = (...args: string[]): string => execFileSync(program, args, { cwd, env, stdio: "pipe" }).toString().trim();
  git("clone", "-q", ".", cwd);
  // A remote's commits would be immutable.
  git("-C", cwd, "remote", "remove", "origin");
  jj("git", "init", "--colocate");
  const change = jj("log", "--no-graph", "-r", first, "-T", "change_id");
  const operation = jj("op", "log", "--no-graph", "--limit", "1", "-T", "id");
  return {
    job: (run) => run([program, "--repository", cwd, "squash", "--into", change], { env }),
    reset() {
      jj("op", "restore", operation);
      writeFileSync(join(cwd, featurePath(0)), `${FIXED}\n`);
    },
    amended: () => jj("--ignore-working-copy", "file", "show", "-r", change, featurePath(0)),
  };
}
