import { expect, test } from "vitest";
import { madeUp } from "../secrets/credentials.ts";
import { contentsOf } from "../support/faults.ts";
import { lines } from "../support/plans.ts";
import { BLOCK, briefOf, linesToReview, PASS, repo, requestsOf } from "../support/sandbox.ts";

const shown = async (r, ...args) => linesToReview(await r.json("review", ...args));

test("it takes what is staged, else every change, else the branch, or a range", async () => {
  const r = repo();
  r.commit({ "a.js": "one\n" });
  r.commit({ "b.js": "two\n" });
  r.git("switch", "-q", "main");
  r.commit({ "theirs.js": "theirs\n" });
  r.git("switch", "-q", "work");
  for (const range of [[], ["main..work"], ["main...HEAD"], ["main.."]])
    expect(await shown(r, ...range)).toEqual(["+one", "+two"]);
  expect([await shown(r, "HEAD~"), await shown(r, "main..", "--", "b.js")]).toEqual([["+one"], ["+two"]]);
  r.write("c.js", "three\n");
  expect(await shown(r)).toEqual(["+three"]);
  r.stage({ "d.js": "four\n" });
  expect([await shown(r), await shown(r, "--", "c.js"), await shown(r, "--all")]).toEqual([
    ["+four"],
    ["+three"],
    ["+three", "+four"],
  ]);
  expect(r.status()).toBe("A  d.js\n?? c.js");
});

test.each([
  ["nowhere", 3],
  ["main..nowhere", 3],
  ["README.md", 3],
  ["HEAD^{tree}", 3],
  ["main..--output=x", 3],
  ["main..work", 2],
])("the range %s is refused", async (range, code) => {
  const r = repo();
  const before = contentsOf(r.dir);
  expect([(await r.json("review", range)).code, contentsOf(r.dir)]).toEqual([code, before]);
});

test.each(["committed", "uncommitted"])("after a block on commits, only the %s fix is reviewed", async (state) => {
  const r = repo();
  r.remote();
  r.commit({ "a.js": lines({ 5: "bug" }) });
  const blocked = await r.answer(await r.json("review"), { "code-review": BLOCK });
  expect((await r.resume(blocked)).code).toBe(2);
  r.write("a.js", lines({ 5: "fixed" }));
  if (state === "committed") r.git("commit", "-qam", "fix: mend");
  const pause = await r.resume(blocked);
  expect([linesToReview(pause), briefOf(pause).includes("It loses data.")]).toEqual([["-bug", "+fixed"], true]);
  expect((await r.answer(pause)).code).toBe(0);
  r.git("commit", "-qam", "fix: mend", "--allow-empty");
  expect((await r.json("push")).json.didPush).toBe(true);
});

test("a secret in the commits is shown to nobody", async () => {
  const r = repo();
  r.commit({ "a.js": `const token = "${madeUp("GitHub token").value}";\n` });
  expect((await r.json("review")).json).toMatchObject({ sessionPath: null, error: { code: "SECRET_DETECTED" } });
});

test("the task names the instructions nearest to each changed file", async () => {
  const r = repo({ files: { "AGENTS.md": "x", "web/CLAUDE.md": "x", "api/AGENTS.md": "x" } });
  r.write("web/deep/a.js", "a\n");
  expect(briefOf(await r.json("review"))).toContain("Apply the rules in web/CLAUDE.md.");
  r.write("b.js", "b\n");
  expect(briefOf(await r.json("review"))).toContain("Apply the rules in AGENTS.md, web/CLAUDE.md.");
});

test.each([
  [{ ...PASS, decision: "block" }, "the decision", []],
  [{ ...PASS, details: [{ severity: "P0", message: "Loses data." }] }, "P0", []],
  [{ ...PASS, score: 7, details: [{ severity: "p1", message: "Wrong." }] }, "P1", []],
  [{ ...PASS, details: [{ severity: "P2", message: "Rare." }] }, "P2", ["--set", "review.threshold=8"]],
])("the answer %j is corrected twice, and then blocks", async (answer, cause, flags) => {
  const r = repo();
  r.write("a.js", "a\n");
  let result = await r.bridge(flags);
  for (const attempt of [2, 3]) {
    result = await r.answer(result, { "code-review": answer });
    expect([requestsOf(result)[0].attempt, briefOf(result)]).toEqual([attempt, expect.stringContaining(cause)]);
  }
  const { json } = await r.answer(result, { "code-review": answer });
  expect(json).toMatchObject({ reviewDecision: "block", didCommit: false, error: { code: "REVIEW_BLOCKED" } });
});

const TWO_FINDINGS = {
  score: 2,
  summary: "Two defects.",
  details: [
    { severity: "P2", message: "Slow.", filePath: "a.js", quote: "other" },
    { severity: "P0", message: "Unchecked input.", filePath: "a.js", quote: "risky" },
  ],
};

test("a dismissed finding raises the score, is listed, and is told to later reviews of its line", async () => {
  const r = repo({ files: { "a.js": lines() } });
  r.write("a.js", lines({ 5: "risky", 30: "other" }));
  const blocked = await r.answer(await r.bridge(), { "code-review": TWO_FINDINGS });
  expect((await r.resume(blocked, ["--output", "text"])).stdout).toMatch(/^1\. P0 a\.js:6: Unchecked input\.\n2\. P2/m);
  for (const flags of [
    ["--dismiss", "1"],
    ["--dismiss", "3", "--reason", "No."],
    ["--reason", "No."],
  ]) {
    expect((await r.resume(blocked, flags)).code).toBe(3);
  }
  const { json } = await r.resume(blocked, ["--dismiss", "1", "--reason", "The caller checks it."]);
  expect(json).toMatchObject({
    score: 8,
    didCommit: true,
    reviewDetails: [{ number: 2 }],
    dismissedFindings: [{ number: 1, message: "Unchecked input.", reason: "The caller checks it." }],
  });
  expect(briefOf(await r.json("review"))).toContain("Reason: The caller checks it.");
  r.write("a.js", lines({ 5: "risky", 20: "elsewhere", 30: "other" }));
  expect(briefOf(await r.json("review"))).not.toContain("dismissed");
});

test("dismissing a lesser finding, even twice, leaves the block", async () => {
  const r = repo();
  r.write("a.js", "risky\nother\n");
  const blocked = await r.answer(await r.json("review"), { "code-review": TWO_FINDINGS });
  for (const _ of [1, 2]) {
    const { json } = await r.resume(blocked, ["--dismiss", "2", "--reason", "Fast enough."]);
    expect(json).toMatchObject({ status: "blocked", score: 3, reviewDetails: [{ number: 1 }] });
  }
});

test("a secret cannot be dismissed", async () => {
  const r = repo();
  r.stage({ "a.js": "a\n" });
  const pause = await r.bridge();
  r.stage({ "a.js": `const token = "${madeUp("GitHub token").value}";\n` });
  expect((await r.answer(pause)).json.error.code).toBe("SECRET_DETECTED");
  expect((await r.resume(pause, ["--dismiss", "1", "--reason", "A test."])).json.error.message).toContain("secret");
});
