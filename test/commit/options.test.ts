import { expect, test } from "vitest";
import { plan } from "../support/plans.ts";
import { briefOf, repo } from "../support/sandbox.ts";

function twoFiles(committer = "") {
  const r = repo();
  if (committer) r.write("../.pi-committer.toml", `[committer]\n${committer}\n`);
  r.write("src/api/a.js", "const retryCount = 3;\nconst more = 1;\n");
  r.write("src/api/b.js", "b\n");
  return r;
}

test("it takes what is staged, everything with --all, and never what is excluded", async () => {
  const r = twoFiles('exclude_patterns = ["*.log"]');
  r.stage({ "staged.txt": "s\n", "build/kept-staged.txt": "x\n" });
  r.write("deep/debug.log", "x\n");
  const first = await r.run(["commit", "--exclude", "build/"]);
  expect(briefOf(first)).not.toContain("kept-staged");
  expect((await r.answer(first)).json.commits[0].files).toEqual(["staged.txt"]);
  const second = await r.answer(await r.run(["commit", "--all", "--split", "off", "--exclude", "build/"]));
  expect(second.json.commits[0].files).toEqual(["src/api/a.js", "src/api/b.js"]);
  expect(r.status()).toBe("A  build/kept-staged.txt\n?? deep/");
});

test("--verbatim commits exactly that message in one call; an invalid one leaves the index as it was", async () => {
  const r = twoFiles();
  r.git("checkout", "-q", "-b", "PROJ-1-x");
  expect((await r.run(["commit", "--verbatim", "did things"])).json.error.code).toBe("COMMIT_MESSAGE_INVALID");
  expect(r.status()).toBe("?? src/");
  const message = "fix(api): keep  this\n\n\n# and this";
  expect((await r.run(["commit", "--verbatim", message])).json.commits).toMatchObject([{ message }]);
});

test("--dry-run prints the plan and stages nothing", async () => {
  const r = twoFiles();
  const { stdout } = await r.answer(await r.run(["commit", "--dry-run"]), plan(["c2"], ["c1"]), ["--output", "text"]);
  expect(stdout).toMatch(/1\. feat: add step 1\n +Files: src\/api\/b\.js\n\n2\./);
  expect(r.status()).toBe("?? src/");
});

test.each([
  ["", "commit-plan", /short body/],
  ["detailed_body = false", "commit-plan", /no body/],
  ["staged_commits = false", "commit-message", /short body/],
  ["subagent_grouping_min_files = 3", "commit-message", /short body/],
  ["subagent_message_min_files = 3", "commit-plan", /short body/],
  ['custom_types = ["wip"]\nallowed_scopes = ["api"]', "commit-plan", /revert wip.*allowed: api/s],
  ["match_repo_style = true", "commit-plan", /chore: add the first files/],
])("the committer file %j asks for a %s", async (setting, purpose, wording) => {
  const pause = await twoFiles(setting).run(["commit"]);
  expect(pause.json.purpose).toBe(purpose);
  expect(briefOf(pause)).toMatch(wording);
});

test.each([
  ['agent_command = "evil"', "CONFIG_ERROR", "Unknown key agent_command"],
  ['trigger_mode = "sometimes"', "CONFIG_ERROR", "on_goal"],
  ["enabled = ", "CONFIG_ERROR", "line 2"],
])("the committer file %j stops the run", async (setting, code, cause) => {
  const r = twoFiles(setting);
  expect((await r.run(["commit"])).json.error).toMatchObject({ code, message: expect.stringContaining(cause) });
  expect(r.status()).toBe("?? src/");
});

test.each([
  [".pi-committer.json", '\ufeff{"committer": {"custom_types": ["nine"], /* many */ "trigger_mode": "MANUAL",}}\r\n'],
  [".pi-committer.toml", '\ufeff# 说明\r\n[committer]\r\ncustom_types = ["nine"]\r\n'],
])("%s is read as people save it", async (name, content) => {
  const r = twoFiles();
  r.write(`../${name}`, content);
  expect(briefOf(await r.run(["commit"]))).toContain("revert nine");
});

test.each([
  ["", "blocked", "?? src/"],
  ["deterministic_fallback = true", "committed", ""],
])("three invalid messages with %j end %s", async (setting, status, staged) => {
  const r = twoFiles(setting);
  let result = await r.run(["commit"]);
  while (result.code === 10)
    result = await r.answer(result, { "commit-plan": { commits: [{ message: "junk", changes: ["src/"] }] } });
  expect([result.json.status, r.status()]).toEqual([status, staged]);
});

test("the fallback describes the content under its common folder, and declines when there is none", async () => {
  const r = twoFiles("deterministic_fallback = true\nsubagent_message_min_files = 3");
  const { message } = (await r.run(["commit"])).json.commits[0];
  expect(message).toBe(
    "feat(api): add const retryCount = 3\n\n2 files changed, +3/-0.\n- src/api/a.js (+2/-0): add const retryCount = 3\n- src/api/b.js (+1/-0)",
  );
  r.write("logo.png", Buffer.from([0, 1]));
  expect((await r.run(["commit"])).code).toBe(10);
});

test("min_changes holds back no commit that was asked for", async () => {
  const r = twoFiles("min_changes = 3");
  expect((await r.run(["commit", "--verbatim", "feat: add two"])).json.status).toBe("committed");
});
