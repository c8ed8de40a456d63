import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tryTo } from "../support/day.ts";
import { holdOnce, startAnswering } from "../support/faults.ts";
import { BLOCK, folder, linesToReview, repo } from "../support/sandbox.ts";

const numbered = (edits = {}) => Array.from({ length: 60 }, (_, at) => `${edits[at] ?? `line ${at}`}\n`).join("");
const MESSAGE = ["--commit-message", "feat: add the thing"];
const TOKEN = `const t = "ghp_${"A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"}";\n`;
const BLOCKED = { "code-review": BLOCK };
const planOf = (groups, skip) => ({
  "commit-plan": { commits: groups.map((changes, at) => ({ message: `feat: add part ${at}`, changes })), skip },
});
const ship = (r, ...args) => r.json("ship", "--no-pull-request", ...args);
const review = async (r, answers, ...args) => r.answer(await r.json("review", ...args), answers);
const shownBy = (run) => (run.code === 10 ? linesToReview(run) : []);
const finish = (r, run, answers) => (run.code === 10 ? r.answer(run, answers) : run);
const warningsOf = (run) => run.json.warnings.join(" ");
const published = (origin, path) => (tryTo(origin, "show", `work:${path}`) ? origin.git("show", `work:${path}`) : "");

function setUp(files = {}) {
  const r = repo({ files: { "a.txt": numbered(), "b.txt": "b\n", ...files } });
  return { r, origin: r.remote() };
}

function onTrunk(r, work) {
  r.git("switch", "main");
  work();
  r.git("push", "origin", "main");
  r.git("switch", "work");
}

function singleBranchClone(r, origin) {
  r.git("clone", "-q", "--single-branch", origin.dir, "../clone");
  return folder(join(r.dir, "../clone"), r.env);
}

test.each([["ship", "--no-pull-request"], ["bridge"]])(
  "%s with paths reviews a commit that another agent made during the pause",
  async (...command) => {
    const { r, origin } = setUp();
    r.write("b.txt", "mine\n");
    const pause = await r.json(...command, "--", "b.txt");
    r.commit({ "x.txt": "unreviewed\n" });
    const next = await r.answer(pause);
    expect(published(origin, "x.txt")).toBe("");
    expect(shownBy(next)).toContain("+unreviewed");
  },
);

test.each(["SIGINT", "SIGKILL"])("a change discarded after %s in a split is not pushed", async (signal) => {
  const { r, origin } = setUp();
  const hold = holdOnce(r);
  r.hook(
    "pre-commit",
    `if git diff --cached --name-only | grep -q b.txt && [ ! -e ../hold ]; then ${hold.script}; exit 1; fi`,
  );
  r.write("a.txt", "kept\n");
  r.write("b.txt", "abandoned\n");
  const pause = await ship(r);
  const run = startAnswering(r, pause, planOf([["a.txt"], ["b.txt"]]));
  await hold.reached();
  run.child.kill(signal);
  if (signal === "SIGKILL") hold.release();
  await run.done;
  await hold.ended();
  r.git("reset", "--hard");
  await r.resume(pause);
  expect(published(origin, "b.txt")).not.toBe("abandoned");
});

test("an uncommitted fix does not get the refused commit past a pre-push hook", async () => {
  const { r, origin } = setUp();
  r.hook("pre-push", "! grep -q broken b.txt");
  r.write("b.txt", "broken\n");
  const refused = await r.answer(await ship(r));
  r.write("b.txt", "fixed\n");
  await r.resume(refused);
  expect(published(origin, "b.txt")).not.toBe("broken");
});

test("a file under a folder that replaces a file is not pushed unseen", async () => {
  const { r, origin } = setUp();
  rmSync(join(r.dir, "b.txt"));
  r.write("b.txt/inner", "unseen\n");
  r.write("n.txt", "n\n");
  const pause = await ship(r, "--split", "off", "--", "b.txt/inner", "n.txt");
  const shown = shownBy(pause);
  await finish(r, pause);
  expect(published(origin, "b.txt/inner") === "" || shown.includes("+unseen")).toBe(true);
});

test("a file under a folder that replaces a file is committed if the run succeeds, and nothing stays staged", async () => {
  const { r } = setUp();
  rmSync(join(r.dir, "b.txt"));
  r.write("b.txt/inner.js", "inner\n");
  r.write("n.js", "n\n");
  const done = await r.json("commit", ...MESSAGE, "--", "*.js");
  expect(r.git("diff", "--cached", "--name-only")).toBe("");
  expect(r.git("ls-tree", "-r", "--name-only", "HEAD").includes("inner.js")).toBe(done.code === 0);
});

