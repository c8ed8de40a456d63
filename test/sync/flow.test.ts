import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { contentsOf } from "../support/faults.ts";
import { lines } from "../support/plans.ts";
import { briefOf, repo } from "../support/sandbox.ts";
import { conflictsOf, resolve, stateOf, sync, team } from "./world.ts";

const FIRST = "chore: add the first files";

test("a dirty branch with conflicts in two commits is rebased in two calls, and undone in one", async () => {
  const { r, origin, mate } = team({ "a.js": lines(), "b.js": lines(), ".gitignore": "*.log\n" });
  r.commit({ "a.js": lines({ 5: "mine 5" }) }, "feat: five");
  r.commit({ "a.js": lines({ 5: "mine 5", 25: "mine 25" }) }, "feat: twenty-five");
  mate.push({ "a.js": lines({ 5: "theirs 5" }) }, "fix: their five");
  const main = mate.push({ "a.js": lines({ 5: "theirs 5", 15: "new", 25: "theirs 25" }) }, "fix: their twenty-five");
  r.stage({ "a.js": lines({ 5: "mine 5", 25: "mine 25", 32: "staged" }) });
  r.write("a.js", lines({ 5: "mine 5", 25: "mine 25", 32: "staged", 38: "edited" }));
  for (const path of ["b.js", "note.txt", "debug.log"]) r.write(path, "local\n");
  const before = stateOf(r);

  const pause = await sync(r);
  expect(conflictsOf(pause)).toEqual([
    { id: "x1", filePath: "a.js" },
    { id: "x2", filePath: "a.js" },
  ]);
  expect(briefOf(pause)).toContain(
    '<<<<<<< target "fix: their five"\ntheirs 5\n||||||| ancestor\nconst line5 = 5;\n=======\nmine 5\n>>>>>>> branch "feat: five"\n',
  );
  expect(briefOf(pause)).not.toContain("line12");
  expect(stateOf(r)).toEqual(before);

  const { json } = await resolve(r, pause, "both 5", { take: "branch" });
  expect(json).toMatchObject({ status: "ok", method: "rebase", headSha: r.head(), conflictedFiles: ["a.js"] });
  const merged = { 5: "both 5", 15: "new", 25: "mine 25" };
  expect(r.git("rev-parse", "HEAD~2")).toBe(main);
  expect(["HEAD~1:a.js", "HEAD:a.js", ":a.js"].map((name) => `${r.git("show", name)}\n`)).toEqual([
    lines({ ...merged, 25: "theirs 25" }),
    lines(merged),
    lines({ ...merged, 32: "staged" }),
  ]);
  expect(r.read("a.js")).toBe(lines({ ...merged, 32: "staged", 38: "edited" }));
  expect([r.status(), r.read("debug.log"), r.git("stash", "list")]).toEqual([before[2], "local\n", ""]);
  expect(origin.git("branch", "--list", "work")).toBe("");

  expect((await r.run(["undo"])).code).toBe(0);
  expect(stateOf(r)).toEqual(before);
});

test("it prints text, keeps authors and dates, and has nothing to do the second time", async () => {
  const { r, mate } = team();
  r.stage({ "mine.txt": "mine\n" });
  r.git("commit", "-qm", "feat: mine\n\n# not a comment", "--author=Old <old@example.com>", "--date=@1600000000 +0530");
  r.git("commit", "-qm", "chore: empty", "--allow-empty");
  const log = () => r.git("log", "-2", "--format=%an %ae %ai %B");
  const before = log();
  mate.push({ "theirs.txt": "theirs\n" });
  expect((await r.run(["sync"])).stdout).toBe(
    "Rebased work onto origin/main. Any uncommitted work is kept, and nothing was pushed.\n",
  );
  expect([log(), r.status(), r.git("diff-files")]).toEqual([before, "", ""]);
  const head = r.head();
  expect((await sync(r)).json).toMatchObject({ summary: "work is up to date with origin/main.", headSha: head });
});

test("a dry run changes nothing, not even a tracking ref, and names the conflicts", async () => {
  const { r, mate } = team();
  r.commit({ "a.js": lines({ 5: "mine" }) });
  mate.push({ "b.txt": "b\n" });
  const before = contentsOf(r.dir);
  expect((await sync(r, ["--dry-run"])).json).toMatchObject({ status: "ready", method: "rebase" });
  mate.push({ "a.js": lines({ 5: "theirs" }) });
  expect((await sync(r, ["--dry-run"])).json).toMatchObject({ status: "ready", conflictedFiles: ["a.js"] });
  expect(contentsOf(r.dir)).toEqual(before);
});

