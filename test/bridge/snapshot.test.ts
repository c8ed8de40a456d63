import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, holdOnce, interceptGit, readOnlyGit, startAnswering } from "../support/faults.ts";
import { briefOf, folder, repo } from "../support/sandbox.ts";

test("a file staged and then edited is committed as staged and left alone on disk", async () => {
  const r = repo();
  r.stage({ "a.txt": "staged\n" });
  r.write("a.txt", "edited before\n");
  const pause = await r.bridge();
  r.write("a.txt", "edited during\n");
  await r.answer(pause);
  expect([r.git("show", "HEAD:a.txt"), r.read("a.txt"), r.status()]).toEqual(["staged", "edited during\n", " M a.txt"]);
});

test("edits made during the pause stay out of an auto-staged commit", async () => {
  const r = repo();
  r.write("a.txt", "first\n");
  const pause = await r.bridge();
  r.write("a.txt", "later\n");
  r.write("b.txt", "later\n");
  expect((await r.answer(pause)).json.commits[0].files).toEqual(["a.txt"]);
  expect(r.git("show", "HEAD:a.txt")).toBe("first");
});

test("staging another file during the pause voids the answers", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const pause = await r.bridge();
  r.stage({ "b.txt": "unreviewed\n" });
  const again = await r.answer(pause);
  expect(again.json.pendingTurns.map(({ turnId }) => turnId)).toEqual(["0003", "0004"]);
  expect(briefOf(again)).toContain("+unreviewed");
  expect((await r.answer(pause)).code).toBe(10);
  expect((await r.answer(again)).json.commits[0].files).toEqual(["a.txt", "b.txt"]);
});

test.each([
  ["the branch is switched", ["checkout", "-q", "-b", "other"]],
  ["someone commits", ["commit", "-q", "--allow-empty", "--only", "-m", "theirs"]],
])("when %s during the pause, nothing is committed", async (_, move) => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const pause = await r.bridge();
  r.git(...move);
  const moved = await r.answer(pause);
  expect([moved.code, moved.json.error.code, r.status()]).toEqual([2, "REPOSITORY_MOVED", "A  a.txt"]);
});

test("a file staged while our hook runs stays out of the commit", async () => {
  const r = repo();
  const hold = holdOnce(r);
  r.hook("pre-commit", hold.script);
  r.stage({ "a.txt": "a\n" });
  const running = startAnswering(r, await r.bridge());
  await hold.reached();
  r.stage({ "late.txt": "late\n" });
  hold.release();
  expect((await running.done).json.commits[0].files).toEqual(["a.txt"]);
  expect(r.status()).toBe("A  late.txt");
});

test.each(["during our hook", "just before git starts"])("a commit made %s is never reverted", async (when) => {
  const r = repo();
  const hold = holdOnce(r);
  if (when === "during our hook") r.hook("pre-commit", hold.script);
  else Object.assign(r.env, interceptGit(r, "*commit\\ --quiet*", { before: hold.script }));
  r.stage({ "a.txt": "a\n" });
  const running = startAnswering(r, await r.bridge());
  await hold.reached();
  r.stage({ "theirs.txt": "theirs\n" });
  r.git("commit", "-q", "-m", "theirs", "theirs.txt");
  const theirs = r.head();
  hold.release();
  expect((await running.done).json).toMatchObject({ didCommit: false, error: { code: "REPOSITORY_MOVED" } });
  expect([r.head(), r.status()]).toEqual([theirs, "A  a.txt"]);
});

test.each(["staged", "unstaged"])(
  "with a read-only .git, a %s change is reviewed and the commit waits for approval",
  async (state) => {
    const r = repo();
    r.write("a.txt", "content\n");
    if (state === "staged") r.git("add", ".");
    const { options, restore } = readOnlyGit(r);
    const pause = await r.bridge([], options);
    const denied = await r.answer(pause, {}, [], options);
    restore();
    expect(briefOf(pause)).toContain("+content");
    expect(denied.json).toMatchObject({
      score: 9,
      error: { code: "RUNTIME_ERROR", message: expect.stringMatching(/approval/i) },
    });
    expect((await r.resume(pause)).json.didCommit).toBe(true);
    expect(r.status()).toBe("");
  },
);

