import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../../package.json";
import { ifPossible } from "../../domain/failure.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { GivenFlags } from "../../engine/flags.ts";
import type { Host } from "../../engine/host.ts";
import { Calls } from "./calls.ts";
import { keepHeapSmall } from "./heap.ts";
import { Roots } from "./roots.ts";
import { serverSettings } from "./settings.ts";
import { listTools } from "./tools.ts";
import { INSTRUCTIONS } from "./wording.ts";

/** The SDK closes the connection past this, so it is well above the limit at which an answer gets a tool error. */
const LONGEST_MESSAGE_BYTES = 4 * LIMITS.answerBytes;
const ROOTS_PATIENCE_MS = 5000;
/** A client may give up on a call that has been silent for a minute, as one with `wait` would be. */
const HEARTBEAT_MS = 20_000;

/** Serves on stdio until the client goes or `host.signal` fires, and then waits for the cancelled calls to end. */
export async function serve(flags: GivenFlags, host: Host): Promise<void> {
  const calls = new Calls(host, serverSettings(flags));
  const server = new Server({ name: "scha", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const currentRoots = followRoots(server, (flags.repo as string | undefined) ?? host.cwd);
  const running = new Set<Promise<unknown>>();
  const shrinkWhenIdle = keepHeapSmall(() => running.size === 0);

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let count = 0;
    const notify = (message?: string): void => {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++count, message };
      sendNotification({ method: "notifications/progress", params: update }).catch(() => {});
    };
    const progress = (message: string): void => {
      host.progress(message);
      notify(message);
    };
    const client = server.getClientVersion()?.name ?? "";
    const heartbeat = setInterval(notify, HEARTBEAT_MS);
    const call = currentRoots().then((roots) =>
      calls.run({ tool: params.name, given: params.arguments ?? {}, client, roots, signal, progress }),
    );
    running.add(call);
    try {
      return await call;
    } finally {
      running.delete(call);
      clearInterval(heartbeat);
      shrinkWhenIdle();
    }
  });

  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  // Closing cancels every call.
  const close = (): void => void server.close();
  process.stdin.on("end", close);
  process.stdout.on("error", close);
  host.signal?.addEventListener("abort", close);
  server.onerror = ({ name }) => host.progress(`A message from the client could not be handled (${name}).`);
  // Work that a run started ahead of need can fail after that run has ended, which must not end the others.
  process.on("unhandledRejection", () => host.progress("Work that an ended call had left behind has failed."));
  if (process.stdin.isTTY)
    host.progress("Waiting for an MCP client. To register the server with one: scha mcp install HOST");
  await server.connect(
    new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LONGEST_MESSAGE_BYTES }),
  );
  await closed;
  await Promise.allSettled(running);
}

/** Asks the client for its roots at the first call, and again when they may have changed. */
function followRoots(server: Server, ownFolder: string): () => Promise<Roots> {
  let known: Promise<Roots> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    known = undefined;
  });
  const ask = async (): Promise<Roots> => {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_PATIENCE_MS }).catch(() => {
      known = undefined;
      return { roots: [] };
    });
    return new Roots(
      ownFolder,
      roots.flatMap(({ uri }) => ifPossible(() => fileURLToPath(uri)) ?? []),
    );
  };
  return () => {
    const capability = server.getClientCapabilities()?.roots;
    if (!capability) return Promise.resolve(new Roots(ownFolder, []));
    if (!capability.listChanged) return ask();
    known ??= ask();
    return known;
  };
}
