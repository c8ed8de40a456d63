import { existsSync, readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { answerBrief } from "./answers.ts";
import { type Call, checkDone } from "./call.ts";
import type { Job, Place } from "./measure.ts";
import type { Workspace } from "./workspace.ts";

export interface McpServer {
  call(tool: string, args?: Record<string, unknown>): Promise<{ text: string; result: { sessionPath: string } }>;
  /** Resident memory now (`VmRSS`) or at its peak (`VmHWM`). Known only on Linux. */
  megabytes(field: "VmRSS" | "VmHWM"): number | undefined;
  stop(): Promise<void>;
}

const TOOL_COMMANDS =
  /^(?:review|commit|ship|push|rewrite|sync|status|undo|report generate|pull-request (?:review|address|update|merge))$/;

/** Resolves once the server has listed its tools, as it does for an agent that starts. */
export async function startMcp([command = "", ...args]: string[], { cwd, env }: Place): Promise<McpServer> {
  const transport = new StdioClientTransport({ command, args: [...args, "mcp"], cwd, env, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  await client.listTools();
  const status = `/proc/${transport.pid}/status`;
  return {
    async call(name, args = {}) {
      const { content, isError, _meta } = await client.callTool({ name, arguments: args });
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
      if (isError) throw new Error(`The tool ${name} failed: ${text.slice(0, 2000)}`);
      return { text, result: _meta?.["scha/result"] as { sessionPath: string } };
    },
    megabytes(field) {
      const kilobytes = existsSync(status) && new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(status, "utf8"))?.[1];
      return kilobytes ? Math.round(Number(kilobytes) / 1024) : undefined;
    },
    stop: () => client.close(),
  };
}

/** A call to a server that is already running, since the warm-up round starts it. Undefined if there is no such tool. */
export function throughMcp({ atEnd }: Workspace, start: string[], call: Call): Job | undefined {
  // `bridge` is no tool. Without a plan or a push, `ship` does the same job.
  const { command, flags } =
    call.command === "bridge" ? { command: "ship", flags: { ...call.flags, split: "off" } } : call;
  if (!TOOL_COMMANDS.test(command)) return undefined;
  let running: { place: Place; server: McpServer } | undefined;
  atEnd(() => running?.server.stop());
  return async (_, place) => {
    if (running?.place !== place) {
      await running?.server.stop();
      running = { place, server: await startMcp(start, place) };
    }
    const { server } = running;
    const first = await server.call(command.replace(" generate", "").replace(/[ -]/g, "_"), flags);
    checkDone(call, () => first.result);
    if (call.answers) {
      const answers = answerBrief(first.text, call.answers);
      const { text, result } = await server.call("answer", { session: first.result.sessionPath, answers });
      if ((result as { pendingTurns?: unknown[] }).pendingTurns?.length) throw new Error(`Paused again: ${text}`);
    }
    return () => ({ "peak MB": server.megabytes("VmHWM") });
  };
}