test("a held index.lock stops no read, stops the commit resumably, and is never deleted", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const lock = r.write(".git/index.lock", "");
  const stopped = await r.answer(await r.bridge());
  expect(stopped.json.error).toMatchObject({ code: "RUNTIME_ERROR", message: expect.stringContaining("index.lock") });
  rmSync(lock);
  expect((await r.resume(stopped)).json.didCommit).toBe(true);
});

test.each([
  [["bridge", "--review-only"]],
  [["bridge", "--dry-run"]],
  [["commit-message", "generate"]],
  [["commit", "--dry-run", "--all", "--split", "off"]],
])("%j writes nothing under .git", async (words) => {
  const r = repo();
  r.git("config", "core.splitIndex", "true");
  r.stage({ "a.txt": "a\n", ".gitattributes": "*.bin -diff\n" });
  r.write("README.md", "edited\n");
  const before = contentsOf(join(r.dir, ".git"));
  const first = await r.run([...words, "--repo", "."]);
  expect((first.code === 10 ? await r.answer(first) : first).code).toBe(0);
  expect(contentsOf(join(r.dir, ".git"))).toEqual(before);
});

test("auto-staging leaves out credentials, nested repositories, huge files and the session", async () => {
  const r = repo();
  for (const path of [".env", "config/.env.local", "id_ed25519", ".env.example", "app.js", "nested/x"])
    r.write(path, "x=1\n");
  r.write("deploy", ["-----BEGIN OPENSSH PRIVATE", "KEY-----\n"].join(" "));
  r.git("-C", "nested", "init", "-q");
  truncateSync(r.write("dump.sql", ""), 51 * 1024 * 1024);
  rmSync(join(r.dir, "README.md"));
  const pause = await r.bridge(["--no-commit", "--session-base", "sessions"]);
  const { warnings } = (await r.answer(pause)).json;
  for (const name of [".env", "config/.env.local", "id_ed25519", "deploy", "nested/", "dump.sql"])
    expect(warnings.join()).toContain(`${name} (`);
  expect(r.git("diff", "--cached", "--name-status")).toBe("A\t.env.example\nD\tREADME.md\nA\tapp.js");
  expect(r.status()).not.toContain("sessions");
});

const PLACES = {
  "a subdirectory": (r) => {
    r.commit({ "deep/keep": "" });
    return join(r.dir, "deep");
  },
  "a linked worktree": (r) => {
    r.git("worktree", "add", "-q", "-b", "side", "../linked");
    return join(r.dir, "../linked");
  },
  "a submodule": (r) => {
    r.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", r.dir, "sub");
    return join(r.dir, "sub");
  },
  "a repository with no commit": (r) => {
    r.git("init", "-q", "../fresh");
    return join(r.dir, "../fresh");
  },
  "a SHA-256 repository with no commit": (r) => {
    r.git("init", "-q", "--object-format=sha256", "../fresh");
    return join(r.dir, "../fresh");
  },
  "a sparse checkout": (r) => {
    r.commit({ "in/a": "a", "out/b": "b" });
    r.git("sparse-checkout", "set", "--sparse-index", "in");
    return join(r.dir, "in");
  },
  "a repository with reflogs off and an intent-to-add file": (r) => {
    r.git("config", "core.logAllRefUpdates", "false");
    rmSync(join(r.dir, ".git/logs"), { recursive: true });
    r.write("new.txt", "");
    r.git("add", "-N", "new.txt");
    return r.dir;
  },
};

