import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installFromConda } from "../../scripts/conda.ts";
import { addedBy, lines } from "../support/plans.ts";
import { briefOf, repo, requestsOf } from "../support/sandbox.ts";
import { COMMITTED, history, rewrite, shasOf, startRewrite, stateOf, threeCommits, workFiles } from "./branch.ts";

const addedByEach = (r) => shasOf(r).map((sha) => addedBy(r, sha));
const log = (r, format) => r.git("log", "--reverse", "--date=iso-strict", `--format=${format}`, "main..").split("\n");
const part = (change, ...lines) => ({ change, lines });

test("uncommitted hunks go into three commits while others stay uncommitted, with each diff shown once", async () => {
  const r = threeCommits();
  r.write("a.js", lines({ 2: "one fixed", 12: "two fixed", 22: "three fixed", 32: "debug" }));
  r.write("note.txt", "private\n");
  const [shas, files, details] = [shasOf(r), workFiles(r), log(r, "%an %ae %ad %s")];
  const pause = await startRewrite(r, "--message", "fold the fixes in");
  const [request] = requestsOf(pause);
  expect(request).toMatchObject({
    purpose: "rewrite-plan",
    commits: ["one", "two", "three"].map((word, at) => ({
      id: `k${at + 1}`,
      sha: shas[at],
      subject: `feat: add ${word}`,
    })),
  });
  expect(request.changes.map(Object.values).join(" ")).toBe(
    "c1,a.js,k1 c2,a.js,k2 c3,a.js,k3 c4,a.js, c5,a.js, c6,a.js, c7,a.js, c8,note.txt,",
  );
  expect(briefOf(pause).match(/fold the fixes in|^\+two.*/gm)).toEqual(["fold the fixes in", "+two", "+two fixed"]);

  const { json } = await r.answer(
    pause,
    history([
      ["k1", "c4"],
      ["k2", "c5"],
      ["c6", "k3"],
    ]),
  );
  expect(json).toMatchObject({
    status: "ok",
    headSha: r.head(),
    previousHeadSha: shas[2],
    uncommittedFiles: ["a.js", "note.txt"],
  });
  expect(addedByEach(r)).toEqual([["one fixed"], ["two fixed"], ["three fixed"]]);
  expect([log(r, "%an %ae %ad %s"), workFiles(r), r.status()]).toEqual([details, files, " M a.js\n?? note.txt"]);
});

test("a commit in the middle is split in three, with part of it taken back out", async () => {
  const r = repo();
  r.commit({ "a.js": "first\n" }, "feat: add the first");
  r.commit({ "b.js": lines({ 3: "  debug();" }), "c.js": "c\nd\n" }, "wip");
  r.commit({ "b.js": lines({ 3: "  debug();", 30: "later" }) }, "feat: add the last");
  const [first] = shasOf(r);
  const { json } = await rewrite(
    r,
    [
      ["k1"],
      { message: "feat: add b", changes: ["b.js"] },
      { message: "feat: add c", changes: [part("c3", "+c")] },
      { message: "feat: add d", changes: ["k2"] },
      ["k3", "c4"],
    ],
    [part("c2", "+debug();")],
  );
  expect(json.commits.map(({ sha, isNew }) => isNew || sha)).toEqual([first, true, true, true, true]);
  expect(addedByEach(r).map((added) => added.slice(0, 4).join())).toEqual([
    "first",
    [0, 1, 2, 4].map((n) => `const line${n} = ${n};`).join(),
    "c",
    "d",
    "later",
  ]);
  expect([r.git("diff").match(/^[+-](?![+-]).*/gm), r.status()]).toEqual([["+  debug();"], " M b.js"]);
});

