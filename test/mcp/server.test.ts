import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { holdOnce } from "../support/faults.ts";
import { numberedLines } from "../support/forge/clone.ts";
import { RUNTIME } from "../support/runtime.ts";
import { repo, sandbox } from "../support/sandbox.ts";
import { connect, hintedCall } from "./client.ts";

const ONE = { split: "off" };

async function staged(files = { "a.txt": "a\n" }) {
  const r = repo();
  r.stage(files);
  return { r, ...(await connect(r)) };
}

test("lists its tools in under 8,000 bytes, with no argument that lifts a guard", async () => {
  const { client } = await connect(sandbox());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "review commit ship push rewrite sync status undo report pull_request_review pull_request_address pull_request_update pull_request_merge answer",
  );
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(8000);
  const names = tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect(names.join(" ")).not.toMatch(/command|config|\bset\b|host|token|secret|trunk|api|fixture|session-base/);
});

test("a pause is the whole brief, and ends with the call that finishes the job", async () => {
  const { r, call } = await staged({ "a.txt": numberedLines(4000) });
  const pause = await call("commit", ONE);
  expect([pause.isError, pause.json.status]).toEqual([false, "needs_host_agent"]);
  expect(pause.text.length).toBeGreaterThan(40_000);
  expect(pause.text).toContain("+line 4000\n");
  expect(pause.text).not.toMatch(/cli\.c?js|EOF/);

  const { session, answers } = JSON.parse(pause.text.split("\n").at(-1));
  const message = "feat: keep `$(this)` and 'quotes'";
  const onprogress = vi.fn();
  const given = { session, answers: { [Object.keys(answers)[0]]: message } };
  const done = await call("answer", given, { onprogress });
  expect([done.isError, done.json.commits[0].sha, r.subjects()[0]]).toEqual([false, r.head(), message]);
  expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ message: expect.stringMatching(/^Committed/) }));
  expect((await call("answer", given)).json).toEqual(done.json);
  expect(r.subjects()).toHaveLength(2);
});

test("a longer brief is read to its end by following each page", async () => {
  const { r, call, answer } = await staged({ "a.txt": numberedLines(12_000) });
  const pause = await call("commit", ONE);
  expect(pause.text).toMatch(/"answers": .*$/);
  const pages = [pause.text];
  const nextPage = () => /tool with (\{.*"page".*\})/.exec(pages.at(-1))?.[1];
  while (nextPage()) pages.push((await call("answer", JSON.parse(nextPage()))).text);
  expect(pages.map((page) => Buffer.byteLength(page) < 61_000)).toEqual([true, true, true]);
  expect(pages.join("\n").match(/^\+line \d+$/gm)).toHaveLength(12_000);
  expect(pages[2]).toMatch(/"answers": .*$/);
  expect((await call("answer", { session: pause.json.sessionPath, page: 4 })).text).toContain("1 to 3");
  await answer(pause);
  expect(r.status()).toBe("");
});

test.each([
  [{ name: "codex-mcp-client" }, 32_000],
  [{ name: "codex-mcp-client", protocol: "2026-07-28" }, 32_000],
  [{ flags: ["--set", "output.pageBytes=9000"] }, 9000],
])("pages fit a client that shows less: %j", async (options, bytes) => {
  const r = repo();
  r.stage({ "a.txt": numberedLines(4000) });
  const { text } = await (await connect(r, options)).call("commit", ONE);
  expect(text).toMatch(/^Page 1 of/);
  expect(Math.abs(Buffer.byteLength(text) - bytes)).toBeLessThan(1000);
});

test("a wrong answer gets a correction, and a failed hook a hint that names the tool", async () => {
  const { r, call, answer } = await staged();
  r.hook("pre-commit", 'test -e ../fixed || { echo "run lint --all" >&2; exit 1; }');
  const again = await answer(await call("commit", ONE), { "commit-message": "<commit message>" });
  expect([again.isError, again.text]).toEqual([false, expect.stringContaining("refused")]);
  const refused = await answer(again);
  expect([refused.isError, refused.json.error.code]).toEqual([true, "COMMIT_REJECTED"]);
  expect(refused.text).toContain("run lint --all");
  r.write("../fixed", "");
  expect((await call(...hintedCall(refused.text))).json.status).toBe("committed");
});

