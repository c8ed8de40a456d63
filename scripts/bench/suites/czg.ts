import { BRIDGE } from "../call.ts";
import { besideCzg } from "../compare.ts";
import { CLI, throughCli } from "../interfaces.ts";
import { throughMcp } from "../mcp-client.ts";
import type { Job, Row } from "../measure.ts";
import { startPeers } from "../peer-tools.ts";
import type { Workspace } from "../workspace.ts";

/** The job of `peers` beside the fastest of them alone, which leaves time for enough rounds to trust the ratio. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const cli = throughCli(CLI, BRIDGE);
  const uncached: Job = (run, place) =>
    cli((words, options) => run(words, { ...options, env: { NODE_DISABLE_COMPILE_CACHE: "1" } }), place);
  const mcp = throughMcp(workspace, CLI, BRIDGE);
  const { czg } = await startPeers(workspace);
  yield* besideCzg(
    workspace,
    { "npm CLI": cli, "npm CLI, no bytecode cache": uncached, ...(mcp && { MCP: mcp }), czg },
    9,
  );
}
