import { expect, test } from "vitest";
import { toNativePath } from "../../src/hosts/hooks/event.ts";
import { repo } from "../support/sandbox.ts";

const settings = (mode, more = "") => `[committer]\nenabled = true\ntrigger_mode = "${mode}"\n${more}`;

function edited(committer) {
  const r = repo({ files: { "README.md": "# Demo\n", ...(committer && { ".pi-committer.toml": committer }) } });
  r.write("a.txt", "a\n");
  return r;
}

function fire(r, words, event = {}, env = {}) {
  return r.run(["hook", "run", ...words.split(" ")], { input: JSON.stringify({ cwd: r.dir, ...event }), env });
}

const sessionIn = (text) => / resume (\S+) --answer -/.exec(text)[1];
const answer = (r, text) => r.run(["resume", sessionIn(text), "--answer", "-"], { input: '{"0001": "feat: add a"}' });
const IDLE = { code: 0, stdout: "", stderr: "" };

test.each([
  ["claude turn", "agent_sensible", ["decision", "reason"], (json) => json.reason],
  ["claude tool", "after_tool", ["decision", "reason"], (json) => json.reason],
  ["codex tool", "after_tool", ["hookSpecificOutput"], (json) => json.hookSpecificOutput.additionalContext],
  ["cursor turn", "agent_sensible", ["followup_message"], (json) => json.followup_message],
  ["cursor tool", "after_tool", ["additional_context"], (json) => json.additional_context],
])("%s hands over a brief that one call completes", async (words, mode, keys, textOf) => {
  const r = edited(settings(mode));
  const { json } = await fire(r, words);
  expect(Object.keys(json)).toEqual(keys);
  await answer(r, textOf(json));
  expect([r.subjects()[0], r.status()]).toEqual(["feat: add a", ""]);
  expect(await fire(r, words)).toMatchObject(IDLE);
});

test("codex turn names a command that prints the brief, since Codex would escape it", async () => {
  const r = edited(settings("agent_sensible"));
  const { json } = await fire(r, "codex turn");
  expect(json).toEqual({ decision: "block", reason: expect.not.stringMatching(/[<>&]/) });
  const brief = await r.run(/ (resume .*)$/.exec(json.reason)[1].split(" "));
  await answer(r, brief.stdout);
  expect(r.subjects()[0]).toBe("feat: add a");
});

test.each([
  ["with no committer file", undefined, {}, {}],
  ["until enabled", '[committer]\ntrigger_mode = "agent_sensible"\n', {}, {}],
  ["for another trigger", settings("after_tool"), {}, {}],
  ["when only excluded files changed", settings("agent_sensible", 'exclude_patterns = ["*.txt"]'), {}, {}],
  ["below min_changes", settings("agent_sensible", "min_changes = 2"), {}, {}],
  ["in a turn that a stop hook began", settings("agent_sensible"), { stop_hook_active: true }, {}],
  ["in Cursor's follow-up", settings("agent_sensible"), { loop_count: 1 }, {}],
  ["after an aborted turn", settings("agent_sensible"), { status: "aborted" }, {}],
  ["inside our own agent command", settings("agent_sensible"), {}, { SMART_COMMIT_INSIDE: "1" }],
])("does nothing %s", async (_, committer, event, env) => {
  const r = edited(committer);
  expect(await fire(r, "claude turn", event, env)).toMatchObject(IDLE);
  expect(r.status()).toBe("?? a.txt");
});

test("an edit to the committer file counts at once", async () => {
  const r = edited(settings("manual"));
  expect(await fire(r, "claude turn")).toMatchObject(IDLE);
  r.write(".pi-committer.toml", settings("agent_sensible"));
  expect((await fire(r, "claude turn")).json.decision).toBe("block");
});

test("asks once about the same changes, and never in reply to its own session", async () => {
  const r = edited(settings("after_tool"));
  const { json } = await fire(r, "claude tool");
  expect(await fire(r, "claude tool")).toMatchObject(IDLE);
  r.write("a.txt", "formatted by a git hook\n");
  const resume = { tool_input: { command: `scha resume ${sessionIn(json.reason)}` } };
  expect(await fire(r, "claude tool", resume)).toMatchObject(IDLE);
  expect(await fire(r, "claude tool", { tool_name: "mcp__scha__commit" })).toMatchObject(IDLE);
  expect((await fire(r, "claude tool")).json.reason).toContain("formatted by a git hook");
});

test("when Cursor fires its own hook and Claude's together, one of them answers, in Cursor's format", async () => {
  const r = edited(settings("agent_sensible"));
  const event = { cwd: undefined, workspace_roots: [r.dir], status: "completed", loop_count: 0 };
  const both = await Promise.all([fire(r, "claude turn", event), fire(r, "cursor turn", event)]);
  expect(both.flatMap(({ json }) => Object.keys(json ?? {}))).toEqual(["followup_message"]);
});

test.each([
  ["/c:/Users/me/app", "win32", "c:/Users/me/app"],
  ["/D%3A/app", "win32", "D:/app"],
  ["/c:", "win32", "c:/"],
  ["file:///c%3A/My%20App", "win32", "c:/My App"],
  ["C:\\Users\\me", "win32", "C:\\Users\\me"],
  ["//server/share", "win32", "//server/share"],
  ["/c:/100%", "linux", "/c:/100%"],
])("the workspace root %s on %s is %s", (root, platform, path) => {
  expect(toNativePath(root, platform)).toBe(path);
});

test("min_changes lets the trigger go once enough files have changed", async () => {
  const r = edited(settings("agent_sensible", "min_changes = 2"));
  r.write("b.txt", "b\n");
  const event = { workspace_roots: [`file://${r.dir}`] };
  expect((await fire(r, "cursor turn", event)).json.followup_message).toContain("ready to commit");
});

test("bad settings or input are reported with exit code 1, which holds no agent back", async () => {
  const r = edited("[committer]\nenable = true\n");
  expect(await fire(r, "claude turn")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("enabled"),
  });
  const garbled = await r.run(["hook", "run", "claude", "turn"], { input: "{" });
  expect(garbled).toMatchObject({ code: 1, stderr: expect.stringContaining("not JSON") });
  expect(await fire(r, "claude later")).toMatchObject({ code: 1, stderr: expect.stringContaining("turn|tool") });
});
