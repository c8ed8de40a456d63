import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { answersFor, BLOCK, briefOf, PASS, repo, requestsOf } from "../support/sandbox.ts";

const CHANGE = { "src/sum.js": "export const sum = (a, b) => a + b;\n" };
const purposes = (pause) => pause.json.pendingTurns.map(({ purpose }) => purpose);

test("two calls take a staged change to a pushed commit, showing the diff once", async () => {
  const r = repo();
  const origin = r.remote();
  r.stage(CHANGE);
  const pause = await r.bridge(["--output", "text"]);
  expect(pause.code).toBe(10);
  expect(pause.stdout.split("a + b")).toHaveLength(2);

  const session = / resume (\S+) --answer - <<'EOF'/.exec(pause.stdout)[1];
  const input = JSON.stringify({ "0001": "feat: add sum", "0002": PASS });
  const done = await r.run(["resume", session, "--answer", "-"], { input });
  expect(done.code).toBe(0);
  expect(done.stdout).toContain("pushed to origin/work");
  expect(origin.git("log", "-1", "--format=%H %s", "work")).toBe(`${r.head()} feat: add sum`);
  expect(r.git("rev-parse", "--abbrev-ref", "@{upstream}")).toBe("origin/work");
  expect(r.status()).toBe("");
});

test("the loop of one response file at a time works, without repeating --config", async () => {
  const r = repo();
  r.stage(CHANGE);
  const config = r.write(
    "../config.json",
    '{"smartCommitHostAgent": {"review": {"threshold": 8}, "git": {"autoPush": false}}}',
  );
  let result = await r.bridge(["--config", config, "--session-base", "../sessions"]);
  const asked = [];
  while (result.code === 10) {
    const { turnId, requestPath, purpose, sessionPath } = result.json;
    const request = JSON.parse(readFileSync(requestPath, "utf8"));
    expect(request.messages.map(({ content }) => content).join()).toContain("a + b");
    expect(typeof request.responseSchema).toBe("string");
    asked.push([purpose, request.kind, request.attempt]);
    const content = purpose === "code-review" ? JSON.stringify(PASS) : "feat: add sum";
    writeFileSync(requestPath.replace(".request.", ".response."), JSON.stringify({ turnId, content }));
    result = await r.bridge(["--session", sessionPath, "--output", "json"]);
  }
  expect(asked).toEqual([
    ["commit-message", "complete", 1],
    ["code-review", "review", 1],
  ]);
  expect(result.json).toMatchObject({
    status: "passed",
    phase: "commit",
    threshold: 8,
    didCommit: true,
    didPush: false,
  });
  const state = JSON.parse(readFileSync(join(result.json.sessionPath, "bridge-state.json"), "utf8"));
  expect(state).toMatchObject({
    reviewCompleted: true,
    reviewScore: 9,
    commitSha: r.head(),
    commitMessageSource: "generated",
  });
});

test("a resume with no answer pauses on the same turns, and a finished one only repeats itself", async () => {
  const r = repo();
  r.stage(CHANGE);
  const pause = await r.bridge();
  expect(statSync(dirname(pause.json.sessionPath)).mode & 0o777).toBe(0o700);
  expect(readdirSync(join(pause.json.sessionPath, "turns"))).toEqual(["0001.request.json", "0002.request.json"]);
  expect((await r.resume(pause)).json).toEqual(pause.json);

  const done = await r.answer(pause);
  expect(done.json.warnings).toEqual([expect.stringContaining("no remote")]);
  r.stage({ "other.txt": "more\n" });
  expect((await r.answer(pause)).json).toEqual(done.json);
  expect(r.subjects()).toHaveLength(2);
});

test("a partial answer pauses for the rest", async () => {
  const r = repo();
  r.stage(CHANGE);
  const rest = await r.answer(await r.bridge(), { "commit-message": null });
  expect(purposes(rest)).toEqual(["commit-message"]);
  expect((await r.answer(rest)).json.didCommit).toBe(true);
});

