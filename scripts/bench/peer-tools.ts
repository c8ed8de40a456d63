// The tools that only write a commit message, and the model that they ask.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { toolCache } from "../conda.ts";
import { MESSAGE } from "./answers.ts";
import type { Job } from "./measure.ts";
import type { Workspace } from "./workspace.ts";

const PEERS = ["czg@1.14", "aicommits@3.4", "opencommit@3.3"];
const PEER_FOLDER = toolCache("bench-peers");
const scriptOf = (name: string): string => join(PEER_FOLDER, "node_modules/.bin", name);

/** Each peer's way from a staged change to a commit. */
export type Peers = Record<"czg" | "aicommits" | "opencommit", Job>;

export async function startPeers(workspace: Workspace): Promise<Peers> {
  if (!existsSync(scriptOf("oco"))) {
    mkdirSync(PEER_FOLDER, { recursive: true });
    execFileSync("npm", ["install", "--prefix", PEER_FOLDER, "--ignore-scripts", ...PEERS], {
      stdio: ["ignore", 2, 2],
    });
  }
  const { url, counted } = await startModelStub(workspace);
  const czgConfig = join(workspace.env.HOME, "czg.json");
  writeFileSync(czgConfig, JSON.stringify({ openAIToken: "stub", apiEndpoint: url, skipQuestions: ["confirmCommit"] }));
  writeFileSync(
    join(workspace.env.HOME, ".aicommits"),
    `OPENAI_API_KEY=sk-stub\nOPENAI_BASE_URL=${url}\nOPENAI_MODEL=gpt-4o-mini\n`,
  );
  const ocoEnv = {
    OCO_TEST_SKIP_VERSION_CHECK: "true",
    OCO_GITPUSH: "false",
    OCO_AI_PROVIDER: "openai",
    OCO_API_KEY: "sk-stub",
    OCO_API_URL: url,
    OCO_MODEL: "gpt-4o-mini",
  };
  const node = process.execPath;
  return {
    czg: counted((run) => run([node, scriptOf("czg"), "ai", `--config=${czgConfig}`], { input: "\n" })),
    aicommits: counted(async (run) => {
      const message = await run([node, scriptOf("aicommits"), "--yes", "--type", "conventional"]);
      await run(["git", "commit", "-q", "-m", message]);
    }),
    opencommit: counted((run) => run([node, scriptOf("oco"), "--yes"], { env: ocoEnv })),
  };
}

/** A chat completion endpoint on loopback that answers at once. `counted` adds what it was shown to a job's row. */
async function startModelStub({ atEnd }: Workspace): Promise<{ url: string; counted(job: Job): Job }> {
  const seen = { requests: 0, bytes: 0 };
  const server = createServer(async (request, response) => {
    const { messages, stream }: { messages: { content: string }[]; stream?: boolean } = JSON.parse(await text(request));
    seen.requests++;
    seen.bytes += Buffer.byteLength(messages.map(({ content }) => content).join(""));
    // czg asks for the summary alone and puts the type before it.
    const isCzg = request.headers.authorization === "Bearer stub";
    const message = { role: "assistant", content: isCzg ? MESSAGE.replace("feat: ", "") : MESSAGE };
    const choices = [{ index: 0, message, delta: message, finish_reason: "stop" }];
    const reply = JSON.stringify({ id: "stub", created: 0, model: "stub", choices });
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    response.end(stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  atEnd(() => server.close());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    counted: (job) => async (run, place) => {
      Object.assign(seen, { requests: 0, bytes: 0 });
      await job(run, place);
      return () => ({ "bytes shown": seen.bytes, "HTTP requests": seen.requests });
    },
  };
}