describe("the target", () => {
  test("is the local trunk where there is no remote", async () => {
    const r = repo();
    r.commit({ "mine.txt": "mine\n" }, "feat: mine");
    r.git("checkout", "-q", "main");
    r.commit({ "later.txt": "later\n" }, "feat: later");
    expect((await sync(r)).json.status).toBe("ok");
    r.git("checkout", "-q", "work");
    expect((await sync(r)).json.target).toBe("main");
    expect(r.subjects()).toEqual(["feat: mine", "feat: later", FIRST]);
  });

  test.each(["release/2", "origin/release/2"])("is fetched for --onto %s", async (onto) => {
    const { r, origin, mate } = team();
    origin.git("branch", "release/2", "main");
    const release = mate.push({ "r.txt": "r\n" }, "fix: release", "release/2");
    mate.push({ "m.txt": "m\n" });
    r.commit({ "mine.txt": "mine\n" });
    await sync(r, ["--onto", onto]);
    expect(r.git("rev-parse", "HEAD^")).toBe(release);
  });

  test("stays the one that --onto moved the branch to, through a push, until an undo", async () => {
    const { r, origin, mate } = team();
    const target = async () => (await r.json("status")).json.target;
    origin.git("branch", "dev", "main");
    mate.push({ "d.txt": "d\n" }, "feat: on dev", "dev");
    r.git("branch", "-qu", "origin/main");
    r.commit({ "mine.txt": "mine\n" }, "feat: mine");
    await sync(r, ["--onto", "dev"]);
    expect(await target()).toBe("dev");
    await r.run(["undo"]);
    expect(await target()).toBe("main");

    await sync(r, ["--onto", "dev"]);
    expect((await r.answer(await r.json("push"))).json.didPush).toBe(true);
    mate.push({ "m.txt": "m\n" });
    expect((await sync(r)).json).toMatchObject({ target: "origin/dev", method: null });
  });

  test("is the remote branch that the branch was cut from", async () => {
    const { r, origin, mate } = team();
    origin.git("branch", "release/2", "main");
    r.git("fetch", "-q");
    r.git("switch", "-qc", "fix", "origin/release/2");
    r.commit({ "mine.txt": "mine\n" });
    const release = mate.push({ "r.txt": "r\n" }, "fix: release", "release/2");
    await sync(r);
    expect(r.git("rev-parse", "HEAD^")).toBe(release);
  });

  test.each(["main", "release/2"])("is none on %s, which takes in only its remote's commits", async (trunk) => {
    const { r, origin, mate } = team();
    origin.git("branch", "release/2", "main");
    r.git("fetch", "-q");
    r.git("switch", "-q", trunk);
    const tips = {
      main: mate.push({ "m.txt": "m\n" }),
      "release/2": mate.push({ "r.txt": "r\n" }, "fix: r", "release/2"),
    };
    expect((await sync(r)).json).toMatchObject({ method: "fast-forward", target: null, headSha: tips[trunk] });
    r.commit({ "mine.txt": "mine\n" });
    const later = mate.push({ "later.txt": "later\n" }, "fix: later", trunk);
    await sync(r);
    expect(r.git("rev-parse", "HEAD^")).toBe(later);
  });
});

describe("commits that the target holds", () => {
  const squash = (mate, branch) =>
    mate.push(() => mate.git("merge", "-q", "--squash", `origin/${branch}`), "feat: squashed");

  test.each([
    ["as it is", undefined],
    ["and then changed", { 5: "changed after", 30: "other" }],
  ])("are dropped after a stack's parent is squashed %s", async (_, later) => {
    const { r, origin, mate } = team();
    r.commit({ "a.js": lines({ 5: "draft" }) }, "feat: parent one");
    r.commit({ "a.js": lines({ 5: "final" }), "p.txt": "p\n" }, "feat: parent two");
    r.git("push", "-q", "origin", "work");
    r.git("switch", "-qc", "child", "origin/work");
    r.commit({ "child.txt": "child\n" }, "feat: child");
    mate.push({ "a.js": lines({ 30: "other" }) });
    let main = squash(mate, "work");
    if (later) main = mate.push({ "a.js": lines(later) });
    origin.git("branch", "-D", "work");
    expect((await sync(r, ["--dry-run"])).json.target).toBe("origin/main");
    const { json } = await sync(r);
    expect(json.droppedCommits.map(({ subject }) => subject)).toEqual(["feat: parent one", "feat: parent two"]);
    expect([r.git("rev-parse", "HEAD^"), r.subjects()[0], r.status()]).toEqual([main, "feat: child", ""]);
  });

  test("are kept if their squash was reverted", async () => {
    const { r, mate } = team();
    r.commit({ "a.js": lines({ 5: "draft" }) });
    r.commit({ "a.js": lines({ 5: "final" }) });
    r.git("push", "-q", "origin", "work");
    squash(mate, "work");
    mate.push(() => mate.git("revert", "-n", "HEAD"));
    expect((await sync(r)).json.droppedCommits).toEqual([]);
    expect(r.read("a.js")).toBe(lines({ 5: "final" }));
  });

  test("are dropped after the stack's parent was amended", async () => {
    const { r, mate } = team();
    r.commit({ "a.js": lines({ 5: "draft" }) }, "feat: parent");
    r.git("push", "-q", "origin", "work");
    r.git("switch", "-qc", "child", "origin/work");
    r.commit({ "child.txt": "child\n" }, "feat: child");
    mate.git("fetch", "-q");
    mate.git("switch", "-q", "work");
    mate.stage({ "a.js": lines({ 5: "final" }) });
    mate.git("commit", "-q", "--amend", "--no-edit");
    mate.git("push", "-qf");
    expect((await sync(r)).code).toBe(0);
    expect([r.subjects(), r.read("a.js")]).toEqual([["feat: child", "feat: parent", FIRST], lines({ 5: "final" })]);
  });
});