test.each(Object.keys(PLACES))("a run from %s commits as usual", async (place) => {
  const r = repo();
  const here = folder(PLACES[place](r), r.env);
  here.write("new.txt", "new\n");
  const done = await here.answer(await here.run(["bridge", "--repo", ".", "--no-push"]));
  expect(done.json.commits).toMatchObject([
    { sha: here.git("rev-parse", "HEAD"), files: [expect.stringMatching(/new\.txt$/)] },
  ]);
  expect(here.git("status", "--porcelain")).toBe("");
});

test("conflicts block before anything is staged; the resolved merge keeps its parents and message, unsplit", async () => {
  const r = repo();
  r.commit({ "README.md": "ours\n" });
  r.git("checkout", "-q", "-b", "side", "main");
  r.commit({ "README.md": "theirs\n", "extra.txt": "extra\n" });
  r.git("checkout", "-q", "work");
  expect(() => r.git("merge", "side")).toThrow();
  const before = r.status();
  expect((await r.bridge()).json).toMatchObject({ sessionPath: null, error: { code: "UNRESOLVED_CONFLICTS" } });
  expect(r.status()).toBe(before);

  r.stage({ "README.md": "both\n" });
  const pause = await r.bridge(["--split", "hunks"]);
  // The staged diff, and the resolution beside both sides.
  expect(pause.json.pendingTurns).toMatchObject([{ purpose: "code-review" }, { purpose: "code-review" }]);
  await r.answer(pause);
  expect(r.git("log", "-1", "--format=%B")).toBe("Merge branch 'side' into work");
  expect(r.git("log", "-1", "--format=%P").split(" ")).toHaveLength(2);
  expect((await r.run(["undo"])).json.error.message).toContain("merge");
});

test("a commit during a rebase is not split, and the rebase can go on", async () => {
  const r = repo();
  r.commit({ "README.md": "ours\n", "extra.txt": "extra\n" }, "feat: ours");
  r.git("checkout", "-q", "main");
  r.commit({ "README.md": "theirs\n" }, "feat: theirs");
  r.git("checkout", "-q", "work");
  expect(() => r.git("rebase", "main")).toThrow();
  r.stage({ "README.md": "both\n" });
  expect((await r.run(["commit", "--split", "files"])).json.commits).toHaveLength(1);
  r.git("-c", "core.editor=true", "rebase", "--continue");
  expect(r.subjects().slice(0, 2)).toEqual(["feat: ours", "feat: theirs"]);
  expect(r.git("branch", "--show-current")).toBe("work");
});

test("unusual names and messages are shown readably and stored exactly", async () => {
  const r = repo();
  const names = ["with space.txt", 'quo"te.txt', "$(touch pwned).txt", "-rf", "new\nline.txt", "中文.txt", "*"];
  for (const name of names) r.write(name, "content\n");
  const message = `fix: keep \`ticks\` and $(touch pwned)\n\n# not a comment\nhttps://example.com/${"long/".repeat(40)}`;
  const pause = await r.bridge(["--commit-message", message]);
  for (const shown of ["=== 中文.txt", '=== "new\\nline.txt"', "=== with space.txt"])
    expect(briefOf(pause)).toContain(shown);
  expect((await r.answer(pause)).json.commits[0].files.sort()).toEqual(names.sort());
  expect([r.git("log", "-1", "--format=%B"), r.status()]).toEqual([message, ""]);
});

test("a change of the staged content is noticed in an index that has no checksum", async () => {
  const r = repo();
  const index = join(r.dir, ".git/index");
  const stage = (text) => {
    r.stage({ "a.js": text });
    const bytes = readFileSync(index);
    writeFileSync(index, bytes.fill(0, bytes.length - 20));
  };
  stage("reviewed\n");
  const pause = await r.bridge();
  stage("swapped\n");
  const again = await r.answer(pause);
  expect(again.code).toBe(10);
  expect(briefOf(again)).toContain("+swapped");
});