test("a score equal to the threshold blocks whatever the decision says, and cannot be answered again", async () => {
  const r = repo();
  r.stage(CHANGE);
  const pause = await r.bridge();
  const blocked = await r.answer(pause, { "commit-message": null, "code-review": { ...PASS, score: 6 } });
  expect(blocked.code).toBe(2);
  expect(blocked.json).toMatchObject({ status: "blocked", reviewDecision: "block", error: { code: "REVIEW_BLOCKED" } });
  expect((await r.answer(pause)).json.score).toBe(6);
  expect(r.subjects()).toHaveLength(1);
});

test.each([
  [["--review-only"], ["code-review"], { phase: "review", commitMessageSource: "review-only", didCommit: false }],
  [["--no-commit"], ["commit-message", "code-review"], { commitMessage: "feat: add the thing", didCommit: false }],
  [["--no-push"], ["commit-message", "code-review"], { phase: "commit", didCommit: true, didPush: false }],
  [
    ["--commit-message", "fix: mine"],
    ["code-review"],
    { commitMessage: "fix: mine", commitMessageSource: "provided", didPush: true },
  ],
])("bridge %j", async (flags, asked, expected) => {
  const r = repo();
  r.remote();
  r.stage(CHANGE);
  const pause = await r.bridge(flags);
  expect(purposes(pause)).toEqual(asked);
  expect((await r.answer(pause)).json).toMatchObject({ status: "passed", ...expected });
});

test("a resume may repeat flags or remove effects, and nothing else", async () => {
  const r = repo();
  const origin = r.remote();
  r.stage(CHANGE);
  const pause = await r.bridge(["--set", "review.threshold=5"]);
  for (const flags of [
    ["--push"],
    ["--set", "review.threshold=0"],
    ["--commit-message", "fix: other"],
    ["--repo", ".."],
  ]) {
    expect((await r.resume(pause, flags)).json.error.code).toBe("CONFIG_ERROR");
  }
  expect(
    (await r.resume(pause, ["--repo", ".", "--set", "review.threshold=5", "--session-base", "x", "--no-push"])).code,
  ).toBe(10);
  expect((await r.answer(pause)).json).toMatchObject({ didCommit: true, didPush: false });
  expect(origin.git("branch", "--list", "work")).toBe("");
});

test("wrapped answers are accepted as they are", async () => {
  const r = repo();
  r.stage(CHANGE);
  const done = await r.answer(await r.bridge(), {
    "commit-message": "<think>hm</think>\nHere is the commit message:\n```text\nfeat: add sum\n```",
    "code-review": `Sure, my {honest} review:\n\`\`\`json\n${JSON.stringify({ ...PASS, score: "8" })}\n\`\`\``,
  });
  expect(done.json).toMatchObject({ commitMessage: "feat: add sum", score: 8 });
});

test.each([
  ["commit-message", "added stuff", "must read `type: summary`", 2, "COMMIT_MESSAGE_INVALID"],
  ["code-review", { ...PASS, score: 11 }, "score must be a number from 0 to 10", 4, "RUNTIME_ERROR"],
])("a wrong %s gets two correction turns and then fails", async (purpose, wrong, reason, exitCode, code) => {
  const r = repo();
  r.stage(CHANGE);
  let result = await r.bridge(["--set", "commitMessage.validation.protocol=conventional"]);
  for (const attempt of [2, 3]) {
    result = await r.answer(result, { [purpose]: wrong });
    expect(requestsOf(result)).toMatchObject([{ purpose, attempt }]);
    expect(JSON.stringify(requestsOf(result)[0].messages)).toMatch(/a \+ b.*refused/);
    expect(briefOf(result)).toContain(reason);
    expect(briefOf(result)).not.toContain("a + b");
  }
  result = await r.answer(result, { [purpose]: wrong });
  expect([result.code, result.json.error.code, result.json.didCommit]).toEqual([exitCode, code, false]);
});

