import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import { PASS, repo } from "../support/sandbox.ts";

function changed() {
  const r = repo();
  r.write("a.txt", "a\n");
  return { r, place: { cwd: r.dir, env: r.env } };
}

const answer = ({ requests }) =>
  Object.fromEntries(requests.map(({ turnId, kind }) => [turnId, kind === "review" ? PASS : "feat: add a"]));

test("runs a command through its pause, with progress", async () => {
  const { r, place } = changed();
  const remote = r.remote();
  const progress = [];
  const onProgress = (line) => progress.push(line);
  const { exitCode, result, text } = await run("bridge", { repo: ".", push: false }, { ...place, answer, onProgress });
  expect([exitCode, result.commitSha, result.score]).toEqual([0, r.head(), 9]);
  expect(remote.git("branch", "--list", "work")).toBe("");
  expect(text).toContain("feat: add a");
  expect(progress).toEqual([expect.stringMatching(/^Asking/), expect.stringMatching(/^Committed/)]);
});

test("without a callback it returns the pause, and resume goes on", async () => {
  const { r, place } = changed();
  const paused = await run("commit", { message: "--dry-run is only text here" }, place);
  expect([paused.exitCode, paused.text]).toEqual([10, expect.stringContaining("--dry-run is only text here")]);
  expect((await run("brief", { session: paused.result.sessionPath }, place)).text).toContain("Page 1 of 1");
  await run("resume", { session: paused.result.sessionPath }, { ...place, answer });
  expect(r.subjects()[0]).toBe("feat: add a");
});

test("wrong input and a callback that throws are results, not rejections", async () => {
  const { place } = changed();
  expect((await run("commit", { "dry-rn": false }, place)).result.error.hint).toContain("--dry-run");
  expect((await run("comit", {}, place)).exitCode).toBe(3);
  const failed = await run("commit", {}, { ...place, answer: () => Promise.reject(new Error("No credit left.")) });
  expect([failed.exitCode, failed.result.error.message]).toEqual([4, expect.stringContaining("No credit left.")]);
  expect((await run("resume", { session: failed.result.sessionPath }, { ...place, answer })).exitCode).toBe(0);
});

test("a signal ends the run even if the callback never returns", async () => {
  const { r, place } = changed();
  const controller = new AbortController();
  const stuck = () => new Promise(() => controller.abort());
  const { result } = await run("commit", {}, { ...place, answer: stuck, signal: controller.signal });
  expect([result.error.message, r.subjects().length]).toEqual(["The run was interrupted.", 1]);
});

test("two runs at once keep apart", async () => {
  const both = [changed(), changed()];
  const runs = await Promise.all(both.map(({ place }) => run("commit", {}, { ...place, answer })));
  expect(runs.map(({ result }) => result.commits[0].repositoryPath)).toEqual(both.map(({ r }) => r.dir));
});

test("push: false, paths and signoff mean what they say", async () => {
  const { r, place } = changed();
  const remote = r.remote();
  r.write("--all", "a name that looks like a flag\n");
  const options = { ...place, answer };
  const kept = await run("ship", { paths: ["--all"], push: false, signoff: true, split: "off" }, options);
  expect([kept.result.didPush, remote.git("branch", "--list", "work"), r.status()]).toEqual([false, "", "?? a.txt"]);
  expect(r.git("log", "-1", "--format=%b")).toContain("Signed-off-by");

  // An empty list must not come to mean every change.
  expect((await run("ship", { paths: [] }, options)).result.error.message).toBe("paths is an empty list.");

  const flags = { paths: "a.txt", push: true, signoff: false, set: "commitMessage.signOff=true", split: "off" };
  const { text } = await run("ship", { ...flags, output: "json" }, options);
  expect([remote.git("rev-parse", "work"), r.git("log", "-1", "--format=%b")]).toEqual([r.head(), ""]);
  expect(text).not.toMatch(/^\{/);
});

test("review, push, rewrite, sync and undo run in the caller's process", async () => {
  const { r, place } = changed();
  const remote = r.remote();
  r.commit({ "a.txt": "a\n" }, "feat: add a");
  expect((await run("review", { range: "main..work" }, { ...place, answer })).result.score).toBe(9);
  const plan = () => ({ "0001": { commits: [{ message: "feat: add the letter a", changes: ["k1"] }] } });
  await run("rewrite", { base: "main" }, { ...place, answer: plan });
  expect(r.subjects()[0]).toBe("feat: add the letter a");
  await run("undo", {}, place);
  expect(r.subjects()[0]).toBe("feat: add a");
  expect((await run("sync", {}, place)).result.status).toBe("ok");
  expect([(await run("push", {}, place)).exitCode, remote.git("rev-parse", "work")]).toEqual([0, r.head()]);
});
