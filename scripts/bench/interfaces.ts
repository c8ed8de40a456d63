import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { binaryPath } from "../binary/targets.ts";
import { answerBrief } from "./answers.ts";
import { type Call, checkDone } from "./call.ts";
import { throughMcp } from "./mcp-client.ts";
import type { Job } from "./measure.ts";
import { inProject, type Workspace } from "./workspace.ts";

export const SCRIPT = inProject("dist/cli.cjs");
export const CLI = [process.execPath, SCRIPT];
export const NODE_START = [process.execPath, "-e", "0"];

const POSITIONAL = ["session", "url", "host", "range", "base"];

export function wordsOf({ command, flags = {} }: Call): string[] {
  const words = Object.entries(flags).flatMap(([name, value]) => {
    if (typeof value === "boolean") return `--${value ? "" : "no-"}${name}`;
    return POSITIONAL.includes(name) ? value : [`--${name}`, value];
  });
  return [...command.split(" "), ...words];
}

/** `start` is the words that start the CLI. A call with answers takes the two runs that an agent makes. */
export function throughCli(start: string[], call: Call): Job {
  const { answers } = call;
  const words = [...start, ...wordsOf(call)];
  return async (run) => {
    if (!answers) {
      const printed = await run([...words, "--output", "json"], { codes: [0, 10] });
      return checkDone(call, () => JSON.parse(printed));
    }
    const brief = await run([...words, "--output", "text"], { codes: [10] });
    const [, session = ""] = / (?:resume|brief) (\S+) --/.exec(brief) ?? [];
    const input = JSON.stringify(answerBrief(brief, answers));
    const done = await run([...start, "resume", session, "--answer", "-"], { input });
    return () => ({
      "bytes shown": Buffer.byteLength(brief + done) + (brief.includes("too long to print") ? pageBytes(session) : 0),
    });
  };
}

function pageBytes(session: string, page = 1): number {
  const path = `${session}/brief/${page}.txt`;
  return existsSync(path) ? readFileSync(path).length + pageBytes(session, page + 1) : 0;
}

function throughLibrary({ dir }: Workspace, call: Call): Job {
  // Plain JavaScript, or the time would include stripping its types.
  const caller = join(dir, "library-caller.mjs");
  if (!existsSync(caller)) {
    buildSync({
      entryPoints: [inProject("scripts/bench/library-caller.ts")],
      outfile: caller,
      bundle: true,
      format: "esm",
    });
  }
  const words = [process.execPath, caller, pathToFileURL(inProject("dist/index.js")).href, JSON.stringify(call)];
  return async (run) => {
    const printed = await run(words, { codes: call.answers ? [0] : [0, 10] });
    return call.answers ? () => ({ "bytes shown": Number(printed) }) : checkDone(call, () => JSON.parse(printed));
  };
}

/** An executable that is older than the bundle would show the speed of other code. */
export function hasFreshBinary(): boolean {
  return existsSync(binaryPath()) && statSync(binaryPath()).mtimeMs >= statSync(SCRIPT).mtimeMs;
}

/** A call through each interface that offers it. */
export function eachInterface(workspace: Workspace, call: Call): Record<string, Job> & { "npm CLI": Job } {
  const mcp = throughMcp(workspace, CLI, call);
  return {
    "npm CLI": throughCli(CLI, call),
    ...(hasFreshBinary() && { binary: throughCli([binaryPath()], call) }),
    library: throughLibrary(workspace, call),
    ...(mcp && { MCP: mcp }),
  };
}
