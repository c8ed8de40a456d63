import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "../../src/system/environment.ts";
import type { Workspace } from "./workspace.ts";

/** A line of a table, by column. */
export type Row = Record<string, string | number | undefined>;

/** Where programs run. */
export interface Place {
  cwd: string;
  env: Workspace["env"];
}

export interface RunOptions {
  /** Added to the place's. */
  env?: Record<string, string>;
  input?: string;
  /** The exit codes to expect; any other stops the benchmark. */
  codes?: number[];
}

/** Runs a program to its end, and returns what it printed. */
export type Run = (words: string[], options?: RunOptions) => Promise<string>;

/** What is timed. It may return a function that gives more columns, which is called only in an untimed run. */
export type Job = (run: Run, place: Place) => Promise<unknown>;

/** A place, with what is done there before and after every job. Neither is timed. */
export interface Scene {
  place: Place;
  /** Puts it back as it was. */
  reset?(job?: string): unknown;
  /** Whether the job did its work. */
  isDone?(job: string): boolean;
}

const CHOSEN_RUNS = process.env.BENCH_RUNS ? Number(process.env.BENCH_RUNS) : undefined;
/** Unless BENCH_RUNS is set, a slow job sits out the remaining rounds once it has been timed for this long. */
const BUDGET_MS = CHOSEN_RUNS ? Number.POSITIVE_INFINITY : 2000;
const GNU_TIME = "/usr/bin/time";

export function runIn({ cwd, env }: Place, wrapper: string[] = []): Run {
  return (words, { input = "", codes = [0], ...options } = {}) =>
    new Promise((resolve, reject) => {
      const [program = "", ...args] = [...wrapper, ...words];
      const child = spawn(program, args, { cwd, env: { ...env, ...options.env } });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"] as const) {
        child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
      }
      child.stdin.on("error", () => {}).end(input);
      child.on("error", reject).on("close", (code) => {
        if (code !== null && codes.includes(code)) return resolve(output.stdout);
        const printed = `${output.stdout.slice(-2000)}${output.stderr.slice(-2000)}`;
        reject(new Error(`${words.join(" ").slice(0, 500)} exited with ${code}\n${printed}`));
      });
    });
}

/** Times jobs turn by turn, so that a busy moment hits all alike. Returns a lookup of their medians in milliseconds. */
export async function interleave(
  jobs: Record<string, Job>,
  { place, reset, isDone }: Scene,
  runs = 7,
): Promise<(name: string) => number> {
  const contenders = Object.entries(jobs).map(([name, job]) => ({ name, job, times: [] as number[] }));
  for (let round = 0; round <= (CHOSEN_RUNS ?? runs); round++) {
    for (const { name, job, times } of contenders) {
      if (sum(times) > BUDGET_MS) continue;
      await reset?.(name);
      const start = performance.now();
      await job(runIn(place), place);
      // The first round only warms the caches.
      if (round > 0) times.push(performance.now() - start);
      if (isDone && !isDone(name)) throw new Error(`${name} did not do its work.`);
    }
  }
  return (wanted) => median(contenders.find(({ name }) => name === wanted)?.times ?? []);
}

/** Runs a job once more, untimed, for the peak memory of any one process and the number of git processes. */
export async function inspect(job: Job, { place, reset }: Scene): Promise<Row> {
  const folder = mkdtempSync(join(place.env.TMPDIR, "inspect-"));
  const peaks = join(folder, "peaks");
  const starts = join(folder, "starts");
  for (const file of [peaks, starts]) writeFileSync(file, "");
  const counter = `#!/bin/sh\necho >> "${starts}"\nexec "${findOnPath("git", place.env)}" "$@"\n`;
  writeFileSync(join(folder, "git"), counter, { mode: 0o755 });
  const meter = existsSync(GNU_TIME) ? [GNU_TIME, "-q", "-a", "-o", peaks, "-f", "%M"] : [];

  await reset?.();
  const counted = { ...place, env: { ...place.env, PATH: `${folder}:${place.env.PATH}` } };
  const moreColumns = await job(runIn(counted, meter), counted);
  const peakKb = Math.max(...readFileSync(peaks, "utf8").split("\n").map(Number));
  return {
    "peak MB": Math.round(peakKb / 1024) || undefined,
    "git processes": readFileSync(starts).length,
    ...(typeof moreColumns === "function" && moreColumns()),
  };
}

/** A job that runs these programs one after another. */
export function programs(...commands: string[][]): Job {
  return async (run) => {
    for (const words of commands) await run(words);
  };
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export const ratio = (value: number, other: number): number => Number((value / other).toFixed(2));

/** The times of some jobs, as the columns of a row. */
export function inMilliseconds(jobs: Record<string, Job>, timeOf: (name: string) => number): Row {
  return Object.fromEntries(Object.keys(jobs).map((name) => [`${name} ms`, Math.round(timeOf(name))]));
}