test("ship during a merge shows a resolution that drops the trunk's change, and not the trunk's work", async () => {
  const { r } = setUp();
  r.commit({ "b.txt": "mine\n" });
  await r.answer(await r.json("push"));
  onTrunk(r, () => r.commit({ "b.txt": "their fix\n", "t.txt": "trunk work\n" }));
  tryTo(r, "merge", "main");
  r.stage({ "b.txt": "mine\n" });
  const shown = shownBy(await ship(r));
  expect.soft(shown).toContain("-their fix");
  expect.soft(shown).not.toContain("+trunk work");
});

test("a resolution that was reviewed during the merge is not shown again", async () => {
  const { r } = setUp();
  r.commit({ "b.txt": "mine\n" });
  await r.answer(await r.json("push"));
  onTrunk(r, () => r.commit({ "b.txt": "theirs\n" }));
  tryTo(r, "merge", "main");
  r.stage({ "b.txt": "both\n" });
  await review(r);
  r.git("commit", "--no-edit");
  expect(shownBy(await r.json("push"))).toEqual([]);
});

test("a token that the remote's trunk holds does not stop a merge of that trunk", async () => {
  const { r } = setUp();
  r.commit({ "x.txt": "mine\n" });
  onTrunk(r, () => r.commit({ "k.js": TOKEN }));
  r.git("merge", "--no-commit", "origin/main");
  expect((await ship(r)).json.error?.code).not.toBe("SECRET_DETECTED");
});

test("a blocked review of a branch does not pass because another branch is checked out", async () => {
  const { r } = setUp();
  r.commit({ "x.txt": "bad\n" });
  const blocked = await review(r, BLOCKED);
  r.git("switch", "main");
  expect((await r.resume(blocked)).json.status).not.toBe("passed");
});

test.each(["HEAD~1", "its id"])("after a block on an older commit, named as %s, the fix is shown", async (name) => {
  const { r } = setUp();
  r.commit({ "x.txt": "bad\n" });
  r.commit({ "y.txt": "unrelated\n" });
  const blocked = await review(r, BLOCKED, name === "HEAD~1" ? name : r.git("rev-parse", "HEAD~1"));
  r.commit({ "x.txt": "good\n" });
  expect(shownBy(await r.resume(blocked))).toEqual(["-bad", "+good"]);
});

test("a dismissal on a range does not pull in edits that were there before the review", async () => {
  const { r } = setUp();
  r.commit({ "x.txt": "bad\n" });
  r.write("b.txt", "unrelated\n");
  const blocked = await review(r, BLOCKED, "main..HEAD");
  expect(shownBy(await r.resume(blocked, ["--dismiss", "1", "--reason", "It is meant."]))).toEqual([]);
});

test("after a block and a rebase, the trunk's work is not shown as the fix", async () => {
  const { r } = setUp();
  r.commit({ "x.txt": "bad\n" });
  const blocked = await review(r, BLOCKED);
  onTrunk(r, () => r.commit({ "t.txt": "trunk work\n" }));
  r.git("rebase", "main");
  r.commit({ "x.txt": "good\n" });
  expect(shownBy(await r.resume(blocked))).not.toContain("+trunk work");
});

test.each([
  ["backup", "work"],
  ["origin", "work:wip"],
])("a blocked commit is not called reviewed after git push %s %s", async (remote, refspec) => {
  const { r } = setUp();
  r.remote("backup");
  r.commit({ "x.txt": "bad\n" });
  await review(r, BLOCKED);
  r.git("push", remote, refspec);
  expect((await r.json("push")).json.summary).not.toMatch(/^Reviewed/);
});

test.each(["hook", "block"])("what a plan skipped is reviewed if the plan after a %s commits it", async (stop) => {
  const { r, origin } = setUp();
  r.hook("pre-commit", "! grep -q lint b.txt");
  r.write("b.txt", "lint\n");
  r.write("debug.txt", "debug\n");
  const stopped = await r.answer(await ship(r), {
    ...planOf([["b.txt"]], ["debug.txt"]),
    ...(stop === "block" && BLOCKED),
  });
  r.write("b.txt", "fine\n");
  const pause = await r.resume(stopped);
  const shown = shownBy(pause);
  await r.answer(pause, planOf([["b.txt", "debug.txt"]]));
  expect(published(origin, "debug.txt") === "" || shown.includes("+debug")).toBe(true);
});

test("a left-out file that a hook adds is named as committed", async () => {
  const { r, origin } = setUp();
  r.hook("pre-commit", "git add -A");
  r.write("x.txt", "x\n");
  r.write(".env", "PIN=4711\n");
  const done = await finish(r, await r.answer(await ship(r)));
  expect(published(origin, ".env")).not.toBe("");
  expect(warningsOf(done)).toContain("Your git hook staged .env");
});

