import { expect, test } from "vitest";
import { lines, plan } from "../support/plans.ts";
import { repo } from "../support/sandbox.ts";

const commit = (r, ...flags) => r.run(["commit", "--verbatim", "feat: add it", ...flags]);

test("undo takes back a split and restores the index as it was, once", async () => {
  const r = repo({ files: { "a.js": lines() } });
  r.stage({ "a.js": lines({ 5: "staged" }) });
  r.write("a.js", lines({ 5: "staged", 30: "unstaged" }));
  r.write("new.txt", "new\n");
  const state = () => [r.head(), r.git("write-tree"), r.status(), r.read("a.js")];
  const before = state();
  await r.answer(await r.run(["commit", "--all"]), plan(["c2"], ["c1", "c3"]));
  expect((await r.run(["undo", "--dry-run"])).json.status).toBe("ready");
  expect((await r.run(["undo"])).json.undoneCommits).toHaveLength(2);
  expect(state()).toEqual(before);
  expect((await r.run(["undo"])).json.error.code).toBe("NO_CHANGES");
});

test("undo takes back a repository's first commit", async () => {
  const r = repo({ files: null, branch: "main" });
  r.write("a.txt", "a\n");
  await commit(r);
  expect((await r.run(["undo"])).json.headSha).toBe(null);
  expect(r.status()).toBe("?? a.txt");
});

test("undo works after a hook stopped a split half way", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n", "b.txt": "b\n" });
  r.hook("pre-commit", "! git diff --cached --name-only | grep -q b.txt");
  await r.answer(await r.run(["commit"]), plan(["a.txt"], ["b.txt"]));
  expect((await r.run(["undo"])).json.undoneCommits).toHaveLength(1);
  expect(r.status()).toBe("A  a.txt\nA  b.txt");
});

test.each([
  ["moved on", (r) => r.commit({ "b.txt": "b\n" })],
  ["moved on", (r) => r.git("checkout", "-q", "-b", "other")],
  ["staged since", (r) => r.stage({ "b.txt": "b\n" })],
  ["pushed", (r) => r.git("push", "-q", "origin", "work")],
])("undo refuses: %s", async (cause, act) => {
  const r = repo();
  r.remote();
  r.write("a.txt", "a\n");
  await commit(r);
  act(r);
  const before = [r.head(), r.status()];
  expect((await r.run(["undo"])).json.error).toMatchObject({
    code: "REPOSITORY_MOVED",
    message: expect.stringContaining(cause),
  });
  expect([r.head(), r.status()]).toEqual(before);
});

test("undo knows of our own push where the clone tracks only one branch", async () => {
  const r = repo();
  r.remote();
  r.git("config", "remote.origin.fetch", "+refs/heads/main:refs/remotes/origin/main");
  r.write("a.txt", "a\n");
  await r.answer(await r.bridge());
  expect((await r.run(["undo"])).json.error.message).toContain("pushed");
});

const stateOf = (r) => [r.head(), r.git("ls-files", "--stage"), r.status(), r.read("a.js")];

/** Two commits, a staged edit and an unstaged one. */
function dirtyBranch() {
  const r = repo({ files: { "a.js": lines() } });
  r.commit({ "a.js": lines({ 5: "one" }) }, "feat: one");
  r.commit({ "b.txt": "two\n" }, "feat: two");
  r.stage({ "a.js": lines({ 5: "one", 20: "staged" }) });
  r.write("a.js", lines({ 5: "one", 20: "staged", 35: "edited" }));
  return r;
}

const MOVES = {
  amend: (r) => r.run(["commit", "--amend", "--all"]),
  async rewrite(r) {
    const pause = await r.run(["rewrite", "--output", "json"]);
    return r.answer(pause, { "rewrite-plan": { commits: [{ changes: ["k1", "a.js"] }], skip: ["k2"] } });
  },
};

test.each(Object.keys(MOVES))("undo takes back the %s, once, and keeps what was done since", async (kind) => {
  const r = dirtyBranch();
  const before = stateOf(r);
  expect((await MOVES[kind](r)).code).toBe(0);
  r.stage({ "since.txt": "since\n" });
  expect((await r.run(["undo", "--dry-run"])).json.summary).toBe(`Would take back the ${kind}.`);
  expect((await r.run(["undo"])).json.headSha).toBe(before[0]);
  r.git("rm", "-qf", "since.txt");
  expect(stateOf(r)).toEqual(before);
  expect((await r.run(["undo"])).json.error.code).toBe("NO_CHANGES");
});

test.each([
  ["moved on", (r) => r.commit({ "c.txt": "c\n" })],
  ["staged since", (r) => r.stage({ "a.js": "other\n" })],
  ["pushed", (r) => r.git("push", "-q", "origin", "work")],
])("the undo of an amend refuses: %s", async (cause, act) => {
  const r = dirtyBranch();
  r.remote();
  await MOVES.amend(r);
  act(r);
  const before = stateOf(r);
  expect([(await r.run(["undo"])).json.error.message, stateOf(r)]).toEqual([expect.stringContaining(cause), before]);
});

test.each([
  ["cut short", (r) => r.write(".git/smart-commit-undo.json", '{"version":1,"bra')],
  ["of another shape", (r) => r.write(".git/smart-commit-undo.json", "null")],
  ["a folder", (r) => r.write(".git/smart-commit-undo.json/x", "")],
])("an undo file that is %s fails undo clearly, and nothing else", async (_, damage) => {
  const r = repo();
  r.remote();
  damage(r);
  expect((await r.run(["undo"])).json.error).toMatchObject({
    code: "CONFIG_ERROR",
    message: expect.stringContaining("damaged"),
  });
  r.write("a.txt", "a\n");
  expect((await r.answer(await r.bridge())).json).toMatchObject({ status: "passed", didPush: true });
});

test.each([
  ["goes back to where it started", () => {}, "main\n* work"],
  ["stays there if the old branch has moved", (r) => r.git("branch", "-f", "work", "topic"), "main\n* topic\n  work"],
])("the undo of a commit on a new branch %s", async (_, act, branches) => {
  const r = dirtyBranch();
  const before = stateOf(r);
  expect((await commit(r, "--branch", "topic")).code).toBe(0);
  act(r);
  expect((await r.run(["undo"])).code).toBe(0);
  expect([r.git("branch").trim(), stateOf(r)]).toEqual([branches, before]);
});
