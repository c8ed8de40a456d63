// The tests' forges, and what a command costs on one that is 50 ms away.
import { pathToFileURL } from "node:url";
import type { Gateway } from "../../test/support/forge/gateway.ts";
import type { TestForge, TestUser } from "../../test/support/forge/types.ts";
import type { Call } from "./call.ts";
import { eachInterface } from "./interfaces.ts";
import {
  inMilliseconds,
  inspect,
  interleave,
  type Job,
  median,
  type Place,
  type Row,
  ratio,
  type Scene,
} from "./measure.ts";
import { inProject, type Workspace } from "./workspace.ts";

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

/** Makes a call by turns on a forge that serves requests side by side, and on one that serves them one by one. */
export async function timeOnForge(
  workspace: Workspace,
  { gateway }: TestForge,
  call: Call,
  scene: Scene,
): Promise<Row> {
  const spans = { together: [] as number[], oneByOne: [] as number[] };
  let requests: Gateway["requests"] = [];
  const delayed =
    (job: Job, sample?: keyof typeof spans): Job =>
    async (run, place) => {
      gateway.reset();
      Object.assign(gateway, { latencyMs: LATENCY_MS, oneByOne: sample === "oneByOne" });
      await job(run, place);
      const ends = gateway.requests.map(({ endedAt }) => endedAt);
      if (sample) spans[sample].push(Math.max(...ends) - (gateway.requests[0]?.startedAt ?? 0));
      if (sample === "together") requests = gateway.requests;
      gateway.reset();
    };
  const interfaces = eachInterface(workspace, call);
  const jobs = Object.fromEntries(
    Object.entries(interfaces).map(([name, job]) => [name, delayed(job, name === "npm CLI" ? "together" : undefined)]),
  );
  const timeOf = await interleave(jobs, scene, 3);
  await interleave({ oneByOne: delayed(interfaces["npm CLI"], "oneByOne") }, scene, 0);
  return {
    requests: requests.length,
    "round trips": longestChain(requests),
    "side by side ms": Math.round(median(spans.together)),
    "one by one ms": Math.round(median(spans.oneByOne)),
    "÷ one by one": ratio(median(spans.together), median(spans.oneByOne)),
    ...inMilliseconds(jobs, timeOf),
    ...(await inspect(interfaces["npm CLI"], scene)),
  };
}

/** The most requests of which each started after the one before had ended. */
function longestChain(requests: Gateway["requests"]): number {
  let length = 0;
  let lastEnd = 0;
  for (const { startedAt, endedAt } of requests.toSorted((a, b) => a.endedAt - b.endedAt)) {
    if (startedAt < lastEnd) continue;
    length++;
    lastEnd = endedAt;
  }
  return length;
}