test.each([
  ["the system's git", () => ""],
  ["conda-forge's git", () => installFromConda("git")],
])("with %s, commits of one file are reordered and post-rewrite hears of it", async (_, findGit) => {
  const r = threeCommits();
  const prefix = findGit();
  expect(prefix).toBeDefined();
  if (prefix) r.env.PATH = `${prefix}/bin:${r.env.PATH}`;
  r.hook("post-rewrite", '{ echo "$1"; cat; } >> ../rewritten');
  const [old, tree] = [shasOf(r), r.git("rev-parse", "HEAD^{tree}")];
  await rewrite(r, [["k3"], ["k1"], ["k2"]]);
  expect([addedByEach(r), log(r, "%an")]).toEqual([
    [["three"], ["one"], ["two"]],
    ["Author three", "Author one", "Author two"],
  ]);
  expect([r.git("rev-parse", "HEAD^{tree}"), r.status()]).toEqual([tree, ""]);
  const pairs = [2, 0, 1].map((from, to) => `${old[from]} ${shasOf(r)[to]}\n`);
  expect(r.read("../rewritten")).toBe(`rebase\n${pairs.join("")}`);
  expect(r.git("reflog", "--format=%H", "work").split("\n").slice(0, 2)).toEqual([r.head(), old[2]]);
});

test("two groups are squashed with no diff shown, and the first commit named gives message and author", async () => {
  const r = threeCommits();
  r.commit({ "b.js": "four\n" }, "feat: add four");
  const pause = await startRewrite(r, "--split", "off");
  expect(briefOf(pause)).not.toMatch(/^[+@]/m);
  await r.answer(
    pause,
    history([["k3", "k1"], { message: "feat: add the rest\n\nBoth belong together.", changes: ["k2", "k4"] }]),
  );
  expect(addedByEach(r)).toEqual([
    ["one", "three"],
    ["two", "four"],
  ]);
  expect(log(r, "%an|%s|%b").filter(Boolean)).toEqual([
    "Author three|feat: add three|",
    "Author two|feat: add the rest|Both belong together.",
  ]);
});

test("text is the default output, and a dry run leaves even the objects alone", async () => {
  const r = threeCommits();
  r.write("b.js", "new\n");
  r.hook("pre-commit", "exit 1");
  const [before, objects] = [stateOf(r), r.git("count-objects", "-v")];
  const answer = JSON.stringify({ "0001": history([["k1"], ["k3", "b.js"], ["k2"]])["rewrite-plan"] });
  const { code, stdout } = await r.run(["rewrite", "--dry-run"]);
  const done = await r.run(["resume", /resume (\S+) --answer/.exec(stdout)[1], "--answer", "-"], { input: answer });
  expect([code, done.code, stateOf(r), r.git("count-objects", "-v")]).toEqual([10, 0, before, objects]);
  expect(done.stdout).toMatch(
    /would have 3 commits.*\n\w{7} feat: add one \(unchanged\)\nnew +feat: add three \(a.js, b.js\)/,
  );
});

test("the history that the branch has already changes nothing, an empty commit included", async () => {
  const r = threeCommits();
  r.git("commit", "-q", "--allow-empty", "-m", "ci: run again");
  const before = stateOf(r);
  const { json } = await rewrite(r, [["k1"], { message: "feat: add two", changes: ["k2"] }, ["k3"], ["k4"]]);
  expect([json.status, stateOf(r)]).toEqual(["ok", before]);
});

test("a plan may skip every commit, and changes that cancel make no commit", async () => {
  const r = threeCommits();
  r.git("revert", "--no-edit", "HEAD");
  const { json } = await rewrite(r, [["k1"], ["k2"], ["k3", "k4"]]);
  expect([json.warnings.join(), addedByEach(r)]).toEqual([expect.stringContaining("cancel"), [["one"], ["two"]]]);
  await rewrite(r, [], ["k1", "k2"]);
  expect([r.head(), r.status()]).toEqual([r.git("rev-parse", "main"), " M a.js"]);
});

test("staged content that the plan does not name stays staged, beside what it takes from the same file", async () => {
  const r = threeCommits();
  r.stage({ "a.js": lines({ ...COMMITTED, 2: "one, first try", 30: "staged" }), "b.js": "staged\n", "only.js": "x\n" });
  rmSync(join(r.dir, "only.js"));
  r.write("a.js", lines({ ...COMMITTED, 2: "one fixed", 30: "staged", 39: "unstaged" }));
  await rewrite(r, [["k1", "c4"], ["k3"]], ["k2"]);
  const added = (...args) => r.git("diff", ...args).match(/(?<=^\+)\w.*/gm);
  expect([added("--cached"), added()]).toEqual([
    ["staged", "staged", "x"],
    ["two", "unstaged"],
  ]);
});

