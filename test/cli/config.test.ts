import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { repo, sandbox } from "../support/sandbox.ts";

const SAMPLE = new URL("../../examples/config.host-agent.json", import.meta.url).pathname;
const rooted = (settings) => JSON.stringify({ smartCommitHostAgent: settings });

test("a flag beats --set, the environment, an overlay and the file, in that order", async () => {
  const r = repo();
  const keys = ["targetBranch", "titlePrompt", "descriptionPrompt", "milestone", "labels"];
  const block = (value, count) => Object.fromEntries(keys.slice(0, count).map((key) => [key, value]));
  r.write("overlay.json", JSON.stringify({ pullRequestCreation: block("overlay", 4) }));
  r.write(
    "sub/config.json",
    rooted({ pullRequestCreation: { ...block("file", 5), configFilePath: "missing.json, overlay.json" } }),
  );
  const env = Object.fromEntries(
    ["TARGET_BRANCH", "TITLE_PROMPT", "DESCRIPTION_PROMPT"].map((name) => [
      `SMART_COMMIT_PULL_REQUEST_CREATION_${name}`,
      "env",
    ]),
  );
  const sets = keys.slice(0, 2).flatMap((key) => ["--set", `pullRequestCreation.${key}=set`]);
  const { json } = await r.run(["config", "resolve", "--config", "config.json", ...sets, "--target-branch", "flag"], {
    env,
    cwd: `${r.dir}/sub`,
  });
  expect(keys.map((key) => json.config.pullRequestCreation[key])).toEqual(["flag", "set", "env", "overlay", ["file"]]);
  expect(keys.map((key) => json.sources[`pullRequestCreation.${key}`].split(" ")[0])).toEqual([
    "flag",
    "--set",
    "env",
    "overlay",
    "file",
  ]);
  expect(json.runtime.gitVersion).toMatch(/^\d+\.\d+/);
});

test("a file as people save it resolves like a clean one, and the token is never shown", async () => {
  const box = sandbox();
  box.write(
    "package.json",
    `\ufeff{\r\n"$schema": "x", "name": "app", // a comment\r\n"smartCommitHostAgent": {"connection": {"apiKey": "k"},\r\n"review": {"threshold": "env:BAR", "skill": {"id": "RUST-code-review", "promptTuning": "看 // 这里"},},\r\n"pullRequest": {"authToken": "env:MY_TOKEN"}}}`,
  );
  const resolve = (env, ...flags) => box.run(["config", "resolve", "--config", "package.json", ...flags], { env });
  const { json } = await resolve({ BAR: "7.5", MY_TOKEN: "hunter2hunter2" });
  expect(json.config).toMatchObject({
    review: { threshold: 7.5, skill: { id: "rust-code-review", promptTuning: "看 // 这里" } },
    pullRequest: { authToken: "[REDACTED]" },
  });
  expect(json.config).not.toHaveProperty("connection");
  expect((await resolve({ BAR: "7" }, "--output", "text")).stdout).toContain('pullRequest.authToken = ""');
  expect((await resolve({})).json.error.message).toContain("missing or empty environment variable BAR");
});

test.each([
  ["a,b", ["a", "b"]],
  ['["a,b"]', ["a,b"]],
  ["[Bb]uild/", ["[Bb]uild/"]],
  ["", []],
])("--set reads the list %j", async (text, list) => {
  const { json } = await sandbox().run(["config", "resolve", "--set", `pullRequestCreation.skipBranches=${text}`]);
  expect(json.config.pullRequestCreation.skipBranches).toEqual(list);
});

test("an empty protocol is none, and env: is resolved inside lists", async () => {
  const box = sandbox();
  const settings = {
    commitMessage: { validation: { protocol: "" } },
    pullRequestCreation: { assignees: ["env:ME", "bo"], reviewers: "al, env:ME", labels: ["env:prod"] },
    pullRequestReview: { commentSeverities: ["env:WORST"] },
  };
  const resolve = (env) => box.run(["config", "resolve", "--config", box.write("c.json", rooted(settings))], { env });
  expect((await resolve({ ME: "cy", WORST: "p0" })).json.config).toMatchObject({
    commitMessage: { validation: { protocol: "none" } },
    pullRequestCreation: { assignees: ["cy", "bo"], reviewers: ["al", "cy"], labels: ["env:prod"] },
    pullRequestReview: { commentSeverities: ["P0"] },
  });
  expect((await resolve({})).json.error.message).toContain(
    "assignees references missing or empty environment variable ME",
  );
});

test.each([
  [rooted({ review: { model: "x" } }), "Remove it"],
  [rooted({ telemetry: {} }), "Remove it"],
  [rooted({ reveiw: {} }), "Did you mean review?"],
  [rooted({ review: { treshold: 5 } }), "Did you mean review.threshold?"],
  [rooted({ autoPush: false }), "Did you mean git.autoPush?"],
  [rooted({ review: { threshold: 11 } }), "a number from 0 to 10"],
  [rooted({ git: { autoPush: "maybe" } }), "true or false"],
  [rooted({ git: { autoPush: null } }), "true or false"],
  [rooted({ git: false }), "must be an object"],
  [rooted({ commitMessage: { validation: { pattern: "(" } } }), "regular expression"],
  [rooted({ pullRequestReview: { configFilePath: "none.json" } }), "none.json"],
  [rooted({ pullRequestReview: { configFilePath: "c.json" } }), "may not set pullRequestReview.configFilePath"],
  ['{"smartCommitCli": {}}', "Rename it to smartCommitHostAgent"],
  ['{"review": {}}', "no smartCommitHostAgent object"],
  ['{\n"a": 1\n"b": 2}', "line 3"],
  [Buffer.from(`\ufeff${rooted({})}`, "utf16le"), "UTF-8"],
  ["[".repeat(100_000), "nested over the limit"],
  [" ".repeat(2 ** 21), "over the limit of 1 MB"],
])("bad config %# names its cause", async (content, cause) => {
  const box = sandbox();
  const { code, json } = await box.run(["config", "resolve", "--config", box.write("c.json", content)]);
  expect([code, json.error.code]).toEqual([3, "CONFIG_ERROR"]);
  expect(`${json.error.message} ${json.error.hint}`).toContain(cause);
});

test("the sample config resolves and fits the published schema, which refuses a misspelt key", async () => {
  const box = sandbox();
  expect((await box.run(["config", "resolve", "--config", SAMPLE])).json.status).toBe("resolved");
  const validate = new Ajv().compile((await box.run(["schema", "print", "--target", "config-file"])).json);
  expect(validate(JSON.parse(readFileSync(SAMPLE, "utf8")))).toBe(true);
  expect(validate({ smartCommitHostAgent: { git: { autopush: false } } })).toBe(false);
});

test.each([
  ["amend", "Did you mean commit --amend?"],
  ["commit -m words", "Did you mean --commit-message?"],
  ["commit --no-verify", undefined],
  ["deploy", undefined],
  ["commit --set review.model=x", undefined],
])("%s suggests: %s", async (line, suggestion) => {
  const { hint } = (await sandbox().run(line.split(" "))).json.error;
  expect(/Did you mean .*\?/.exec(hint)?.[0]).toBe(suggestion);
});
