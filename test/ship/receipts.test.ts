import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, readOnlyGit } from "../support/faults.ts";
import { lines, plan } from "../support/plans.ts";
import { BLOCK, linesToReview, PASS, purposesOf, repo } from "../support/sandbox.ts";

const EDITS = { 5: "first", 30: "second" };

/** A branch whose uncommitted change has passed a review. */
async function reviewed({ answer = PASS, before = lines(), after = lines(EDITS) } = {}) {
  const r = repo({ files: { "a.js": before, "b.js": before } });
  const origin = r.remote();
  r.write("a.js", after);
  await r.answer(await r.json("review"), { "code-review": answer });
  return { ...r, origin, commitAll: (...args) => r.git("commit", "-qam", "fix: mend", ...args) };
}

/** What `push` shows for review, or nothing if it pushes in one call. */
async function unreviewed(r, ...flags) {
  const result = await r.json("push", ...flags);
  if (result.code === 10) return linesToReview(result);
  expect(result.json).toMatchObject({ error: null, didPush: true });
  return [];
}

function moveMain(r, files) {
  r.git("switch", "-q", "main");
  r.commit(files);
  r.git("push", "-q", "origin", "main");
  r.git("switch", "-q", "work");
}

test("after a passed review, ship asks only for a plan", async () => {
  const r = await reviewed();
  const pause = await r.json("ship");
  expect(purposesOf(pause)).toEqual(["commit-plan"]);
  expect((await r.answer(pause, plan(["c2"], ["c1"]))).json).toMatchObject({ didPush: true, score: 9 });
});

test("bridge and review always review what they are given", async () => {
  const r = await reviewed();
  for (const command of ["bridge", "review"]) expect(linesToReview(await r.json(command))).toContain("+first");
});

const KEEPS = {
  "a plain commit": (r) => r.commitAll(),
  "a commit of one hunk": (r) => r.commit({ "a.js": lines({ 30: "second" }) }),
  "a rebase over the lines beside it": (r) => {
    r.commitAll();
    moveMain(r, { "a.js": lines({ 0: "new\nlines", 7: "theirs" }) });
    r.git("rebase", "-q", "main");
  },
  "a merge of the trunk": (r) => {
    r.commitAll();
    r.git("push", "-q", "origin", "work");
    moveMain(r, { "a.js": lines({ 15: "theirs" }) });
    r.git("merge", "-q", "--no-edit", "main");
  },
  "a second review, a rebase and a squash": async (r) => {
    r.commitAll();
    r.write("a.js", lines({ ...EDITS, 5: "again" }));
    await r.answer(await r.bridge(["--no-push"]));
    moveMain(r, { "a.js": lines({ 15: "theirs" }) });
    r.git("rebase", "-q", "main");
    r.git("reset", "-q", "--soft", "main");
    r.commitAll();
  },
  "a reboot": (r) => {
    r.commitAll();
    rmSync(r.env.TMPDIR, { recursive: true });
  },
};

test.each(Object.keys(KEEPS))("a receipt counts after %s", async (change) => {
  const r = await reviewed();
  await KEEPS[change](r);
  expect(await unreviewed(r)).toEqual([]);
});

test.each([
  ["an edit", { "a.js": lines({ ...EDITS, 5: "changed" }) }, ["-first", "+changed"]],
  ["white space", { "a.js": lines({ ...EDITS, 5: "first " }) }, ["-first", "+first "]],
  ["one more hunk", { "a.js": lines({ ...EDITS, 15: "third" }) }, ["-const line15 = 15;", "+third"]],
  ["another file", { "a.js": lines(EDITS), "b.js": lines({ 5: "first" }) }, ["-const line5 = 5;", "+first"]],
])("after %s, only that is shown", async (_, files, expected) => {
  const r = await reviewed();
  r.commit(files);
  expect(await unreviewed(r)).toEqual(expected);
});

test("the same line between the same neighbours in another place is shown", async () => {
  const block = (name, extra = "") => `${name}\n${"pad\n".repeat(4)}${extra}${"end\n".repeat(4)}`;
  const r = await reviewed({ before: block("a") + block("b"), after: block("a", "allow();\n") + block("b") });
  r.commit({ "a.js": block("a") + block("b", "allow();\n") });
  expect(await unreviewed(r)).toContain("+allow();");
});

test("a change of mode needs its own review", async () => {
  const r = await reviewed();
  chmodSync(join(r.dir, "a.js"), 0o755);
  r.commitAll();
  expect((await r.json("push")).code).toBe(10);
});

