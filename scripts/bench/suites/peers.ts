import { BRIDGE } from "../call.ts";
import { besideCzg } from "../compare.ts";
import { eachInterface } from "../interfaces.ts";
import type { Row } from "../measure.ts";
import { startPeers } from "../peer-tools.ts";
import type { Workspace } from "../workspace.ts";

/** Staged change to finished commit through each interface, beside the tools that only write a message. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  yield* besideCzg(workspace, { ...eachInterface(workspace, BRIDGE), ...(await startPeers(workspace)) }, 9);
}
