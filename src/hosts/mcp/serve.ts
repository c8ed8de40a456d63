import { Server, type ServerContext } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import { LIMITS } from "../../domain/limits.ts";
import type { GivenFlags } from "../../engine/flags.ts";
import type { Host } from "../../engine/host.ts";
import { Calls } from "./calls.ts";
import { clientName, followRoots, rootsInRequest } from "./client.ts";
import { keepHeapSmall } from "./heap.ts";
import { Roots } from "./roots.ts";
import { serverSettings } from "./settings.ts";
import { listTools } from "./tools.ts";
import { INSTRUCTIONS } from "./wording.ts";

/** The SDK closes the connection past this, so it is well above the limit at which an answer gets a tool error. */
const LONGEST_MESSAGE_BYTES = 4 * LIMITS.answerBytes;
/** A client may give up on a call that has been silent for a minute, as one with `wait` would be. */
const HEARTBEAT_MS = 20_000;

/** Serves on stdio until the client goes or `host.signal` fires, and then waits for the cancelled calls to end. */
export async function serve(flags: GivenFlags, host: Host): Promise<void> {
  const calls = new Calls(host, serverSettings(flags));
  const ownFolder = (flags.repo as string | undefined) ?? host.cwd;
  const running = new Set<Promise<unknown>>();
  const shrinkWhenIdle = keepHeapSmall(() => running.size === 0);
  const onerror = ({ name }: Error): void => host.progress(`A message from the client could not be handled (${name}).`);

  // The client's first message chooses the protocol: the handshake of 2025, or the one of 2026 that has none.
  const createServer = ({ era }: { era: "legacy" | "modern" }): Server => {
    const server = new Server({ name: "scha", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
    const clientRoots = era === "legacy" ? followRoots(server) : rootsInRequest;
    server.onerror = onerror;
    server.setRequestHandler("tools/list", () => ({ tools: listTools() }));
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const folders = await clientRoots(context);
      if (!Array.isArray(folders)) return folders;
      const { progress, stop } = reportProgress(host, context);
      const call = calls.run({
        tool: params.name,
        given: params.arguments ?? {},
        client: clientName(server, context),
        roots: new Roots(ownFolder, folders),
        signal: context.mcpReq.signal,
        progress,
      });
      running.add(call);
      return call.finally(() => {
        running.delete(call);
        stop();
        shrinkWhenIdle();
      });
    });
    return server;
  };

  // Work that a run started ahead of need can fail after that run has ended, which must not end the others.
  process.on("unhandledRejection", () => host.progress("Work that an ended call had left behind has failed."));
  if (process.stdin.isTTY)
    host.progress("Waiting for an MCP client. To register the server with one: scha mcp install HOST");
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_MESSAGE_BYTES });
  const connection = serveStdio(createServer, { transport, onerror });
  // Closing cancels every call.
  host.signal?.addEventListener("abort", () => void connection.close());
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  await Promise.allSettled(running);
}

function reportProgress(host: Host, { mcpReq }: ServerContext): { progress(message: string): void; stop(): void } {
  const progressToken = mcpReq._meta?.progressToken;
  let count = 0;
  const notify = (message?: string): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++count, message };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const heartbeat = setInterval(notify, HEARTBEAT_MS);
  return {
    progress(message) {
      host.progress(message);
      notify(message);
    },
    stop: () => clearInterval(heartbeat),
  };
}