test("a broken answer or response file is a config error that leaves the session usable", async () => {
  const r = repo();
  r.stage(CHANGE);
  const pause = await r.bridge();
  for (const input of ["", "{", "[1]", '{"0009": "x"}', `{"0001": ${"[".repeat(99)}${"]".repeat(99)}}`]) {
    expect((await r.resume(pause, ["--answer", "-"], { input })).code).toBe(3);
  }
  const response = pause.json.requestPath.replace(".request.", ".response.");
  for (const content of ["oops", '{"turnId": "0002", "content": "feat: x"}', '{"turnId": "0001"}']) {
    writeFileSync(response, content);
    expect((await r.resume(pause)).json.error).toMatchObject({
      code: "CONFIG_ERROR",
      message: expect.stringContaining(response),
    });
  }
  writeFileSync(response, '\ufeff{\r\n"turnId": "0001", "content": "feat: 加法"}\r\n');
  const file = r.write("../answer.json", `\ufeff${answersFor(pause, { "commit-message": null })}\r\n`);
  expect((await r.bridge(["--session", pause.json.sessionPath, "--answer", file])).json.commitMessage).toBe(
    "feat: 加法",
  );
});

test("after a block, only the fix is reviewed, beside the earlier findings", async () => {
  const r = repo();
  r.write("a.js", "const untouched = 1;\n");
  r.write("b.js", "const broken = 1;\n");
  const blocked = await r.answer(await r.bridge(), { "code-review": BLOCK });
  expect((await r.resume(blocked)).json.error.code).toBe("REVIEW_BLOCKED");

  r.write("b.js", "const mended = 1;\n");
  const again = await r.resume(blocked);
  expect(briefOf(again)).toMatch(/feat: add the thing.*It loses data.*-const broken = 1;\n\+const mended/s);
  expect(briefOf(again)).not.toContain("untouched");
  expect((await r.answer(again)).code).toBe(0);
  expect(r.git("show", "HEAD:b.js")).toBe("const mended = 1;");
});

test("a file whose part was never answered is shown in full after the fix", async () => {
  const r = repo();
  const lines = (word) => `${word} line\n`.repeat(30);
  r.stage({ "a.txt": lines("first"), "b.txt": lines("second") });
  const pause = await r.bridge(["--review-only", "--set", "review.maxDiffChars=500"]);
  const blocked = await r.answer(pause, { "code-review": ({ turnId }) => (turnId === "0001" ? BLOCK : null) });
  expect(blocked.code).toBe(2);
  r.stage({ "a.txt": `${lines("first")}the fix\n` });
  const brief = briefOf(await r.resume(blocked));
  expect(brief).toContain("+the fix");
  expect(brief).not.toContain("+first line");
  expect(brief.split("+second line")).toHaveLength(31);
});

test("a dry run checks the change and asks nothing", async () => {
  const r = repo();
  expect((await r.bridge(["--dry-run"])).json.error.code).toBe("NO_CHANGES");
  r.write("new.txt", "new\n");
  expect((await r.bridge(["--dry-run"])).json.error.code).toBe("WOULD_AUTO_STAGE");
  expect((await r.bridge(["--set", "git.autoStageWhenNothingStaged=false"])).json.error.code).toBe("NO_STAGED_DIFF");
  expect(r.status()).toBe("?? new.txt");
  r.git("add", ".");
  expect((await r.bridge(["--dry-run"])).json).toMatchObject({ status: "ready", sessionPath: null });
});

test("the probe pauses once and repeats the answer", async () => {
  const r = repo();
  const done = await r.answer(await r.run(["host-agent", "probe"]), { probe: "pong" });
  expect(done.json).toMatchObject({ status: "ok", command: "host-agent probe", content: "pong" });
});
