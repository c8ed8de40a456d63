import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { eachStart } from "./interfaces.ts";
import { inMilliseconds, interleave, RUNS, ratio, withWorkspace } from "./measure.ts";

const LATENCY_MS = 50;
const [HEADS, BASES] = [20, 10];

/** The test forges are TypeScript, so they are bundled first. */
async function loadSupport(dir) {
  const outfile = join(dir, "forges.mjs");
  const contents = 'export * from "./index.ts"; export * from "./clone.ts";';
  await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL("../../test/support/forge", import.meta.url)) },
    banner: { js: 'import { createRequire as req } from "node:module"; const require = req(import.meta.url);' },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
  });
  return import(pathToFileURL(outfile));
}

/** 200 pull requests. The lister has each in one of three roles, and ten await the reviewer. */
async function populate(forge, { cloneOf, clientOf, newPull, numberedLines, NO_ATTRIBUTES }, dir) {
  const users = {};
  for (const name of ["author", "lister", "reviewer"]) users[name] = await forge.addUser(name);
  const { author, lister, reviewer } = users;
  const project = await forge.addRepository({ owner: author, collaborators: [lister, reviewer] });
  const clone = await cloneOf(forge, project, author, dir);
  await clone.commit("Start", { "README.md": "# Demo\n" });
  for (let base = 0; base < BASES; base++) await clone.git("branch", `base-${base}`);
  for (let head = 0; head < HEADS; head++) {
    await clone.git("switch", "--create", `head-${head}`, "main");
    await clone.commit(
      "Change",
      Object.fromEntries([1, 2, 3].map((file) => [`${head}-${file}.txt`, numberedLines(40)])),
    );
  }
  await clone.git("push", "--all", "origin");

  let pull: { url: string };
  for (let index = 0; index < HEADS * BASES; index++) {
    const role = ["created", "assigned", "reviewer"][index % 3];
    const reviewers = [role === "reviewer" && lister.login, index < 10 && reviewer.login].filter(Boolean);
    const attributes = { ...NO_ATTRIBUTES, assignees: role === "assigned" ? [lister.login] : [], reviewers };
    const client = clientOf(forge, role === "created" ? lister : author);
    const fields = { targetBranch: `base-${Math.floor(index / HEADS)}`, attributes };
    pull = await client.create(newPull(project, `head-${index % HEADS}`, fields));
    await client.applyAttributes(pull, attributes);
  }
  await clone.git("switch", "--create", "new-work", "main");
  await clone.commit("Change", { "new.txt": numberedLines(40) });
  return { ...users, url: pull.url, cwd: clone.directory };
}

const hasTurns = (count) => (result) => result.pendingTurns.length === count;
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]);

/** Runs the command by turns against a forge that serves requests side by side, and one that serves them one by one. */
async function measure({ gateway }, starts, place, check) {
  const samples = [];
  const job = (start, oneByOne, isSampled) => async (run) => {
    gateway.reset();
    Object.assign(gateway, { latencyMs: LATENCY_MS, oneByOne });
    check(JSON.parse(await run(start)));
    const span = Math.max(...gateway.requests.map(({ endedAt }) => endedAt)) - gateway.requests[0].startedAt;
    if (isSampled) samples.push({ oneByOne, span, count: gateway.requests.length });
  };
  const jobs = Object.entries(starts).map(([name, start]) => [name, job(start, false, name === "npm CLI")]);
  const times = await interleave(
    { ...Object.fromEntries(jobs), "npm CLI, one by one": job(starts["npm CLI"], true, true) },
    place,
    { runs: Math.min(RUNS, 5) },
  );
  const [together, apart] = [false, true].map((wanted) =>
    median(samples.filter(({ oneByOne }) => oneByOne === wanted).map(({ span }) => span)),
  );
  return {
    requests: samples.at(-1).count,
    "requests ms": together,
    "one by one ms": apart,
    "÷ one by one": ratio(together, apart),
    ...inMilliseconds(times),
  };
}

export function benchForge() {
  return withWorkspace(async ({ dir, env }) => {
    const support = await loadSupport(dir);
    const rows = [];
    const starters = [() => support.startGitHub({ validate: false }), support.startGitLab];
    // Filling a real Gitea takes minutes, and its own work then outweighs the added latency.
    if (process.env.BENCH_GITEA) starters.push(() => support.startGitea(support.findGitea()));
    for (const start of starters) {
      const forge = await start();
      const { provider } = forge;
      try {
        const { author, lister, reviewer, url, cwd } = await populate(forge, support, dir);
        const create = ["pull-request", "create", "--dry-run", "--title", "Change", "--description", "More."];
        const jobs = [
          ["list 200", lister, ["my-pull-request", "list"], ({ items }) => items.length === 200],
          ["fetch a batch of 10", reviewer, ["my-pull-request", "batch-review"], hasTurns(10)],
          ["fetch one to review", reviewer, ["pull-request", "review", url], hasTurns(1)],
          ["create, dry run", author, create, ({ status }) => status === "ready"],
          [
            "my-commit list, concurrency 10",
            author,
            ["my-commit", "list", "--my-commit-concurrency", "10"],
            ({ records }) => records.length > 0,
          ],
        ];
        for (const [job, { token }, words, isComplete] of jobs) {
          const starts = eachStart([...words, "--pull-request-api-base-url", forge.apiUrl]);
          const place = { cwd, env: { ...env, SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: token }, codes: [0, 10] };
          const check = (result) => {
            if (!isComplete(result)) throw new Error(`"${job}" fell short on ${provider}.`);
          };
          rows.push({
            forge: provider === "gitea" ? "gitea (real)" : `${provider} (double)`,
            job,
            ...(await measure(forge, starts, place, check)),
          });
        }
      } finally {
        await forge.stop();
      }
    }
    return rows;
  });
}
