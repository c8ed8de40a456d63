import { execFileSync } from "node:child_process";
import { currentNode } from "../../conda.ts";
import { BRIDGE } from "../call.ts";
import { besideCzg } from "../compare.ts";
import { SCRIPT, throughCli } from "../interfaces.ts";
import { throughMcp } from "../mcp-client.ts";
import type { Job, Row } from "../measure.ts";
import { startPeers } from "../peer-tools.ts";
import type { Workspace } from "../workspace.ts";

/** Staged change to finished commit, with this build and czg both run by the current release of Node. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const node = currentNode();
  const version = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
  const cli = throughCli([node, SCRIPT], BRIDGE);
  const uncached: Job = (run, place) =>
    cli((words, options) => run(words, { ...options, env: { NODE_DISABLE_COMPILE_CACHE: "1" } }), place);
  const mcp = throughMcp(workspace, [node, SCRIPT], BRIDGE);
  const { czg } = await startPeers(workspace);
  const jobs = { "npm CLI": cli, "npm CLI, no bytecode cache": uncached, ...(mcp && { MCP: mcp }), czg: czg(node) };
  for await (const row of besideCzg(workspace, jobs, 9)) yield { Node: version, ...row };
}