test("a staged line stays staged when the plan takes its neighbour, in a new file too", async () => {
  const r = threeCommits();
  r.stage({ "a.js": lines({ ...COMMITTED, 2: "first try", 30: "taken", 31: "kept" }), "b.js": "taken\nkept\n1\n2\n" });
  r.write("a.js", lines({ ...COMMITTED, 2: "second try", 30: "taken", 31: "kept", 39: "unstaged" }));
  r.write("b.js", "taken\nkept\n1\n2\nunstaged\n");
  await rewrite(r, [["k1", "c4"], ["k2"], ["k3", part("c5", 1, "+taken"), part("b.js", "+taken", "+1", "+2")]]);
  const added = (...args) => r.git("diff", ...args).match(/(?<=^\+)\w.*/gm);
  expect([added("--cached"), added()]).toEqual([
    ["kept", "kept"],
    ["unstaged", "unstaged"],
  ]);
});

test("a skipped change with no file on disk stays staged, so that it is not lost", async () => {
  const r = repo({ files: { "far/a.js": "a\n", "near/b.js": "b\n" } });
  r.commit({ "far/a.js": "changed\n", "near/b.js": "changed\n" }, "feat: change both");
  r.git("sparse-checkout", "set", "near");
  await rewrite(r, [["k1"]], ["far/"]);
  expect(r.status()).toBe("M  far/a.js");
});

test("an edit follows its file across a rename and a change of mode", async () => {
  const r = threeCommits();
  r.git("mv", "a.js", "b.js");
  chmodSync(join(r.dir, "b.js"), 0o755);
  r.git("commit", "-qam", "refactor: rename it");
  r.write("b.js", lines({ ...COMMITTED, 2: "one fixed" }));
  await rewrite(r, [["k1", "c5"], ["k4"], ["k2"], ["k3"]]);
  expect(shasOf(r).map((sha) => r.git("ls-tree", sha).replace(/ .*\t/, " "))).toEqual([
    "100644 a.js",
    ...Array(3).fill("100755 b.js"),
  ]);
  expect([addedBy(r, shasOf(r)[0]), r.status()]).toEqual([["one fixed"], ""]);
});

test("BASE, --root, a subfolder and a detached HEAD each choose the range", async () => {
  const r = threeCommits({ "sub/b.js": "b\n" });
  r.git("checkout", "-q", "--detach");
  const pause = await r.run(["rewrite", "HEAD~2", "--output", "json"], { cwd: join(r.dir, "sub") });
  expect(requestsOf(pause)[0].commits.map(({ subject }) => subject)).toEqual(["feat: add two", "feat: add three"]);
  await r.answer(pause, history([["k1", "k2"]]));
  await rewrite(r, [["k1", "k2"], ["k3"]], undefined, ["--root"]);
  expect([r.subjects(), r.git("branch", "--show-current")]).toEqual([
    ["feat: add two", "chore: add the first files"],
    "",
  ]);
});

test("an edit during the pause voids the plan only if the plan takes from that file", async () => {
  const r = threeCommits();
  r.write("b.js", "first\n");
  r.write("c.js", "first\n");
  const plan = history([["k1", "b.js"], ["k2"], ["k3"]]);
  const pause = await startRewrite(r);
  r.write("b.js", "second\n");
  const again = await r.answer(pause, plan);
  expect(briefOf(again)).toContain("+second");
  r.write("c.js", "second\n");
  await r.answer(again, plan);
  expect([addedByEach(r)[0], r.status()]).toEqual([["one", "second"], "?? c.js"]);
});

test("notes follow their commits where git is set to copy them", async () => {
  const r = threeCommits();
  r.git("config", "notes.rewriteRef", "refs/notes/commits");
  r.git("notes", "add", "-m", "checked");
  await rewrite(r, [["k3"], ["k1"], ["k2"]]);
  expect(r.git("notes", "show", shasOf(r)[0])).toBe("checked");
});
