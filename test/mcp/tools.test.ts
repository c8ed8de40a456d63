import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BLOCK, repo, sandbox } from "../support/sandbox.ts";
import { connect, hintedCall } from "./client.ts";

const ONE = { split: "off" };
const purposes = ({ json }) => json.pendingTurns.map(({ purpose }) => purpose);

async function edited(options = {}) {
  const r = repo(options);
  const remote = r.remote();
  r.write("a.txt", "a\n");
  return { r, remote, ...(await connect(r)) };
}

test("what review has passed, commit takes and push publishes in one call", async () => {
  const { r, remote, call, answer } = await edited();
  r.write("theirs.txt", "not mine\n");
  expect((await answer(await call("review", { paths: ["a.txt"] }))).json.score).toBe(9);
  await answer(await call("commit", { ...ONE, paths: ["a.txt"], branch: "mine" }));
  expect((await call("push")).json.didPush).toBe(true);
  expect([remote.git("rev-parse", "mine"), r.status()]).toEqual([r.head(), "?? theirs.txt"]);
});

test("ship with push: false stops after the commit", async () => {
  const { r, remote, call, answer } = await edited();
  const { json } = await answer(await call("ship", { ...ONE, push: false }));
  expect([json.commitSha, json.didPush, remote.git("branch", "--list", "work")]).toEqual([r.head(), false, ""]);
});

test("a blocked review goes on through answer, after a fix or a dismissal", async () => {
  const { r, call, answer } = await edited();
  const blocked = await answer(await call("ship", ONE), { "code-review": BLOCK });
  expect([blocked.isError, blocked.text]).toEqual([true, expect.stringContaining("It loses data.")]);
  r.write("a.txt", "fixed\n");
  const again = await answer(await call(...hintedCall(blocked.text)), { "code-review": BLOCK });
  const { json } = await call("answer", { ...hintedCall(again.text)[1], dismiss: [1], reason: "It is a cache." });
  expect([json.dismissedFindings.length, json.didPush, r.git("show", "HEAD:a.txt")]).toEqual([1, true, "fixed"]);
});

test("no call publishes a trunk, whatever the user's settings say of pushing", async () => {
  const r = repo({ branch: "main" });
  const [remote, start] = [r.remote(), r.head()];
  r.commit({ "a.txt": "a\n" }, "feat: add a");
  const { call, answer } = await connect(r, { extraEnv: { SMART_COMMIT_GIT_AUTO_PUSH: "true" } });
  expect((await call("push")).text).toMatch(/No tool takes --to-trunk.*\nHint: .*the ship tool$/);
  expect((await call("push", { "to-trunk": true })).text).toContain("has no argument");
  r.write("b.txt", "b\n");
  for (const given of [{ push: true }, { branch: "master" }, { branch: "refs/heads/main" }]) {
    const first = await call("ship", { ...ONE, ...given });
    if (first.code) await answer(first, { "branch-name": "main" });
  }
  expect(remote.git("for-each-ref", "--format=%(objectname)", "refs/heads/main", "refs/heads/master")).toBe(start);
});

test("paths and revisions cannot reach outside the repository", async () => {
  const { r, call } = await edited();
  const outside = r.write("../outside/private.txt", "private words\n");
  symlinkSync(join(r.dir, "../outside"), join(r.dir, "folder"));
  symlinkSync(outside, join(r.dir, "file"));
  for (const path of [outside, "../outside", "folder/private.txt", join(r.dir, "folder/private.txt"), ".git/config"]) {
    const { isError, text } = await call("review", { paths: [path] });
    expect([isError, text]).toEqual([true, expect.not.stringContaining("private words")]);
  }
  expect((await call("review", { paths: ["file", "folder"] })).text).not.toContain("private words");
  for (const range of [`--output=${outside}`, `main..--output=${outside}`, `main --output=${outside}`]) {
    expect((await call("review", { range })).isError).toBe(true);
  }
  expect((await call("sync", { onto: "--upload-pack=touch ran" })).isError).toBe(true);
  expect(r.read("../outside/private.txt")).toBe("private words\n");
});

test("a hint's call names the same repository, and sync and push follow it", async () => {
  const box = sandbox();
  const r = box.repo("project");
  const remote = r.remote();
  r.commit({ "theirs.txt": "theirs\n" }, "feat: add theirs");
  r.git("push", "-q", "-u", "origin", "work");
  r.git("reset", "-q", "--hard", "main");
  r.git("reflog", "expire", "--expire=now", "--all");
  r.commit({ "a.txt": "a\n" }, "feat: add a");
  const { call, answer } = await connect(box);
  const finish = async (reply) => (reply.code ? answer(reply) : reply);
  const refused = await finish(await call("push", { repo: "project" }));
  expect(hintedCall(refused.json.error.hint)).toEqual(["sync", { repo: r.dir }]);
  await call("sync", { repo: r.dir });
  await finish(await call("push", { repo: "project" }));
  expect(remote.git("log", "-2", "--format=%s", "work")).toBe("feat: add a\nfeat: add theirs");
});

test("rewrite, amend, undo and report", async () => {
  const { r, call, answer } = await edited();
  r.commit({ "a.txt": "a\n" }, "feat: add a");
  r.commit({ "b.txt": "b\n" }, "feat: add b");
  const pause = await call("rewrite", { message: "squash" });
  expect(purposes(pause)).toEqual(["rewrite-plan"]);
  const done = await answer(pause, { "rewrite-plan": { commits: [{ changes: ["k1", "k2"] }] } });
  expect(r.subjects()).toHaveLength(2);
  await call(...hintedCall(done.text));
  expect(r.subjects()).toHaveLength(3);
  await call("commit", { amend: true, "commit-message": "feat: add the letter b" });
  expect((await call("report", { period: "daily" })).text).toContain("add the letter b");
});

test("sync asks about a conflict, and takes the answer", async () => {
  const { r, call, answer } = await edited({ branch: "main" });
  r.commit({ "README.md": "# Theirs\n" });
  r.git("push", "-q", "origin", "main");
  r.git("switch", "-q", "-c", "work", "HEAD~");
  r.commit({ "README.md": "# Mine\n" });
  await answer(await call("sync"), { conflicts: { resolutions: [{ id: "x1", text: "# Both\n" }] } });
  expect([r.read("README.md"), r.subjects().length, r.status()]).toEqual(["# Both\n", 3, "?? a.txt"]);
});
