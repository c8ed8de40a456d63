import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { folder, repo } from "../sandbox.ts";
import { findPi } from "./install.ts";
import { startModelStub } from "./model-stub.ts";

export const PI = findPi();

const PACKAGE_ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const GOALS = fileURLToPath(new URL("./goal-extension.mjs", import.meta.url));
const OFFLINE = { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };

/** A repository whose `[committer]` table holds these lines. */
export function project(...lines) {
  return repo({ files: { ".pi-committer.toml": ["[committer]", ...lines, ""].join("\n") } });
}

export const write = (path, content = `${path}\n`) => ["write", { path, content }];
export const eventually = (find) => vi.waitUntil(find, { timeout: 60_000, interval: 20 });

/** Starts pi with a stub model. It finds our extension as it would once installed: through package.json. */
export async function spawnPi(r, args, { hasGoals = true } = {}) {
  const model = await startModelStub();
  const models = [{ id: "main" }, { id: "small", reasoning: true }];
  const stub = { baseUrl: model.url, api: "openai-completions", apiKey: "stub", models };
  folder(r.env.HOME, r.env).write(".pi/agent/models.json", JSON.stringify({ providers: { stub } }));
  const goals = hasGoals ? ["-e", GOALS] : [];
  const [node, ...words] = [...PI, "--no-session", "--model", "stub/main", "-e", PACKAGE_ROOT, ...goals, ...args];
  const child = spawn(node, words, { cwd: r.dir, env: { ...r.env, ...OFFLINE }, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
    model.close();
  });
  return { child, exited, model };
}

/** Drives pi over its RPC mode. */
export async function startPi(r, options) {
  const { child, exited, model } = await spawnPi(r, ["--mode", "rpc"], options);
  const events = [];
  createInterface({ input: child.stdout }).on("line", (line) => events.push(JSON.parse(line)));
  const send = (record) => child.stdin.write(`${JSON.stringify(record)}\n`);
  const shown = (method) => events.filter((event) => event.method === method);
  const notices = () => shown("notify").map(({ message }) => message);
  return {
    model,
    send,
    shown,
    notices,
    notice: (pattern) => eventually(() => notices().find((text) => pattern.test(text))),
    toolResults: () =>
      events
        .filter(({ type, toolName }) => type === "tool_execution_end" && toolName === "commit_changes")
        .map(({ result, isError }) => ({ text: result.content[0].text, isError })),
    /** Types a line and waits for its end. `replies` are the agent's tool calls, one list for each reply. */
    async say(message, ...replies) {
      const from = events.length;
      const ending = message.startsWith("/") ? "response" : "agent_settled";
      model.replies.push(...replies);
      send({ type: "prompt", message });
      await eventually(() => events.slice(from).some(({ type }) => type === ending));
      const failure = events.find(({ type, success }) => type === "extension_error" || success === false);
      if (failure) throw new Error(JSON.stringify(failure));
    },
    settled: (count) => eventually(() => events.filter(({ type }) => type === "agent_settled").length >= count),
    quit() {
      child.stdin.end();
      return exited;
    },
  };
}
