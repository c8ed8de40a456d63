import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, interceptGit } from "../support/faults.ts";
import { addedBy, lines, plan } from "../support/plans.ts";
import { BLOCK, briefOf, linesToReview, purposesOf, repo } from "../support/sandbox.ts";

function withRemote(options) {
  const r = repo(options);
  return { ...r, origin: r.remote(), current: () => r.git("branch", "--show-current") };
}

test("from the trunk, one pause names a branch, commits there and pushes it", async () => {
  const r = withRemote({ branch: "main" });
  const main = r.head();
  r.write("a.js", "a\n");
  const pause = await r.json("ship");
  expect(purposesOf(pause)).toEqual(["branch-name", "commit-message", "code-review"]);
  expect([briefOf(pause).match(/^\+a$/gm).length, r.current()]).toEqual([1, "main"]);
  expect((await r.answer(pause)).json).toMatchObject({ status: "passed", didCommit: true, didPush: true });
  expect([r.current(), r.git("rev-parse", "main"), r.origin.git("rev-parse", "feat/the-thing"), r.status()]).toEqual([
    "feat/the-thing",
    main,
    r.head(),
    "",
  ]);
});

test("commits on the trunk or on no branch are shipped on a new branch", async () => {
  for (const leave of [[], ["switch", "-q", "--detach"]]) {
    const r = withRemote({ branch: "main" });
    if (leave.length > 0) r.git(...leave);
    r.commit({ "a.js": "a\n" });
    const pause = await r.json("ship");
    expect(purposesOf(pause)).toEqual(["branch-name", "code-review"]);
    await r.answer(pause);
    expect([r.origin.git("rev-parse", "feat/the-thing"), r.origin.git("rev-list", "--count", "main")]).toEqual([
      r.head(),
      "1",
    ]);
  }
});

test("a trunk is published only with --to-trunk, whatever git.autoPush says", async () => {
  const r = withRemote({ branch: "main" });
  r.commit({ "a.js": "a\n" });
  expect((await r.json("push", "--set", "git.autoPush=true")).json.error.message).toContain("--to-trunk");
  r.write("b.js", "b\n");
  await r.answer(await r.json("ship", "--to-trunk"));
  expect([r.current(), r.origin.git("rev-parse", "main")]).toEqual(["main", r.head()]);
});

test("a default branch of another name is a trunk, and a trunk with no remote is committed on", async () => {
  const r = withRemote({ branch: "production" });
  r.git("push", "-q", "origin", "production");
  r.origin.git("symbolic-ref", "HEAD", "refs/heads/production");
  r.write("a.js", "a\n");
  expect(purposesOf(await r.json("ship"))).toContain("branch-name");
  const alone = repo({ branch: "main" });
  alone.write("a.js", "a\n");
  expect((await alone.answer(await alone.json("ship"))).json).toMatchObject({ didCommit: true, didPush: false });
});

test("a taken or invalid name is an error for the flag and a correction for the agent", async () => {
  const r = withRemote({ branch: "main" });
  r.git("branch", "fix");
  r.git("push", "-q", "origin", "main:theirs");
  r.write("a.js", "a\n");
  const before = contentsOf(join(r.dir, ".git"));
  for (const name of ["fix", "fix/more", "theirs", "two words", "master", "a..b", ""]) {
    for (const command of ["ship", "commit"]) expect((await r.json(command, `--branch=${name}`)).code).toBe(3);
  }
  expect(contentsOf(join(r.dir, ".git"))).toEqual(before);
  const again = await r.answer(await r.json("ship"), { "branch-name": "theirs" });
  expect([purposesOf(again), briefOf(again).includes("is taken")]).toEqual([["branch-name"], true]);
});

test("commit --branch takes its ticket, and undo goes back", async () => {
  const r = repo({ branch: "main" });
  r.write("a.js", "a\n");
  await r.answer(await r.run(["commit", "--branch", "fix/PROJ-7-a"]));
  expect([r.git("branch", "--show-current"), r.subjects()[0]]).toEqual([
    "fix/PROJ-7-a",
    "feat: add the thing (PROJ-7)",
  ]);
  await r.run(["undo"]);
  expect([r.git("branch"), r.status()]).toEqual(["* main", "?? a.js"]);
});

test.each(
  ["update-ref", "symbolic-ref"].flatMap((verb) => [
    [verb, "before"],
    [verb, "after"],
  ]),
)("a kill at %s (%s) still makes one branch and one commit", async (verb, when) => {
  const r = withRemote({ branch: "main" });
  r.write("a.js", "a\n");
  const pause = await r.json("ship");
  const env = interceptGit(r, `*${verb}\\ -m*`, { [when]: "kill -9 $PPID; exit 1" });
  expect((await r.answer(pause, {}, [], { env })).signal).toBe("SIGKILL");
  expect((await r.resume(pause)).json.didPush).toBe(true);
  expect([r.current(), r.subjects().length, r.status()]).toEqual(["feat/the-thing", 2, ""]);
});

