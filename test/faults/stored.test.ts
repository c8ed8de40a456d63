import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { contentsOf } from "../support/faults.ts";
import { briefOf, folder, sandbox } from "../support/sandbox.ts";

/** A repository, its remote and a session, as release 0.2.0 left them. */
function stored(name) {
  const { dir, env } = sandbox();
  const archive = fileURLToPath(new URL(`../fixtures/stored-0.2.0/${name}.tar.gz`, import.meta.url));
  execFileSync("tar", ["-xzf", archive, "--no-same-owner", "-C", dir]);
  for (const [path, content] of Object.entries(contentsOf(dir))) {
    if (content.includes("ROOT/")) writeFileSync(path, readFileSync(path, "utf8").replaceAll("ROOT/", `${dir}/`));
  }
  const r = folder(join(dir, "repo"), env);
  const session = { json: { sessionPath: join(dir, "sessions", readdirSync(join(dir, "sessions"))[0]) } };
  const pushed = () => folder(join(dir, "origin.git"), env).git("ls-tree", "--name-only", "work").split("\n");
  return { ...r, session, pushed, status: () => r.git("status", "--porcelain") };
}

test("a paused session commits what it auto-staged, and no later edit", async () => {
  const r = stored("paused");
  const pause = await r.resume(r.session);
  expect(pause.json.pendingTurns.map(({ turnId }) => turnId)).toEqual(["0001", "0002"]);
  r.write("a.txt", "later\n");
  expect((await r.answer(pause)).json).toMatchObject({ status: "passed", didPush: true });
  expect([r.pushed(), r.git("show", "HEAD:a.txt"), r.status()]).toEqual([
    ["README.md", "a.txt", "b.txt"],
    "a",
    " M a.txt",
  ]);
});

test("a paused session commits what the user staged", async () => {
  const r = stored("paused-staged");
  expect((await r.answer(await r.resume(r.session))).code).toBe(0);
  expect([r.pushed(), r.status()]).toEqual([["README.md", "a.txt"], "?? b.txt"]);
});

test("a blocked session takes the fix, and has only that reviewed", async () => {
  const r = stored("blocked");
  r.write("a.txt", "fixed\n");
  const pause = await r.resume(r.session);
  expect(briefOf(pause)).toContain("It loses data.");
  expect(briefOf(pause)).toContain("-a\n+fixed");
  expect((await r.answer(pause)).json.didPush).toBe(true);
  expect([r.git("show", "HEAD:a.txt"), r.status()]).toEqual(["fixed", ""]);
});

test("a split that a hook stopped goes on with its second commit", async () => {
  const r = stored("part-way");
  rmSync(join(r.dir, ".git/hooks/pre-commit"));
  const { json } = await r.resume(r.session);
  expect(json.commits.map(({ message, files }) => [message, files])).toEqual([
    ["feat: add a", ["a.txt"]],
    ["feat: add b", ["b.txt"]],
  ]);
  expect([r.git("rev-list", "--count", "HEAD"), r.status()]).toEqual(["3", ""]);
});

test("a session that failed at the push only pushes", async () => {
  const r = stored("failed-push");
  const head = r.git("rev-parse", "HEAD");
  rmSync(join(r.dir, ".git/hooks/pre-push"));
  expect((await r.resume(r.session)).json).toMatchObject({ status: "passed", didPush: true, commitSha: head });
  expect(r.pushed()).toEqual(["README.md", "a.txt", "b.txt"]);
});

test("a finished session repeats its result, its history is reported and its commit can be undone", async () => {
  const r = stored("committed");
  expect((await r.resume(r.session)).json).toMatchObject({ status: "passed", didCommit: true });
  const period = ["--start-date", "2027-01-03", "--end-date", "2027-01-05"];
  const report = await r.run(["report", "generate", "--repo", ".", ...period]);
  expect(report.json.facts.totals.reviewPassed).toBe(1);
  expect((await r.run(["undo", "--output", "json"])).code).toBe(0);
  expect(r.status()).toBe("A  a.txt\n?? b.txt");
});
