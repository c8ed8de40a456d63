import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileOffline } from "../../binary/offline.ts";
import { compileOnline } from "../../binary/online.ts";
import { binaryPath } from "../../binary/targets.ts";
import { BRIDGE } from "../call.ts";
import { CLI, hasFreshBinary, NODE_START, throughCli } from "../interfaces.ts";
import { interleave, type Job, programs, type Row, ratio } from "../measure.ts";
import { editedFiles, SIZES } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const BINARY = binaryPath();

/** Staged change to commit: what the executable costs beyond its runtime's start, against the npm build beyond Node's. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  if (!hasFreshBinary()) throw new Error("This suite needs the executable. Run `npm run build:binary` first.");
  const denoStart = [compileEmptyScript(workspace)];
  const starts = { node: programs(NODE_START, NODE_START), deno: programs(denoStart, denoStart) };
  const binary = throughCli([BINARY], BRIDGE);
  const withoutPath: Job = (run, place) =>
    binary((words, options) => run(words, { ...options, env: { PATH: "" } }), place);
  const jobs = { "npm CLI": throughCli(CLI, BRIDGE), "binary, system git": binary, "binary, bundled git": withoutPath };

  for (const input of ["3 files", "200 files"] as const) {
    const timeOf = await interleave({ ...starts, ...jobs }, editedFiles(workspace, input, SIZES[input]));
    const ownTime = (tool: string): number => timeOf(tool) - timeOf(tool === "npm CLI" ? "node" : "deno");
    for (const tool of Object.keys(jobs)) {
      const own = { "own ms": Math.round(ownTime(tool)), "÷ npm CLI's own": ratio(ownTime(tool), ownTime("npm CLI")) };
      yield { input, tool, ms: Math.round(timeOf(tool)), ...own };
    }
  }
  yield await firstRun(workspace);
}

/** With the Deno that made the executable. */
function compileEmptyScript({ dir, env }: Workspace): string {
  const { runtime } = JSON.parse(execFileSync(BINARY, ["config", "resolve"], { cwd: dir, env, encoding: "utf8" }));
  writeFileSync(join(dir, "empty.js"), "");
  (runtime.engine.startsWith("deno 1.") ? compileOffline : compileOnline)(dir, "empty.js", join(dir, "empty"));
  return join(dir, "empty");
}

async function firstRun({ dir, env }: Workspace): Promise<Row> {
  const cache = join(dir, "cold-cache");
  const place = { cwd: dir, env: { ...env, PATH: "", XDG_CACHE_HOME: cache } };
  const reset = (): void => rmSync(cache, { recursive: true, force: true });
  const timeOf = await interleave({ first: programs([BINARY, "config", "resolve"]) }, { place, reset }, 3);
  return { input: "config resolve", tool: "binary, unpacking its git", ms: Math.round(timeOf("first")) };
}