test("bad input is a tool error with a hint, and the server goes on", async () => {
  const { r, call, answer } = await staged();
  const pause = await call("commit", ONE);
  const session = pause.json.sessionPath;
  for (const [tool, given, expected] of [
    ["comit", {}, "Did you mean commit?"],
    ["constructor", {}, "There is no tool"],
    ["commit", { dry_run: true }, "Did you mean dry-run?"],
    ["commit", { "dry-run": "false" }, "must be true or false"],
    ["commit", { message: { text: "a" } }, "must be a string"],
    ["commit", { split: "lines" }, '"split" cannot be "lines"'],
    ["commit", { message: "a", verbatim: "fix: a" }, '"verbatim" and "message" cannot be used together'],
    ["commit", { repo: "missing" }, "is not a folder"],
    ["commit", { repo: "a\0b" }, "NUL"],
    ["commit", { repo: [] }, "empty list"],
    ["report", { "start-date": "soon" }, '"start-date"'],
    ["pull_request_review", { url: "nonsense" }, "not the URL"],
    ["answer", {}, "needs a session"],
    ["answer", { session: "/nowhere", answers: {} }, "has no session"],
    ["answer", { session, answers: { "0001": "x".repeat(11_000_000) } }, "over the limit of 8 MB"],
    ["answer", { session, answers: ["feat: a"] }, "keyed by turn id"],
    ["answer", { session, answers: { message: "feat: a" } }, "no turn of this session"],
  ]) {
    const { isError, text, json } = await call(tool, given);
    expect([isError, json.error.code, text]).toEqual([true, "CONFIG_ERROR", expect.stringContaining(expected)]);
    expect(text).toContain(`Hint: ${json.error.hint}`);
  }
  await answer(pause);
  expect(r.subjects()).toHaveLength(2);
});

test("calls overlap, and two answers to one session make one commit", async () => {
  const box = sandbox();
  const [slow, quick] = [box.repo("slow"), box.repo("quick")];
  const hold = holdOnce(slow);
  slow.hook("pre-commit", hold.script);
  for (const r of [slow, quick]) r.stage({ "a.txt": "a\n" });
  const { call, answer } = await connect(box);
  const pauses = await Promise.all(["slow", "quick"].map((name) => call("commit", { ...ONE, repo: name })));
  const twice = [answer(pauses[0]), answer(pauses[0])];
  await hold.reached();
  expect((await answer(pauses[1])).json.commits[0].sha).toBe(quick.head());
  hold.release();
  expect((await Promise.all(twice)).map(({ json }) => json.commits[0].sha)).toEqual([slow.head(), slow.head()]);
  expect(slow.subjects()).toHaveLength(2);
});

test("cancelling ends a hook, and the session can still be finished", async () => {
  const { r, call, answer } = await staged();
  const hold = holdOnce(r);
  r.hook("pre-commit", hold.script);
  const [pause, cancel] = [await call("commit", ONE), new AbortController()];
  const cancelled = answer(pause, {}, { signal: cancel.signal }).catch(() => "cancelled");
  await hold.reached();
  cancel.abort();
  await hold.ended();
  expect([await cancelled, r.subjects().length]).toEqual(["cancelled", 1]);
  expect((await call("answer", { session: pause.json.sessionPath })).json.commits[0].sha).toBe(r.head());
});

test("cancelling ends a filter that git started", async () => {
  const r = repo({ files: { ".gitattributes": "*.txt filter=slow\n" } });
  const hold = holdOnce(r);
  r.git("config", "filter.slow.clean", `${hold.script}; cat`);
  r.write("a.txt", "a\n");
  const [{ call }, cancel] = [await connect(r), new AbortController()];
  call("commit", ONE, { signal: cancel.signal }).catch(() => {});
  await hold.reached();
  cancel.abort();
  await hold.ended();
  expect((await call("commit", ONE)).json.status).toBe("needs_host_agent");
});

test("the server and its hooks end when the client goes", async () => {
  const { r, call, answer, client, pid } = await staged();
  const hold = holdOnce(r);
  r.hook("pre-commit", hold.script);
  answer(await call("commit", ONE)).catch(() => {});
  await hold.reached();
  await client.close();
  await hold.ended();
  expect(() => process.kill(pid, 0)).toThrow();
  expect(existsSync(join(r.dir, ".git/index.lock"))).toBe(false);
});

test("the CLI finishes a session whose server was killed", async () => {
  const { r, call, pid } = await staged();
  const pause = await call("commit", ONE);
  process.kill(pid, "SIGKILL");
  expect((await r.answer(pause)).json.commits[0].sha).toBe(r.head());
});

test("many open sessions are bounded: the oldest is forgotten, and the newest work", async () => {
  const { r, call, answer } = await staged({ "a.txt": numberedLines(30_000) });
  const pauses = [];
  for (let count = 0; count < 12; count++) pauses.push(await call("commit", ONE));
  expect((await answer(pauses[0])).text).toContain("call the tool again");
  await answer(pauses.at(-8));
  expect(r.subjects()).toHaveLength(2);
});

test.runIf(RUNTIME === "binary" && process.platform === "linux")("the executable hands memory back", async () => {
  const { call, megabytes } = await staged();
  await call("review");
  const atFirst = megabytes();
  for (let count = 0; count < 400; count++) await call("review");
  await expect.poll(megabytes, { timeout: 30_000 }).toBeLessThan(atFirst + 20);
  expect((await call("review")).isError).toBe(false);
});

test("a flag that the server does not take stops it, with nothing on standard output", async () => {
  const { code, stdout, stderr } = await sandbox().run(["mcp", "--allow-secret", "abc"]);
  expect([code, stdout, stderr]).toEqual([3, "", expect.stringContaining("mcp takes no --allow-secret")]);
});