test("with nothing to do, or in a dry run, nothing changes", async () => {
  const r = withRemote({ branch: "main" });
  expect((await r.json("ship")).json.error.code).toBe("NO_CHANGES");
  r.git("switch", "-qc", "work");
  r.commit({ "a.js": "a\n" });
  r.write("b.js", "b\n");
  const before = contentsOf(join(r.dir, "..", "repo-origin.git"));
  const own = contentsOf(join(r.dir, ".git"));
  for (const command of ["ship", "push", "review"])
    expect((await r.json(command, "--dry-run")).json.status).toBe("ready");
  expect([contentsOf(r.origin.dir), contentsOf(join(r.dir, ".git"))]).toEqual([before, own]);
});

test("a block on shipped commits is fixed in the work tree, and only the fix is reviewed", async () => {
  const r = withRemote();
  r.commit({ "a.js": lines({ 5: "bug" }) });
  const blocked = await r.answer(await r.json("ship"), { "code-review": BLOCK });
  r.write("a.js", lines({ 5: "fixed" }));
  const pause = await r.resume(blocked);
  expect(linesToReview(pause)).toEqual(["-bug", "+fixed"]);
  expect((await r.answer(pause)).json.didPush).toBe(true);
  expect(r.origin.git("rev-parse", "work")).toBe(r.head());
});

test("push says when there is nothing new, and names sync when the remote has moved", async () => {
  const r = withRemote();
  r.commit({ "a.js": "a\n" });
  await r.answer(await r.json("push"));
  expect((await r.json("push")).json).toMatchObject({ status: "passed", didPush: false });
  r.origin.git(
    "update-ref",
    "refs/heads/work",
    r.origin.git("commit-tree", "-p", "work", "-m", "theirs", "work^{tree}"),
  );
  r.commit({ "b.js": "b\n" });
  expect((await r.json("push")).json.error.hint).toContain("sync");
});

test("paths take the work tree's state, and leave other staging alone", async () => {
  const r = repo({ files: { "src/a.js": "a\n", "src/gone.js": "gone\n", ".gitignore": "*.log\n" } });
  r.stage({ "src/a.js": "staged\n", "theirs.js": "theirs\n" });
  r.git("rm", "-q", "src/gone.js");
  for (const path of ["src/a.js", "src/new.js", "src/.env", "src/x.log", "app/[id].js", "app/i.js", "deep/b.md"])
    r.write(path, "new\n");
  const { json } = await r.json("commit", "--verbatim", "fix: mend", "--", "src", "app/[id].js", "*.md");
  expect(json.commits[0].files).toEqual(["app/[id].js", "deep/b.md", "src/a.js", "src/gone.js", "src/new.js"]);
  expect([json.warnings.join().includes("src/.env"), r.status()]).toEqual([
    true,
    "A  theirs.js\n?? app/i.js\n?? src/.env",
  ]);
  const inFolder = await r.run(["commit", "--verbatim", "fix: more", "--", "i.js"], { cwd: join(r.dir, "app") });
  expect(inFolder.json.commits[0].files).toEqual(["app/i.js"]);
});

test.each([
  ["typo.js", "matches no changed file"],
  ["*.py", "matches no changed file"],
  ["x.log", "ignores"],
  ["../outside", "not inside"],
])("the path %s is a clear error", async (path, cause) => {
  const r = repo({ files: { ".gitignore": "*.log\n" } });
  for (const name of ["a.js", "x.log"]) r.write(name, "new\n");
  for (const command of ["commit", "review", "ship", "bridge"]) {
    expect((await r.json(command, "--", "a.js", path)).json.error).toMatchObject({
      code: "CONFIG_ERROR",
      message: expect.stringContaining(cause),
    });
  }
  expect(r.status()).toBe("?? a.js");
});

test("two agents share a work tree, unless one commits the other's file", async () => {
  const r = withRemote();
  for (const name of ["a.js", "b.js", "c.js"]) r.write(name, `${name}\n`);
  const [a, b, c] = await Promise.all(["a.js", "b.js", "c.js"].map((name) => r.json("ship", "--", name)));
  r.stage({ "staged.js": "staged\n" });
  expect((await r.answer(b)).json.commits[0].files).toEqual(["b.js"]);
  expect((await r.answer(a)).json).toMatchObject({ commits: [{ files: ["a.js"] }], didPush: true });
  await r.run(["commit", "--verbatim", "fix: take it", "--", "c.js"]);
  expect((await r.answer(c)).json.error.code).toBe("REPOSITORY_MOVED");
  expect(r.status()).toBe("A  staged.js");
});

test("a skipped line stays in the work tree, unstaged and without a receipt", async () => {
  const r = withRemote({ files: { "a.js": lines() } });
  r.write("a.js", lines({ 5: "real\ndebug", 30: "more" }));
  const pause = await r.json("ship");
  expect(briefOf(pause)).toContain("judge only what it commits");
  const answer = { "commit-plan": { ...plan(["a.js"])["commit-plan"], skip: [{ change: "c1", lines: ["+debug"] }] } };
  expect((await r.answer(pause, answer)).json).toMatchObject({
    didPush: true,
    warnings: expect.arrayContaining([expect.stringContaining("Left uncommitted")]),
  });
  expect([addedBy(r, "HEAD"), r.status()]).toEqual([["real", "more"], " M a.js"]);
  expect(linesToReview(await r.json("ship"))).toEqual(["+debug"]);
});
