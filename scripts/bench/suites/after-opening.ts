import { clientOf, cloneOf, newPull, numberedLines } from "../../../test/support/forge/clone.ts";
import type { Call } from "../call.ts";
import { eachForge, signedIn, timeOnForge } from "../forges.ts";
import { CLI, throughCli } from "../interfaces.ts";
import { inspect, type Row } from "../measure.ts";
import type { Workspace } from "../workspace.ts";

const THREADS = 30;
const CHECKS = ["unit", "lint", "e2e"];
const HUGE_LOG_BYTES = 100 * 1024 * 1024;

/** Coloured lines of passing tests, with the failure in the middle. */
function logOf(bytes: number): Buffer {
  const passing = numberedLines(1000, "2027-01-04T10:00:00.0000000Z \x1b[32m✓\x1b[0m cart.test.js > adds item");
  const half = Buffer.alloc(bytes / 2, passing);
  return Buffer.concat([half, Buffer.from("\n FAIL cart.test.js\nAssertionError: expected 3 to be 4\n"), half]);
}

const STATUS: Call = { command: "status", isDone: ({ pullRequest }) => pullRequest.openThreads === THREADS };
const ADDRESS: Call = { command: "pull-request address", isDone: ({ threads }) => threads.length === THREADS };
const UPDATE: Call = {
  command: "pull-request update",
  flags: { title: "New", "dry-run": true },
  isDone: ({ changed }) => changed.length === 1,
};
const MERGE: Call = { command: "pull-request merge", isDone: ({ pendingTurns }) => pendingTurns.length === 1 };

/** The commands for an open pull request. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for await (const { forge, name } of eachForge()) {
    const [author, reviewer] = [await forge.addUser("author"), await forge.addUser("reviewer")];
    const project = await forge.addRepository({ owner: author, collaborators: [reviewer] });
    const clone = await cloneOf(forge, project, author, workspace.dir);
    await clone.commit("Start", { "README.md": "# Demo\n" });
    await clone.git("switch", "--create", "work");
    const sha = await clone.commit("Change", { "cart.js": numberedLines(THREADS) });
    await clone.git("push", "--all", "origin");
    const { number } = await clientOf(forge, author).create(newPull(project, "work"));
    const comments = Array.from({ length: THREADS }, (_, at) => ({ path: "cart.js", line: at + 1, body: "Why?" }));
    await forge.on(project, number).review(reviewer, { comments });

    const scene = { place: signedIn(workspace, forge, author, clone.directory) };
    const time = async (job: string, call: Call): Promise<Row> => ({
      forge: name,
      job,
      ...(await timeOnForge(workspace, forge, call, scene)),
    });
    yield await time("merge, up to its review", MERGE);
    yield await time("update, dry run", UPDATE);
    for (const check of CHECKS)
      await forge.postCheck(project, sha, { name: check, state: "failing", log: logOf(200_000) });
    yield await time("status", STATUS);
    yield await time(`address, ${THREADS} threads and ${CHECKS.length} failed checks`, ADDRESS);

    await forge.postCheck(project, sha, { name: "unit", state: "failing", log: logOf(HUGE_LOG_BYTES) });
    const startedAt = performance.now();
    const memory = await inspect(throughCli(CLI, ADDRESS), scene);
    yield {
      forge: name,
      job: "address, a 100 MB log",
      "npm CLI ms": Math.round(performance.now() - startedAt),
      ...memory,
    };
  }
}
