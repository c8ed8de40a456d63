import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { cliCommand } from "../support/runtime.ts";
import { answersFor } from "../support/sandbox.ts";
import { assertMatchesSchema } from "../support/schemas.ts";

/** Starts the built server in a folder, under the official client. `roots` is read whenever the server asks. */
export async function connect(
  { dir, env },
  { roots = undefined, flags = [], extraEnv = {}, name = "test", protocol = undefined } = {},
) {
  const [command, ...args] = [...cliCommand(), "mcp", ...flags];
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: dir,
    env: { ...env, ...extraEnv },
    stderr: "ignore",
  });
  const client = new Client(
    { name, version: "1" },
    {
      capabilities: roots ? { roots: { listChanged: true } } : {},
      ...(protocol && { versionNegotiation: { mode: { pin: protocol } } }),
    },
  );
  if (roots) {
    client.setRequestHandler("roots/list", () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  }
  await client.connect(transport);
  onTestFinished(() => client.close());

  /** The reply has `code` and `json` as a run of the CLI does, so that the sandbox's helpers take it. */
  const call = async (tool, given = {}, options = undefined) => {
    const { content, isError, _meta } = await client.callTool({ name: tool, arguments: given }, options);
    const json = _meta["scha/result"];
    if (json.command && json.command !== "brief") await assertMatchesSchema(json);
    const text = content[0].text;
    return { text, stdout: text, stderr: "", isError, json, code: json.status === "needs_host_agent" ? 10 : undefined };
  };
  const answer = (pause, answers = {}, options = undefined) =>
    call("answer", { session: pause.json.sessionPath, answers: JSON.parse(answersFor(pause, answers)) }, options);
  const megabytes = () =>
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, "utf8"))[1]) / 1024;
  return { client, call, answer, megabytes, pid: transport.pid };
}

/** The arguments of the last tool call that a text tells the agent to make. */
export function hintedCall(text) {
  const [, tool, given = "{}"] = [...text.matchAll(/the (\w+) tool(?: with (\{.*\}))?/g)].at(-1);
  return [tool, JSON.parse(given)];
}
