import { setTimeout as sleep } from "node:timers/promises";
import { binaryPath } from "../../binary/targets.ts";
import { CLI, hasFreshBinary } from "../interfaces.ts";
import { startMcp } from "../mcp-client.ts";
import { median, type Place, type Row } from "../measure.ts";
import { editedFiles, SIZES } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

/** The server has given its memory back eight seconds after its last call. */
const REST_MS = 10_000;
const STARTS = 5;
const CALLS_A_STRETCH = 500;

/** What the server costs apart from its work. Its speed at each job is in the other suites. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const { place } = editedFiles(workspace, "small", SIZES["3 files"]);
  yield { server: "npm", ...(await startUp(CLI, place)), ...(await memoryOverCalls(CLI, place)) };
  if (hasFreshBinary())
    yield {
      server: "binary",
      ...(await startUp([binaryPath()], place)),
      ...(await memoryOverCalls([binaryPath()], place)),
    };
}

async function startUp(start: string[], place: Place): Promise<Row> {
  const times: number[] = [];
  let idle: number | undefined;
  for (let round = 0; round < STARTS; round++) {
    const startedAt = performance.now();
    const server = await startMcp(start, place);
    times.push(performance.now() - startedAt);
    idle = server.megabytes("VmRSS");
    await server.stop();
  }
  return { "start to tool list, ms": Math.round(median(times)), "idle MB": idle };
}

async function memoryOverCalls(start: string[], place: Place): Promise<Row> {
  const server = await startMcp(start, place);
  const row: Row = {};
  try {
    for (let calls = 1; calls <= 2 * CALLS_A_STRETCH; calls++) {
      await server.call("review");
      // The server shrinks its heap every so many calls, so a single reading could fall on a low point.
      if (calls % CALLS_A_STRETCH === 0) row[`peak MB in ${calls} calls`] = server.megabytes("VmHWM");
    }
    await sleep(REST_MS);
    row["MB, idle again"] = server.megabytes("VmRSS");
  } finally {
    await server.stop();
  }
  return row;
}
