import { execFileSync } from "node:child_process";
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileOffline } from "../binary/offline.ts";
import { compileOnline } from "../binary/online.ts";
import { binaryPath, ROOT } from "../binary/targets.ts";
import { CLI, NODE_START, twoCalls } from "./interfaces.ts";
import { interleave, RUNS, ratio, withWorkspace } from "./measure.ts";
import { editedFiles, SIZES } from "./repositories.ts";

const BRIDGE = ["bridge", "--repo", ".", "--no-push"];
const BINARY = binaryPath();

const twoStarts = (words) => async (run) => {
  await run(words);
  await run(words);
};

/** Staged change to commit: what the executable costs beyond its runtime's start, against the npm build beyond Node's. */
export async function benchBinary() {
  if (!existsSync(BINARY) || statSync(BINARY).mtimeMs < statSync(CLI[1]).mtimeMs) {
    execFileSync(process.execPath, [join(ROOT, "scripts/binary/build.mjs"), "--offline"], { stdio: ["ignore", 2, 2] });
  }
  return withWorkspace(async (workspace) => {
    const empty = compileEmptyScript(workspace);
    const rows = [];
    for (const input of ["3 files", "200 files"]) rows.push(...(await warmRuns(workspace, input, empty)));
    return [...rows, await firstRun(workspace)];
  });
}

/** With the Deno that made the executable. */
function compileEmptyScript({ dir, env }) {
  const { runtime } = JSON.parse(execFileSync(BINARY, ["config", "resolve"], { cwd: dir, env }));
  writeFileSync(join(dir, "empty.js"), "");
  (runtime.engine.startsWith("deno 1.") ? compileOffline : compileOnline)(dir, "empty.js", join(dir, "empty"));
  return join(dir, "empty");
}

async function warmRuns(workspace, input, empty) {
  const { place, reset } = editedFiles(workspace, input, SIZES[input]);
  const binary = twoCalls([BINARY], BRIDGE);
  const jobs = {
    node: twoStarts(NODE_START),
    deno: twoStarts([empty]),
    "npm CLI": twoCalls(CLI, BRIDGE),
    "binary, system git": binary,
    "binary, bundled git": (run) => binary((words, options) => run(words, { ...options, env: { PATH: "" } })),
  };
  const { node, deno, ...times } = await interleave(jobs, place, { reset, runs: RUNS * 2 });
  return Object.entries(times).map(([tool, ms]) => {
    const start = tool === "npm CLI" ? node : deno;
    return {
      input,
      tool,
      ms: Math.round(ms),
      "runtime starts ms": Math.round(start),
      "own ms": Math.round(ms - start),
      "÷ npm CLI's own": ratio(ms - start, times["npm CLI"] - node),
    };
  });
}

async function firstRun({ dir, env }) {
  const cache = join(dir, "cold-cache");
  const place = { cwd: dir, env: { ...env, PATH: "", XDG_CACHE_HOME: cache } };
  const reset = () => rmSync(cache, { recursive: true, force: true });
  const { ms } = await interleave({ ms: (run) => run([BINARY, "config", "resolve"]) }, place, { reset, runs: 3 });
  return { input: "config resolve", tool: "binary, unpacking its git", ms: Math.round(ms) };
}
