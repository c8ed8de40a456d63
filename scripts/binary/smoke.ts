// Runs an executable as a bare container would: no PATH, an empty home, and so only the git inside it.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./targets.ts";

interface Pause {
  sessionPath: string;
  pendingTurns: { turnId: string; purpose: string }[];
}

const MESSAGE = "feat: add a greeting";
const ANSWERS: Record<string, unknown> = {
  "commit-message": MESSAGE,
  "code-review": { score: 9, decision: "pass", summary: "No defects.", details: [] },
};

/** Throws unless `binary` reviews, commits and pushes. `folder` must not exist yet. */
export function smokeTest(binary: string, folder: string): void {
  const home = join(folder, "home");
  const work = join(folder, "work");
  const remote = join(folder, "remote.git");
  for (const path of [home, work]) mkdirSync(path, { recursive: true });
  const run = runnerIn(work, home);

  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expectSame("its version", run(binary, ["--version"]), version);
  const { runtime, warnings } = JSON.parse(run(binary, ["config", "resolve"]));
  expectSame("its git", runtime.gitSource ?? warnings.join(" "), "bundled");

  const git = (...args: string[]): string => run(runtime.gitPath, args);
  git("init", "--quiet", "--bare", "--template=", remote);
  git("init", "--quiet", "--template=", "--initial-branch=work");
  git("remote", "add", "origin", remote);
  writeFileSync(join(work, "hello.txt"), "Hello\n");
  git("add", "hello.txt");

  const pause: Pause = JSON.parse(run(binary, ["bridge", "--repo", ".", "--push"], { exitCode: 10 }));
  const input = JSON.stringify(Object.fromEntries(pause.pendingTurns.map((t) => [t.turnId, ANSWERS[t.purpose]])));
  run(binary, ["resume", pause.sessionPath, "--answer", "-"], { input });
  expectSame("the pushed commit", git("--git-dir", remote, "log", "--format=%s", "work"), MESSAGE);
}

function runnerIn(cwd: string, home: string) {
  const env: NodeJS.ProcessEnv = { PATH: "", SystemRoot: process.env.SystemRoot };
  for (const name of ["HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"]) env[name] = home;
  for (const role of ["AUTHOR", "COMMITTER"]) {
    Object.assign(env, { [`GIT_${role}_NAME`]: "Smoke Test", [`GIT_${role}_EMAIL`]: "smoke@example.com" });
  }
  return (program: string, args: string[], { exitCode = 0, input = "" } = {}): string => {
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, input, timeout: 120_000 });
    if (status === exitCode) return stdout.toString().trim();
    const output = error?.message ?? `exit ${status}\n${stdout}${stderr}`;
    throw new Error(`The executable failed its trial at "${args.join(" ")}": ${output}`);
  };
}

function expectSame(what: string, actual: string, expected: string): void {
  if (actual !== expected)
    throw new Error(`The executable failed its trial: ${what} is "${actual}", not "${expected}".`);
}
