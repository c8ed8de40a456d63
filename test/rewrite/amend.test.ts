import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { interceptGit } from "../support/faults.ts";
import { addedBy, lines } from "../support/plans.ts";
import { repo } from "../support/sandbox.ts";
import { COMMITTED, stateOf, threeCommits } from "./branch.ts";

const amend = (r, args = [], options = {}) => r.run(["commit", "--amend", ...args], options);
const detailsOf = (r) => r.git("log", "-1", "--format=%P %an %ae %aI %B");

test("what is staged joins the last commit in one call, and undo takes it back", async () => {
  const r = threeCommits();
  r.hook("post-rewrite", '{ echo "$1"; cat; } > ../rewritten');
  r.stage({ "b.js": "staged\n" });
  r.write("c.js", "not staged\n");
  const [old, details, { index }] = [r.head(), detailsOf(r), stateOf(r)];
  const { code, json } = await amend(r);
  expect([code, json.commits]).toMatchObject([0, [{ sha: r.head(), files: ["a.js", "b.js"] }]]);
  expect([addedBy(r, "HEAD"), detailsOf(r), r.status()]).toEqual([["three", "staged"], details, "?? c.js"]);
  expect(r.read("../rewritten")).toBe(`amend\n${old} ${r.head()}\n`);
  await r.run(["undo"]);
  expect([r.head(), stateOf(r).index]).toEqual([old, index]);
});

test("with nothing staged it takes every change, unless a message is given: then it only rewords", async () => {
  const r = threeCommits();
  r.write("a.js", lines({ ...COMMITTED, 22: "three fixed" }));
  await amend(r, ["--commit-message", "Any words at all"]);
  expect([r.subjects()[0], addedBy(r, "HEAD"), r.status()]).toEqual(["Any words at all", ["three"], " M a.js"]);
  await amend(r);
  expect([r.subjects()[0], addedBy(r, "HEAD"), r.status()]).toEqual(["Any words at all", ["three fixed"], ""]);
});

test("a first commit and a merge keep their parents", async () => {
  const r = repo();
  r.write("a.js", "a\n");
  await amend(r);
  expect([r.subjects().length, r.status()]).toEqual([1, ""]);
  r.git("merge", "-q", "--allow-unrelated-histories", "main");
  const details = detailsOf(r);
  r.write("b.js", "b\n");
  await amend(r);
  expect([detailsOf(r), r.status()]).toEqual([details, ""]);
});

test.each([
  [
    "a commit that a remote's trunk holds",
    (r) => [r.remote(), r.git("push", "-q", "origin", "HEAD:main")],
    "origin/main holds",
  ],
  ["the cut of a shallow clone", (r) => r.write(".git/shallow", `${r.head()}\n`), "shallow"],
  ["a change that empties the commit", (r) => r.git("checkout", "HEAD~", "a.js"), "left empty"],
  ["a refusing pre-commit", (r) => r.hook("pre-commit", "echo not so; exit 1"), "not so"],
  ["a refusing commit-msg", (r) => r.hook("commit-msg", "echo not so; exit 1"), "not so"],
  ["a secret", (r) => r.write("a.js", `token = "ghp_${"a1B2c3D4e5F6".repeat(3)}"\n`), "secret"],
])("%s stops it, and the repository is as it was", async (_, prepare, cause) => {
  const r = threeCommits();
  r.write("a.js", "changed\n");
  prepare(r);
  const before = stateOf(r);
  const { json } = await amend(r, ["--all", "--verbatim", "fix: reword it"]);
  expect([json.error.message, stateOf(r)]).toEqual([expect.stringContaining(cause), before]);
});

test("--message is refused, with the flag that rewords", async () => {
  const { code, json } = await amend(threeCommits(), ["--message", "fix: new words"]);
  expect([code, json.error.hint]).toEqual([3, expect.stringContaining("--commit-message")]);
});

test("a dry run changes nothing", async () => {
  const r = threeCommits();
  r.write("b.js", "b\n");
  const before = stateOf(r);
  expect([(await amend(r, ["--dry-run"])).json.status, stateOf(r)]).toEqual(["ready", before]);
});

test("real lint-staged and prettier stop it once, and a resume commits what they made", async () => {
  const config = JSON.stringify({ "lint-staged": { "*.js": "prettier --write" } });
  const r = threeCommits({
    "package.json": config,
    ".gitignore": "node_modules\n",
    ".husky/pre-commit": "lint-staged\n",
  });
  symlinkSync(new URL("../../node_modules", import.meta.url), join(r.dir, "node_modules"));
  execFileSync("node_modules/.bin/husky", { cwd: r.dir, env: r.env });
  r.stage({ "b.js": "messy( 'b' )\n" });
  const stopped = await amend(r);
  expect([stopped.json.error.code, addedBy(r, "HEAD")]).toEqual(["COMMIT_REJECTED", ["three"]]);
  await r.resume(stopped);
  expect([addedBy(r, "HEAD"), r.status(), r.git("stash", "list")]).toEqual([["three", 'messy("b");'], "", ""]);
});

test("after a kill between the branch and the index, running it again amends nothing twice", async () => {
  const r = threeCommits();
  const old = r.head();
  r.write("b.js", "b\n");
  const killsOnceMoved = `[ "$(git rev-parse HEAD)" = ${old} ] || { kill -9 $PPID; exit 1; }`;
  const env = interceptGit(r, "*--index-info*", { before: killsOnceMoved });
  expect((await amend(r, [], { env })).signal).toBe("SIGKILL");
  expect((await amend(r)).json.error.code).toBe("NO_CHANGES");
  expect([addedBy(r, "HEAD"), r.git("rev-parse", "work@{1}"), r.status()]).toEqual([["three", "b"], old, ""]);
});