test("a skipped line that a hook stages again is reviewed, and named as committed", async () => {
  const { r, origin } = setUp();
  r.hook("pre-commit", "git diff --cached --name-only | xargs git add");
  r.write("a.txt", numbered({ 2: "good", 50: "debug" }));
  const again = await r.answer(await ship(r), planOf([["c1"]], ["c2"]));
  expect(shownBy(again)).toContain("+debug");
  expect(published(origin, "a.txt")).toBe("");
  expect(warningsOf(await r.answer(again))).toContain("Your git hook staged a.txt");
});

test("a hook's change of indentation is reviewed", async () => {
  const { r } = setUp();
  r.hook("pre-commit", "printf 'if ok:\\n    log()\\nwipe()\\n' > a.py; git add a.py");
  r.write("a.py", "if ok:\n    log()\n    wipe()\n");
  expect(shownBy(await r.answer(await ship(r)))).toContain("+wipe()");
});

test("a deleted file with brackets in its name is no glob", async () => {
  const { r } = setUp({ "app/[id]/page": "1\n", "app/i/page": "2\n" });
  rmSync(join(r.dir, "app/[id]"), { recursive: true });
  r.write("app/i/page", "another agent's\n");
  const done = await r.json("commit", ...MESSAGE, "--", "app/[id]/page");
  expect(done.json.commits[0].files).toEqual(["app/[id]/page"]);
});

test("--branch refuses a name that the remote has and the clone has not fetched", async () => {
  const { r, origin } = setUp();
  const clone = singleBranchClone(r, origin);
  r.git("push", "origin", "main:staging");
  clone.write("n.txt", "n\n");
  await finish(clone, await ship(clone, "--branch", "staging"));
  expect(origin.git("rev-parse", "staging")).toBe(origin.git("rev-parse", "main"));
});

test.each(["--branch main", "two remotes and no origin"])("ship does not commit on a trunk: %s", async (form) => {
  const { r } = setUp();
  r.git("switch", "main");
  r.remote("mirror");
  if (form !== "--branch main") r.git("remote", "rename", "origin", "github");
  const before = r.head();
  r.write("n.txt", "n\n");
  await finish(r, await ship(r, ...(form === "--branch main" ? form.split(" ") : [])));
  expect(r.git("rev-parse", "main")).toBe(before);
});

test("ship names an edit made during the review of its commits", async () => {
  const { r } = setUp();
  r.commit({ "x.txt": "bad\n" });
  const pause = await ship(r);
  r.write("x.txt", "fixed\n");
  expect(warningsOf(await r.answer(pause))).toContain("x.txt");
});

test("push does not say reviewed and pushed when all the work is uncommitted, and stay silent", async () => {
  const { r } = setUp();
  r.write("x.txt", "x\n");
  await review(r);
  const done = await r.json("push");
  expect(done.json.summary.startsWith("Reviewed and pushed") && warningsOf(done) === "").toBe(false);
});

test("our staging of named paths is not taken for the user's after kill -9", async () => {
  const { r } = setUp();
  const hold = holdOnce(r);
  r.hook("pre-commit", `${hold.script}; exit 1`);
  r.write("b.txt", "before the fix\n");
  const run = r.start(["commit", ...MESSAGE, "--", "b.txt"]);
  await hold.reached();
  run.child.kill("SIGKILL");
  hold.release();
  await run.done;
  await hold.ended();
  r.hook("pre-commit", "true");
  r.write("b.txt", "fixed\n");
  await r.json("commit", ...MESSAGE);
  expect(r.git("show", "HEAD:b.txt")).toBe("fixed");
});

test("a commit of named paths does not turn the rest of our staging into the user's", async () => {
  const { r } = setUp();
  r.write("b.txt", "before the fix\n");
  r.write("n.txt", "n\n");
  await r.answer(await r.bridge(["--no-commit"]));
  await r.json("commit", ...MESSAGE, "--", "n.txt");
  r.write("b.txt", "fixed\n");
  await r.json("commit", ...MESSAGE);
  expect(r.git("show", "HEAD:b.txt")).toBe("fixed");
});

test("undo of a commit that concluded a cherry-pick does not lose its author", async () => {
  const { r } = setUp();
  onTrunk(r, () => {
    r.stage({ "b.txt": "theirs\n" });
    r.git("commit", "--author=Ann <ann@example.com>", "-m", "fix: change b");
  });
  r.commit({ "b.txt": "mine\n" });
  tryTo(r, "cherry-pick", "main");
  r.stage({ "b.txt": "both\n" });
  await r.json("commit");
  if ((await r.json("undo")).code === 0) await finish(r, await r.json("commit"));
  expect(r.git("log", "-1", "--format=%an")).toBe("Ann");
});

