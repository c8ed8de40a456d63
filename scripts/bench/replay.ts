import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI } from "./interfaces.ts";
import { exec, withWorkspace } from "./measure.ts";

const SOURCE = process.env.BENCH_REPLAY_REPO ?? fileURLToPath(new URL("../..", import.meta.url));
const COMMITS = 100;

/** What the agent reads for real commits: this repository's latest, or those of BENCH_REPLAY_REPO. */
export function benchReplay() {
  return withWorkspace(async ({ dir, env }) => {
    const cwd = join(dir, "replay");
    execFileSync("git", ["clone", "-q", "--shared", SOURCE, cwd]);
    const git = (...args) => execFileSync("git", args, { cwd, env, maxBuffer: 2 ** 30 });
    const samples = [];
    for (const sha of git("rev-list", "--min-parents=1", "--max-parents=1", `-n${COMMITS}`, "HEAD")
      .toString()
      .trim()
      .split("\n")) {
      git("reset", "-q", "--hard", sha);
      git("reset", "-q", "--soft", `${sha}~`);
      const words = [...CLI, "bridge", "--repo", ".", "--no-push", "--set", "secrets.allow=*"];
      const result = JSON.parse(await exec(words, { cwd, env, codes: [2, 10] }));
      if (result.error) continue;
      const start = performance.now();
      const printed = await exec([...words, "--output", "text"], { cwd, env, codes: [10] });
      const ms = performance.now() - start;
      const source = git(
        "diff",
        "--cached",
        "--",
        ".",
        ...result.summarizedFiles.map((path) => `:(exclude,literal)${path}`),
      ).length;
      samples.push({
        ms,
        source,
        brief: execFileSync("cat", result.briefPaths, { maxBuffer: 2 ** 30 }).length,
        isWhole: !printed.includes("too long to print"),
      });
    }
    const summarize = (input, group) => {
      const mean = (pick) => Math.round(group.reduce((sum, sample) => sum + pick(sample), 0) / group.length);
      return {
        input,
        commits: group.length,
        "mean source diff, bytes": mean(({ source }) => source),
        "mean brief − diff, bytes": mean(({ brief, source }) => brief - source),
        "printed whole, %": mean(({ isWhole }) => (isWhole ? 100 : 0)),
        "mean first call, ms": mean(({ ms }) => ms),
      };
    };
    return [
      summarize("all", samples),
      summarize(
        "diff under 7,500 bytes",
        samples.filter(({ source }) => source < 7500),
      ),
    ];
  });
}
