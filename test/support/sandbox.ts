import { execFileSync, spawn } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { cliCommand, withFixedClock } from "./runtime.ts";
import { assertMatchesSchema } from "./schemas.ts";

/** A scratch folder with its own home, temp folder and git identity. It is removed when the test ends. */
export function sandbox(extraEnv = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "scha-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  for (const name of ["home", "tmp"]) mkdirSync(join(dir, name));
  const env = {
    PATH: process.env.PATH,
    HOME: join(dir, "home"),
    TMPDIR: join(dir, "tmp"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
    DENO_NO_UPDATE_CHECK: "1",
    ...extraEnv,
  };
  return { ...folder(dir, env), repo: (name = "repo", options = {}) => createRepo(join(dir, name), env, options) };
}

/** A repository on the branch `work`, one commit after `main`'s start, in a sandbox of its own. */
export function repo(options = {}) {
  return sandbox().repo("repo", options);
}

/** Files, git and the built CLI, all in one folder. */
export function folder(dir, env) {
  const write = (path, content) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
    return join(dir, path);
  };
  const git = (...args) =>
    execFileSync("git", args, { cwd: dir, env, stdio: "pipe", maxBuffer: 2 ** 28 })
      .toString()
      .trimEnd();
  const start = (args, options = {}) => startCli(args, { cwd: dir, ...options, env: { ...env, ...options.env } });
  const run = (args, options) => start(args, options).done;
  return {
    dir,
    env,
    git,
    write,
    start,
    run,
    /** Runs a command that prints text by default, asking for JSON. */
    json: (command, ...args) => run([...command.split(" "), "--output", "json", ...args]),
    read: (path) => readFileSync(join(dir, path), "utf8"),
    stage(files) {
      for (const [path, content] of Object.entries(files)) write(path, content);
      git("--literal-pathspecs", "add", "--", ...Object.keys(files));
    },
    hook: (name, script, hooks = ".git/hooks") => chmodSync(write(`${hooks}/${name}`, `#!/bin/sh\n${script}\n`), 0o755),
    /** Resumes a pause. `answers` is keyed by purpose; a function gets the request, and null leaves a turn open. */
    answer: (pause, answers = {}, args = [], options = {}) =>
      run(["resume", pause.json.sessionPath, "--answer", "-", ...args], {
        ...options,
        input: answersFor(pause, answers),
      }),
    resume: (earlier, args = [], options = {}) => run(["resume", earlier.json.sessionPath, ...args], options),
  };
}

function createRepo(dir, env, { files = { "README.md": "# Demo\n" }, branch = "work" }) {
  mkdirSync(dir, { recursive: true });
  const here = folder(dir, env);
  here.git("init", "-q", "-b", "main");
  const commit = (content, message = "chore: add the first files") => {
    here.stage(content);
    here.git("commit", "-q", "-m", message);
  };
  if (files) commit(files);
  if (branch !== "main") here.git("checkout", "-q", "-b", branch);
  return {
    ...here,
    commit,
    head: () => here.git("rev-parse", "HEAD"),
    subjects: () => here.git("log", "--format=%s").split("\n"),
    status: () => here.git("--no-optional-locks", "status", "--porcelain"),
    bridge: (args = [], options) => here.run(["bridge", "--repo", ".", ...args], options),
    /** Adds a bare remote that has `main`. */
    remote(name = "origin") {
      const bare = `${dir}-${name}.git`;
      here.git("init", "-q", "--bare", "-b", "main", bare);
      here.git("remote", "add", name, bare);
      here.git("push", "-q", name, "main");
      return folder(bare, env);
    },
  };
}

export const PASS = { score: 9, decision: "pass", summary: "No defects.", details: [] };
export const BLOCK = {
  score: 3,
  decision: "block",
  summary: "One defect.",
  details: [{ severity: "P0", message: "It loses data." }],
};
const USUAL_ANSWERS = {
  "commit-message": "feat: add the thing",
  "code-review": PASS,
  "branch-name": "feat/the-thing",
  "pr-content": { title: "Add the thing", description: "Adds the thing." },
};

export function requestsOf(pause) {
  return pause.json.pendingTurns.map(({ requestPath }) => JSON.parse(readFileSync(requestPath, "utf8")));
}

export const purposesOf = (pause) => pause.json.pendingTurns.map(({ purpose }) => purpose);

/** The added and removed lines that a pause shows for review. */
export function linesToReview(pause) {
  const reviews = requestsOf(pause).filter(({ purpose }) => purpose === "code-review");
  return reviews.flatMap(({ messages }) => messages[1].content.match(/^[-+].*/gm) ?? []);
}

export function briefOf(pause) {
  return pause.json.briefPaths.map((path) => readFileSync(path, "utf8")).join("");
}

export function answersFor(pause, answers = {}) {
  if (pause.code !== 10) throw new Error(`Expected a pause, got exit ${pause.code}: ${pause.stdout}${pause.stderr}`);
  const entries = requestsOf(pause).map((request) => {
    const answer = { ...USUAL_ANSWERS, ...answers }[request.purpose.split(":")[0]];
    return [request.turnId, typeof answer === "function" ? answer(request) : answer];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

/** Starts the CLI. Every JSON result is checked against its published schema. */
function startCli(args, { input = "", wrapper = [], ...options }) {
  const [program, ...words] = [...wrapper, ...cliCommand(), ...args];
  const child = spawn(program, words, { ...options, env: withFixedClock(options.env) });
  child.stdin.on("error", () => {}).end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const done = new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (code, signal) => resolve({ code, signal })),
  ).then(async (ending) => {
    const json = output.stdout.startsWith("{") ? JSON.parse(output.stdout) : undefined;
    if (json?.schemaVersion) await assertMatchesSchema(json);
    return { ...ending, ...output, json };
  });
  return { child, done };
}
