// The tests' forges, and what a command costs on one that is 50 ms away.
import { pathToFileURL } from "node:url";
import type { Gateway } from "../../test/support/forge/gateway.ts";
import type { TestForge, TestUser } from "../../test/support/forge/types.ts";
import type { Call } from "./call.ts";
import { CLI, eachInterface, throughCli } from "./interfaces.ts";
import { inMilliseconds, interleave, type Job, median, type Place, runIn, type Scene } from "./measure.ts";
import { inProject, type Workspace } from "./workspace.ts";

type Requests = Gateway["requests"];

const LATENCY_MS = 50;

/** Starts each forge in turn, and stops it when the caller asks for the next. */
export async function* eachForge(): AsyncGenerator<{ forge: TestForge; name: string }> {
  // By a computed path, so that the type checker leaves the doubles alone: tests need no annotations.
  const forges = await import(pathToFileURL(inProject("test/support/forge/index.ts")).href);
  const starters: Record<string, () => Promise<TestForge>> = {
    "GitHub double": () => forges.startGitHub({ validate: false }),
    "GitLab double": () => forges.startGitLab(),
    // Filling a real Gitea takes minutes, and its own work then outweighs the added latency.
    ...(process.env.BENCH_GITEA && { "real Gitea": () => forges.startGitea(forges.findGitea()) }),
  };
  for (const [name, start] of Object.entries(starters)) {
    const forge = await start();
    try {
      yield { forge, name };
    } finally {
      await forge.stop();
    }
  }
}

export function signedIn({ env }: Workspace, { apiUrl }: TestForge, { token }: TestUser, cwd: string): Place {
  const access = { SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: token, SMART_COMMIT_PULL_REQUEST_API_BASE_URL: apiUrl };
  return { cwd, env: { ...env, ...access } };
}

/** A job on a forge that is 50 ms away. `onEnd` gets the requests that it made. */
function delayed(gateway: Gateway, job: Job, onEnd?: (requests: Requests) => void, oneByOne = false): Job {
  return async (run, place) => {
    gateway.reset();
    Object.assign(gateway, { latencyMs: LATENCY_MS, oneByOne });
    await job(run, place);
    onEnd?.(gateway.requests);
    gateway.reset();
  };
}

/** From the first request to the last reply. */
function spanOf(requests: Requests): number {
  return Math.round(Math.max(...requests.map(({ endedAt }) => endedAt)) - (requests[0]?.startedAt ?? 0));
}

/** Times a call through each interface. The requests are the npm CLI's. */
export async function timeOnForge(workspace: Workspace, { gateway }: TestForge, call: Call, scene: Scene) {
  const samples: Requests[] = [];
  const jobs = eachInterface(workspace, call);
  for (const [name, job] of Object.entries(jobs)) {
    jobs[name] = delayed(gateway, job, (requests) => name === "npm CLI" && samples.push(requests));
  }
  // The added latency outweighs the noise, so one round is enough.
  const timeOf = await interleave(jobs, scene, 1);
  return {
    requests: median(samples.map(({ length }) => length)),
    "round trips": median(samples.map(longestChain)),
    "side by side ms": Math.min(...samples.map(spanOf)),
    ...inMilliseconds(jobs, timeOf),
  };
}

/** How long a call's requests take on a forge that serves them one by one. */
export async function timeOneByOne({ gateway }: TestForge, call: Call, place: Place): Promise<number> {
  let span = 0;
  await delayed(gateway, throughCli(CLI, call), (requests) => (span = spanOf(requests)), true)(runIn(place), place);
  return span;
}

/** The most requests of which each started after the one before had ended. */
function longestChain(requests: Requests): number {
  let length = 0;
  let lastEnd = 0;
  for (const { startedAt, endedAt } of requests.toSorted((a, b) => a.endedAt - b.endedAt)) {
    if (startedAt < lastEnd) continue;
    length++;
    lastEnd = endedAt;
  }
  return length;
}
