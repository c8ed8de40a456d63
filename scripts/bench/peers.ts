import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { MESSAGE } from "./answers.ts";
import { eachInterface } from "./interfaces.ts";
import { inspect, interleave, RUNS, ratio, withWorkspace } from "./measure.ts";
import { editedFiles, SIZES } from "./repositories.ts";

const PEERS = ["czg@1.14", "aicommits@3.4", "opencommit@3.3"];
const PEER_FOLDER = join(homedir(), ".cache", "scha-bench-peers");
const peer = (name) => [process.execPath, join(PEER_FOLDER, "node_modules/.bin", name)];

/** Staged change to finished commit, beside the tools that only write a message. */
export async function benchPeers() {
  if (!existsSync(peer("oco")[1])) {
    mkdirSync(PEER_FOLDER, { recursive: true });
    execFileSync("npm", ["install", "--prefix", PEER_FOLDER, "--ignore-scripts", ...PEERS], {
      stdio: ["ignore", 2, 2],
    });
  }
  const model = await startModelStub();
  const rows = [];
  await withWorkspace(async (workspace) => {
    const jobs = { ...eachInterface(["bridge", "--repo", ".", "--no-push"]), ...peerJobs(workspace, model) };
    for (const [input, size] of Object.entries(SIZES)) {
      const { place, git, reset } = editedFiles(workspace, input, size);
      const times = await interleave(jobs, place, { reset, runs: size.files > 1000 ? Math.min(RUNS, 5) : RUNS });
      for (const [tool, job] of Object.entries(jobs)) {
        const facts = await inspect(job, place, reset);
        if (git("log", "-1", "--format=%s").trim() !== MESSAGE) throw new Error(`${tool} did not make the commit.`);
        rows.push({
          input,
          tool,
          ms: Math.round(times[tool]),
          "speed ÷ czg's": ratio(times.czg, times[tool]),
          "HTTP requests": 0,
          ...facts,
        });
      }
    }
  }).finally(model.stop);
  return rows;
}

function peerJobs({ env }, model) {
  const czgConfig = join(env.HOME, "czg.json");
  writeFileSync(
    czgConfig,
    JSON.stringify({ openAIToken: "stub", apiEndpoint: model.url, skipQuestions: ["confirmCommit"] }),
  );
  writeFileSync(
    join(env.HOME, ".aicommits"),
    `OPENAI_API_KEY=sk-stub\nOPENAI_BASE_URL=${model.url}\nOPENAI_MODEL=gpt-4o-mini\n`,
  );
  const oco = {
    TEST_SKIP_VERSION_CHECK: "true",
    GITPUSH: "false",
    AI_PROVIDER: "openai",
    API_KEY: "sk-stub",
    API_URL: model.url,
    MODEL: "gpt-4o-mini",
  };
  const ocoEnv = Object.fromEntries(Object.entries(oco).map(([name, value]) => [`OCO_${name}`, value]));
  const counted = (job) => async (run) => {
    Object.assign(model.seen, { "bytes shown": 0, "HTTP requests": 0 });
    await job(run);
    return { ...model.seen };
  };
  return {
    czg: counted((run) => run([...peer("czg"), "ai", `--config=${czgConfig}`], { input: "\n" })),
    aicommits: counted(async (run) =>
      run(["git", "commit", "-q", "-m", await run([...peer("aicommits"), "--yes", "--type", "conventional"])]),
    ),
    opencommit: counted((run) => run([...peer("oco"), "--yes"], { env: ocoEnv })),
  };
}

/** A chat completion endpoint on loopback that answers at once and counts what it is shown. */
async function startModelStub() {
  const seen = {};
  const server = createServer(async (request, response) => {
    const { messages, stream } = JSON.parse(Buffer.concat(await request.toArray()));
    seen["HTTP requests"]++;
    seen["bytes shown"] += Buffer.byteLength(messages.map(({ content }) => content).join(""));
    // czg asks for the summary alone and puts the type before it.
    const message = {
      role: "assistant",
      content: request.headers.authorization === "Bearer stub" ? MESSAGE.slice(6) : MESSAGE,
    };
    const reply = {
      id: "stub",
      created: 0,
      model: "stub",
      choices: [{ index: 0, message, delta: message, finish_reason: "stop" }],
    };
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    response.end(stream ? `data: ${JSON.stringify(reply)}\n\ndata: [DONE]\n\n` : JSON.stringify(reply));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}/v1`, seen, stop: () => server.close() };
}
