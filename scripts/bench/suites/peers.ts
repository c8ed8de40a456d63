import { BRIDGE } from "../call.ts";
import { besideCzg } from "../compare.ts";
import { eachInterface } from "../interfaces.ts";
import type { Row } from "../measure.ts";
import { startPeers } from "../peer-tools.ts";
import type { Workspace } from "../workspace.ts";

/** Staged change to finished commit through each interface, beside the tools that only write a message. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const peers = Object.entries(await startPeers(workspace)).map(([name, on]) => [name, on(process.execPath)]);
  yield* besideCzg(workspace, { ...eachInterface(workspace, BRIDGE), ...Object.fromEntries(peers) }, 9);
}
