import { type Clone, clientOf, cloneOf, newPull, numberedLines } from "../../../test/support/forge/clone.ts";
import type { PullActions, TestForge, TestUser } from "../../../test/support/forge/types.ts";
import type { Call } from "../call.ts";
import { eachForge, signedIn, timeOnForge } from "../forges.ts";
import { CLI, throughCli } from "../interfaces.ts";
import { inspect, type Row } from "../measure.ts";
import { repeat } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

interface World {
  forge: TestForge;
  project: string;
  author: TestUser;
  reviewer: TestUser;
  clone: Clone;
}

interface Feedback {
  threads: number;
  failedChecks: number;
  logBytes: number;
}

const FILE = "feature.txt";
const SMALL: Feedback = { threads: 1, failedChecks: 1, logBytes: 1e4 };
const LARGE: Feedback = { threads: 30, failedChecks: 3, logBytes: 1e5 };
const HUGE_LOG: Feedback = { threads: 1, failedChecks: 1, logBytes: 1e8 };

const BRIEF: Call = { command: "pull-request address", isDone: ({ pendingTurns }) => pendingTurns.length === 1 };
const UPDATE: Call = { command: "pull-request update", flags: { title: "Another title" } };
const MERGE: Call = { command: "pull-request merge" };

/** From an open pull request to its merge. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for await (const { forge, name } of eachForge()) {
    const world = await createWorld(forge, workspace.dir);
    const place = signedIn(workspace, forge, world.author, world.clone.directory);
    const measure = async (job: string, call: Call, reset?: () => Promise<unknown>): Promise<Row> => ({
      forge: name,
      job,
      ...(await timeOnForge(workspace, forge, call, { place, reset })),
    });

    for (const feedback of [SMALL, LARGE]) {
      const { threads, failedChecks } = feedback;
      const input = `threads: ${threads}, failed checks: ${failedChecks}`;
      await openWithFeedback(world, feedback);
      yield await measure(`status, ${input}`, {
        command: "status",
        isDone: ({ pullRequest }) => pullRequest?.openThreads === threads && pullRequest.checks === "failing",
      });
      yield await measure(`address's brief, ${input}`, BRIEF);
    }
    yield await measure("address, with one reply", replying(), () => openWithFeedback(world, SMALL));
    yield await measure("update", UPDATE, () => open(world));
    yield await measure("merge", MERGE, () => openApproved(world));

    await openWithFeedback(world, HUGE_LOG);
    const startedAt = performance.now();
    const memory = await inspect(throughCli(CLI, BRIEF), { place });
    const once = Math.round(performance.now() - startedAt);
    yield { forge: name, job: "address's brief, a 100 MB log, once", "npm CLI ms": once, ...memory };
  }
}

function replying(): Call {
  const replies = [{ thread: "t1", body: "It is checked earlier.", resolve: true }];
  return { command: "pull-request address", answers: { "pr-address": { replies } } };
}

async function createWorld(forge: TestForge, dir: string): Promise<World> {
  const author = await forge.addUser("author");
  const reviewer = await forge.addUser("reviewer");
  const project = await forge.addRepository({ owner: author, collaborators: [reviewer] });
  const clone = await cloneOf(forge, project, author, dir);
  await clone.commit("Start", { "README.md": "# Demo\n" });
  await clone.git("push", "origin", "main");
  return { forge, project, author, reviewer, clone };
}

let branches = 0;

/** Opens a pull request from a new branch, which stays checked out. */
async function open({ forge, project, author, clone }: World): Promise<{ pull: PullActions; sha: string }> {
  const branch = `feature-${++branches}`;
  await clone.git("fetch", "origin");
  await clone.git("switch", "--create", branch, "--no-track", "origin/main");
  const sha = await clone.commit("feat: add a feature", { [FILE]: numberedLines(LARGE.threads, branch) });
  await clone.git("push", "--set-upstream", "origin", branch);
  const { number } = await clientOf(forge, author).create(newPull(project, branch));
  return { pull: forge.on(project, number), sha };
}

async function openWithFeedback(world: World, { threads, failedChecks, logBytes }: Feedback): Promise<void> {
  const { pull, sha } = await open(world);
  const comments = repeat(threads, (index) => ({ path: FILE, line: index + 1, body: "Can this be empty?" }));
  await pull.review(world.reviewer, { verdict: "changes-requested", body: "Some questions.", comments });
  for (let check = 0; check < failedChecks; check++) {
    await world.forge.postCheck(world.project, sha, { name: `test ${check}`, state: "failing", log: log(logBytes) });
  }
}

async function openApproved(world: World): Promise<void> {
  const { pull, sha } = await open(world);
  await pull.review(world.reviewer, { verdict: "approved" });
  await world.forge.postCheck(world.project, sha, { name: "test", state: "passing" });
}

/** Coloured output with the failure in the middle. */
function log(bytes: number): Buffer {
  const line = "2027-01-01T10:00:00.0000000Z \x1b[32m✓\x1b[0m loads an item by its key (3 ms)\n";
  const half = Buffer.from(line.repeat(bytes / 2 / line.length));
  return Buffer.concat([half, Buffer.from("FAIL test/items.test.js\nAssertionError: expected 1 to be 2\n"), half]);
}