test("a conflict's resolution is shown, and the trunk's other work is not", async () => {
  const r = await reviewed();
  r.commitAll();
  await unreviewed(r);
  moveMain(r, { "a.js": lines({ 5: "theirs", 15: "more of theirs" }) });
  expect(() => r.git("merge", "main")).toThrow();
  r.commit({ "a.js": lines({ ...EDITS, 5: "resolved", 15: "more of theirs" }) });
  expect((await unreviewed(r)).filter((line) => line.startsWith("+"))).toEqual(["+resolved"]);
});

test("what came from another remote is not reviewed", async () => {
  const r = await reviewed();
  r.commitAll();
  r.git("switch", "-q", "main");
  r.commit({ "theirs.js": "theirs\n" });
  r.remote("upstream");
  r.git("rebase", "-q", "main", "work");
  expect(await unreviewed(r)).toEqual([]);
});

test("a score that no longer passes, a later block and an exclusion leave no receipt", async () => {
  const r = await reviewed({ answer: { ...PASS, score: 7 } });
  r.commitAll();
  expect(await unreviewed(r, "--set", "review.threshold=7")).toContain("+first");
  await r.answer(await r.json("review"), { "code-review": BLOCK });
  expect(await unreviewed(r)).toContain("+first");
  await r.answer(await r.json("review", "--set", "review.exclude=a.js"));
  expect(await unreviewed(r)).toContain("+first");
});

test("a blocked change that commit took is reviewed by the next bridge, in the same pause", async () => {
  const r = await reviewed({ answer: BLOCK });
  await r.run(["commit", "--verbatim", "fix: sneak it in"]);
  r.write("c.js", "new\n");
  const pause = await r.bridge();
  expect(linesToReview(pause)).toEqual(expect.arrayContaining(["+new", "+first"]));
  const judge = ({ messages }) => (messages[1].content.includes("\n+first") ? BLOCK : PASS);
  const blocked = await r.answer(pause, { "code-review": judge });
  expect([blocked.code, r.origin.git("branch")]).toEqual([2, "* main"]);
  r.write("a.js", lines({ ...EDITS, 5: "fixed" }));
  const fix = await r.resume(blocked);
  expect(linesToReview(fix)).toEqual(["-first", "+fixed"]);
  expect((await r.answer(fix)).json.didPush).toBe(true);
});

test("with review.unpushed off, earlier commits are listed and not called reviewed", async () => {
  const r = await reviewed();
  r.commitAll();
  r.commit({ "plain.js": "plain\n" }, "fix: by hand");
  const sha = r.head();
  r.write("c.js", "new\n");
  const pause = await r.bridge(["--set", "review.unpushed=false"]);
  expect(linesToReview(pause)).toEqual(["+new"]);
  const { json } = await r.answer(pause);
  expect(json).toMatchObject({ didPush: true, unreviewedCommits: [{ sha, subject: "fix: by hand" }] });
  expect(json.summary).not.toMatch(/reviewed/i);
});

const storeOf = (r) => Object.keys(contentsOf(r.env.HOME)).find((path) => path.endsWith(".receipts"));

test("the store holds no source, and a damaged one costs a review", async () => {
  const r = await reviewed();
  r.commitAll();
  const whole = readFileSync(storeOf(r), "utf8");
  expect(whole).not.toContain("first");
  for (const damaged of [whole.slice(0, -3), "\0\xff garbage\t\t", whole.replace("\t9 ", "\t99 ")]) {
    writeFileSync(storeOf(r), damaged);
    expect(await unreviewed(r)).toContain("+first");
  }
  await r.answer(await r.json("review"));
  expect(await unreviewed(r)).toEqual([]);
});

test("the store is bounded, and keeps recent receipts", async () => {
  const r = await reviewed();
  for (const _ of [1, 2, 3]) {
    writeFileSync(storeOf(r), "x".repeat(9_000_000), { flag: "a" });
    await r.answer(await r.json("review"));
  }
  const sizes = Object.entries(contentsOf(r.env.HOME))
    .filter(([path]) => path.includes(".receipts"))
    .map(([, text]) => text.length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(10_000_000);
  r.commitAll();
  expect(await unreviewed(r)).toEqual([]);
});

test.each(["writable", "missing"])("a review with a read-only .git and a %s home leaves a receipt", async (home) => {
  const r = repo();
  r.remote();
  r.write("a.js", "a\n");
  if (home === "missing") r.env.HOME = `${r.dir}/.git/cannot-be-made`;
  const { options, restore } = readOnlyGit(r);
  await r.answer(await r.run(["review", "--output", "json"], options), {}, [], options);
  restore();
  expect(r.status()).toBe("?? a.js");
  r.commit({ "a.js": "a\n" });
  expect(await unreviewed(r)).toEqual([]);
});
