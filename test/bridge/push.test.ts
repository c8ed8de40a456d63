import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { holdOnce } from "../support/faults.ts";
import { BLOCK, briefOf, repo } from "../support/sandbox.ts";

async function ship(r, flags = []) {
  r.stage({ "a.txt": `${Math.random()}\n` });
  return (await r.answer(await r.bridge(flags))).json;
}

test("a trunk is pushed only when someone asked for it", async () => {
  const r = repo({ branch: "main" });
  const origin = r.remote();
  expect(await ship(r)).toMatchObject({
    status: "passed",
    didCommit: true,
    didPush: false,
    warnings: [expect.stringContaining("trunk")],
  });
  for (const flags of [["--push"], ["--set", "git.autoPush=true"]]) {
    expect((await ship(r, flags)).didPush).toBe(true);
    expect(origin.git("rev-parse", "main")).toBe(r.head());
  }
});

test("the remote's default branch is a trunk, even when no clone has noted it", async () => {
  const r = repo({ branch: "production" });
  const origin = r.remote();
  r.git("push", "-q", "origin", "production");
  origin.git("symbolic-ref", "HEAD", "refs/heads/production");
  expect((await ship(r)).didPush).toBe(false);
});

test("a branch cut from origin/main goes to a branch of its own name", async () => {
  const r = repo();
  const origin = r.remote();
  r.git("branch", "--set-upstream-to=origin/main");
  await ship(r, ["--push"]);
  expect([origin.git("rev-parse", "work"), origin.git("rev-list", "--count", "main")]).toEqual([r.head(), "1"]);
});

test("pushRemote wins over origin, and push.default=upstream gives another name", async () => {
  const r = repo();
  const [origin, fork] = [r.remote(), r.remote("fork")];
  r.git("config", "branch.work.pushRemote", "fork");
  await ship(r);
  expect([fork.git("rev-parse", "work"), origin.git("branch", "--list", "work")]).toEqual([r.head(), ""]);
  r.git("push", "-q", "-u", "origin", "work:review/work");
  r.git("config", "push.default", "upstream");
  r.git("config", "--unset", "branch.work.pushRemote");
  await ship(r);
  expect(origin.git("rev-parse", "review/work")).toBe(r.head());
});

test("a detached HEAD commits and does not push", async () => {
  const r = repo();
  r.remote();
  r.git("checkout", "-q", "--detach");
  expect(await ship(r, ["--push"])).toMatchObject({ status: "passed", didCommit: true, didPush: false });
});

test("a refused push tells the truth, and the resume pushes only the reviewed commit", async () => {
  const r = repo();
  const origin = r.remote();
  r.hook("pre-push", "echo tests are red >&2; exit 1");
  const failed = await ship(r);
  expect(failed).toMatchObject({
    phase: "push",
    didCommit: true,
    didPush: false,
    error: { code: "RUNTIME_ERROR", message: expect.stringContaining("tests are red") },
  });
  rmSync(join(r.dir, ".git/hooks/pre-push"));
  r.commit({ "later.txt": "not reviewed\n" });
  expect((await r.resume({ json: failed })).json.didPush).toBe(true);
  expect(origin.git("rev-parse", "work")).toBe(failed.commitSha);
});

test("a remote that has moved on is never overwritten", async () => {
  const r = repo();
  const origin = r.remote();
  r.commit({ "theirs.txt": "theirs\n" });
  r.git("push", "-q", "origin", "work");
  const theirs = r.head();
  r.git("reset", "-q", "--hard", "HEAD~");
  expect((await ship(r)).error.hint).toContain("Pull them in");
  expect(origin.git("rev-parse", "work")).toBe(theirs);
});

test("the time limit ends a push and its children", async () => {
  const r = repo();
  r.remote();
  const hold = holdOnce(r);
  r.hook("pre-push", `trap '' INT TERM\n${hold.script}`);
  expect((await ship(r, ["--push", "--set", "git.pushTimeoutMs=2000"])).error.message).toContain("timed out");
  await hold.ended();
});

test("what a hook adds is named and reviewed before the push", async () => {
  const r = repo();
  const origin = r.remote();
  r.hook("pre-commit", "echo $$ generated > extra.txt; git add extra.txt");
  r.stage({ "a.txt": "a\n" });
  const pause = await r.answer(await r.bridge());
  expect(pause.json).toMatchObject({
    purpose: "code-review",
    didCommit: true,
    didPush: false,
    hookChangedFiles: ["extra.txt"],
  });
  expect(briefOf(pause)).toMatch(/=== extra.txt \(added\)\n.*\n\+\d+ generated\n\w+>>>/);
  expect((await r.answer(pause)).json.didPush).toBe(true);
  expect(r.status()).toBe("");

  const pushed = r.head();
  r.stage({ "a.txt": "b\n" });
  const blocked = await r.answer(await r.answer(await r.bridge()), { "code-review": BLOCK });
  expect([blocked.code, origin.git("rev-parse", "work")]).toEqual([2, pushed]);
});

test("a hook that changes only white space needs no second review", async () => {
  const r = repo();
  r.remote();
  r.hook("pre-commit", "printf 'a = 1\\n' > a.txt; git add a.txt");
  r.stage({ "a.txt": "a=1  \n\n" });
  expect((await r.answer(await r.bridge())).json).toMatchObject({ didPush: true, hookChangedFiles: [] });
  expect([r.git("show", "HEAD:a.txt"), r.status()]).toEqual(["a = 1", ""]);
});