describe("the remote branch", () => {
  function pushed() {
    const world = team();
    world.r.commit({ "a.js": lines({ 5: "pushed" }) }, "feat: pushed");
    world.r.git("push", "-qu", "origin", "work");
    return world;
  }

  test("gives its new commits, which keep their ids where they can", async () => {
    const { r, mate } = pushed();
    const theirs = mate.push({ "t.txt": "t\n" }, "feat: theirs", "work");
    r.commit({ "mine.txt": "mine\n" }, "feat: mine");
    expect((await sync(r)).json.takenCommitCount).toBe(1);
    expect(r.git("rev-parse", "HEAD^")).toBe(theirs);
    mate.push({ "u.txt": "u\n" }, "feat: more", "work");
    mate.push({ "m.txt": "m\n" }, "feat: main");
    await sync(r);
    const subjects = ["feat: mine", "feat: more", "feat: theirs", "feat: pushed", "feat: main", FIRST];
    expect(r.subjects()).toEqual(subjects);
    expect((await sync(r)).json.method).toBe(null);
  });

  test.each([
    ["our own amend", (r) => r.run(["commit", "--amend"])],
    ["git's amend", (r) => r.git("commit", "-q", "--amend", "--no-edit")],
  ])("is not taken back in after %s, but what was added to it is", async (_, amend) => {
    const { r, mate } = pushed();
    r.stage({ "a.js": lines({ 5: "amended" }) });
    await amend(r);
    expect(r.status()).toBe("");
    expect((await sync(r)).json).toMatchObject({ status: "ok", method: null });
    mate.push({ "t.txt": "t\n" }, "feat: theirs", "work");
    expect((await sync(r)).json.takenCommitCount).toBe(1);
    expect([r.subjects(), r.read("a.js")]).toEqual([["feat: theirs", "feat: pushed", FIRST], lines({ 5: "amended" })]);
    expect((await sync(r)).json.method).toBe(null);
  });

  test("does not take away a commit that someone forced off it", async () => {
    const { r, origin, mate } = pushed();
    origin.git("branch", "-f", "work", "main");
    mate.push({ "t.txt": "t\n" }, "feat: theirs", "work");
    await sync(r);
    expect(r.subjects()).toEqual(["feat: pushed", "feat: theirs", FIRST]);
  });
});

describe("merging", () => {
  test("--merge merges the remote branch and the target, and `take` still names the right side", async () => {
    const { r, mate } = team();
    r.commit({ "a.js": lines({ 5: "mine", 25: "mine" }) }, "feat: mine");
    r.git("push", "-q", "origin", "work");
    r.commit({ "local.txt": "local\n" });
    const head = r.head();
    const theirs = mate.push({ "t.txt": "t\n" }, "feat: theirs", "work");
    const main = mate.push({ "a.js": lines({ 5: "main", 25: "main" }) }, "feat: main");
    const pause = await sync(r, ["--merge"]);
    expect(briefOf(pause)).toMatch(/target "feat: main"\nmain\n[^>]*\nmine\n>+ branch "feat: mine"/);
    await resolve(r, pause, { take: "branch" }, { take: "target" });
    expect(r.git("rev-parse", "HEAD^^1", "HEAD^^2", "HEAD^2").split("\n")).toEqual([head, theirs, main]);
    expect([r.read("a.js"), r.status()]).toEqual([lines({ 5: "mine", 25: "main" }), ""]);
    expect((await r.run(["undo"])).json.undoneCommits).toHaveLength(2);
  });

  test("a branch that holds a merge is merged, so what only the merge holds stays", async () => {
    const { r, mate } = team();
    r.commit({ "mine.txt": "mine\n" });
    mate.push({ "one.txt": "one\n" });
    r.git("pull", "-q", "--no-rebase", "--no-commit", "origin", "main");
    r.commit({ "in-merge.txt": "only here\n" });
    mate.push({ "two.txt": "two\n" });
    expect((await sync(r)).json.method).toBe("merge");
    expect(["in-merge.txt", "two.txt"].map((path) => existsSync(join(r.dir, path)))).toEqual([true, true]);
  });
});