test("a receipt counts after a clean rebase of a branch that renames the file", async () => {
  const { r } = setUp();
  r.git("mv", "a.txt", "z.txt");
  r.commit({ "z.txt": numbered({ 2: "mine" }) });
  await review(r);
  onTrunk(r, () => r.commit({ "a.txt": numbered({ 50: "theirs" }) }));
  r.git("rebase", "main");
  expect(shownBy(await r.json("push"))).toEqual([]);
});

test("thirteen reviewed edits of one file count after a clean rebase", async () => {
  const { r } = setUp();
  const edits = {};
  for (let at = 0; at < 13; at++) {
    edits[at * 3] = `edit ${at}`;
    r.stage({ "a.txt": numbered(edits) });
    await review(r);
    r.git("commit", "-m", `fix: edit ${at}`);
  }
  onTrunk(r, () => r.commit({ "a.txt": numbered({ 58: "theirs" }) }));
  r.git("rebase", "main");
  expect(shownBy(await r.json("push"))).toEqual([]);
});

test.each(["a commit", "a split's first commit"])(
  "ship goes on with %s when the refused rest is discarded",
  async (form) => {
    const { r } = setUp();
    r.hook("pre-commit", "! git diff --cached | grep -q bad");
    if (form === "a commit") r.commit({ "a.txt": "good\n" });
    else r.write("a.txt", "good\n");
    r.write("b.txt", "bad\n");
    const stopped = await r.answer(await ship(r), form === "a commit" ? BLOCKED : planOf([["a.txt"], ["b.txt"]]));
    r.git("restore", "b.txt");
    expect((await r.resume(stopped)).json.error?.hint ?? "").not.toContain("Make or stage a change");
  },
);

test.each(["b.txt", "*.txt"])("review -- %s on a clean tree finds the branch's change", async (path) => {
  const { r } = setUp();
  r.git("rm", "b.txt");
  r.git("commit", "-m", "chore: remove b");
  expect(shownBy(await r.json("review", "--", path))).toEqual(["-b"]);
});

test("push does not suggest a flag that it lacks", async () => {
  const { r } = setUp();
  r.commit({ "k.js": TOKEN });
  expect((await r.json("push")).json.error.hint).not.toContain("--no-push");
});

test("undo after git reset --hard does not ask to unstage from a clean index", async () => {
  const { r } = setUp();
  r.write("n.txt", "n\n");
  await r.json("commit", ...MESSAGE);
  r.git("reset", "--hard", "HEAD~");
  expect((await r.json("undo")).json.error.hint).not.toContain("Unstage");
});

test("undo puts back an intent to add", async () => {
  const { r } = setUp();
  r.write("n.txt", "n\n");
  r.git("add", "-N", "n.txt");
  await r.json("commit", ...MESSAGE);
  await r.json("undo");
  expect(r.status()).toBe(" A n.txt");
});

test.each([
  ["work", "is built on work, and holds its 1 unmerged commit"],
  ["main", "takes along 1 unmerged commit of main"],
])("a new branch from %s names the commits that it inherits, before and after the pause", async (from, words) => {
  const { r } = setUp();
  r.git("switch", from);
  r.commit({ "x.txt": "earlier\n" });
  r.write("n.txt", "n\n");
  const pause = await ship(r, "--branch", "second");
  expect(warningsOf(pause)).toContain(words);
  expect(warningsOf(await r.answer(pause))).toContain(words);
});

test("a new branch from a trunk that is up to date has no warning", async () => {
  const { r } = setUp();
  r.git("switch", "main");
  r.write("n.txt", "n\n");
  expect(warningsOf(await r.json("commit", ...MESSAGE, "--branch", "second"))).toBe("");
});

test("an answer under the id of a refused turn is named as stale", async () => {
  const { r } = setUp();
  r.write("n.txt", "n\n");
  const pause = await r.json("commit");
  const send = (text) =>
    r.run(["resume", pause.json.sessionPath, "--answer", "-", "--output", "text"], {
      input: JSON.stringify({ "0001": text }),
    });
  expect((await send("<commit message>")).stdout).not.toContain("closed");
  expect((await send("feat: add n")).stdout).toMatch(/^Your answers were for turns that are closed.*## 0002/s);
});

test("sync says when the target holds all of the branch, and undo names the branch of its run", async () => {
  const { r } = setUp();
  r.commit({ "x.txt": "x\n" });
  onTrunk(r, () => r.commit({ "x.txt": "x\n" }, "feat: squashed"));
  expect(warningsOf(await r.json("sync"))).toContain("holds all of work's work");
  r.git("switch", "main");
  expect((await r.json("undo")).json.error.message).toContain(
    "to main, and the last run that can be taken back was on work",
  );
});
