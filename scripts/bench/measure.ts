import { execFileSync, spawn } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const RUNS = Number(process.env.BENCH_RUNS ?? 9);
const GNU_TIME = "/usr/bin/time";

/** A scratch folder and a bare environment. Certificates named in the caller's would slow every Node start. */
export async function withWorkspace(use) {
  const dir = mkdtempSync(join(tmpdir(), "scha-bench-"));
  for (const name of ["home", "tmp"]) mkdirSync(join(dir, name));
  writeFileSync(join(dir, "home/.gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n");
  const env = { PATH: process.env.PATH, HOME: join(dir, "home"), TMPDIR: join(dir, "tmp"), GIT_CONFIG_NOSYSTEM: "1" };
  try {
    return await use({ dir, env });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Runs a program to its end. An exit code that was not expected stops the benchmark. */
export function exec([program, ...args], { cwd, env, input = "", codes = [0] }) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.stdin.on("error", () => {}).end(input);
    child.on("error", reject).on("close", (code) => {
      if (codes.includes(code)) resolve(output.stdout);
      else
        reject(
          new Error(
            `${[program, ...args].join(" ")} exited with ${code}\n${output.stdout.slice(-2000)}${output.stderr.slice(-2000)}`,
          ),
        );
    });
  });
}

/**
 * Times jobs turn by turn, so that a busy moment hits all alike, and returns each one's median in milliseconds.
 * A job takes a function that runs one command. `reset` runs, untimed, before every job.
 */
export async function interleave(jobs, place, { reset = () => {}, runs = RUNS } = {}) {
  const times = new Map(Object.keys(jobs).map((name) => [name, []]));
  for (let round = 0; round <= runs; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      await reset();
      const start = performance.now();
      await job((words, options) => exec(words, { ...place, ...options, env: { ...place.env, ...options?.env } }));
      // The first round only warms the caches.
      if (round > 0) times.get(name).push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    [...times].map(([name, list]) => [name, list.sort((a, b) => a - b)[Math.floor(list.length / 2)]]),
  );
}

/** Runs a job once more, untimed, for the peak memory of any one process and the number of git processes. */
export async function inspect(job, place, reset = () => {}) {
  const folder = mkdtempSync(join(place.env.TMPDIR, "inspect-"));
  const [peaks, starts] = ["peaks", "starts"].map((name) => join(folder, name));
  const git = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
  writeFileSync(starts, "");
  writeFileSync(join(folder, "git"), `#!/bin/sh\necho >> "${starts}"\nexec "${git}" "$@"\n`);
  chmodSync(join(folder, "git"), 0o755);
  const meter = existsSync(GNU_TIME) ? [GNU_TIME, "-q", "-a", "-o", peaks, "-f", "%M"] : [];

  await reset();
  const env = { ...place.env, PATH: `${folder}:${place.env.PATH}` };
  const facts = await job((words, options) =>
    exec([...meter, ...words], { ...place, ...options, env: { ...env, ...options?.env } }),
  );
  const peak =
    meter.length > 0 ? Math.max(...readFileSync(peaks, "utf8").trim().split("\n").map(Number)) / 1024 : undefined;
  return { "peak MB": peak && Math.round(peak), "git processes": readFileSync(starts).length, ...facts };
}

export const ratio = (value, other) => Number((value / other).toFixed(2));

/** Times by name, as the columns of a row. */
export const inMilliseconds = (times) =>
  Object.fromEntries(Object.entries(times).map(([name, time]) => [`${name} ms`, Math.round(time)]));
