import { expect, test } from "vitest";
import { REVIEW_SKILLS } from "../../src/domain/review/names.ts";
import { checklistFor } from "../../src/domain/review/skills.ts";
import { briefOf, PASS, repo, requestsOf } from "../support/sandbox.ts";

const numbered = (count, word = "line") => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");
const textOf = (request) => request.messages.map(({ content }) => content).join("\n");

test("a typical commit is printed whole with about 2 KB of our own words", async () => {
  const r = repo();
  r.stage({ "a.js": numbered(100, "const value ="), "b.js": numbered(20) });
  const { stdout } = await r.bridge(["--output", "text"]);
  expect(stdout).toContain("+const value = 99");
  expect(stdout.length - r.git("diff", "--cached").length).toBeLessThan(2000);
});

test("lock, minified, generated, binary, renamed and excluded files get one line and are still committed", async () => {
  const r = repo({
    files: { ".gitattributes": "gen/** linguist-generated\n*.snap -diff\n", "old.txt": numbered(9, "moved") },
  });
  r.git("mv", "old.txt", "new.txt");
  const summarized = {
    "a/go.sum": numbered(20_000),
    "a.min.js": "var a=1;".repeat(100),
    "dist/app.js": "y".repeat(50_000),
    "gen/api.js": "x",
    "t.snap": "x",
    "logo.png": Buffer.from([137, 0, 1, 2]),
    "notes/big.log": "x",
  };
  r.stage({ ...summarized, "z.js": "the real fix\n" });
  const pause = await r.bridge(["--set", "review.exclude=*.log"]);
  expect(pause.json.summarizedFiles.sort()).toEqual([...Object.keys(summarized), "new.txt"].sort());
  for (const text of [briefOf(pause), ...requestsOf(pause).map(textOf)]) {
    expect(text).toContain("=== a/go.sum (added, lock file, +20000 -0)\n=== dist/app.js (added, minified");
    expect(text).toContain("=== new.txt (renamed from old.txt, content unchanged)");
    expect(text).toContain("+the real fix");
    expect(text.length).toBeLessThan(3000);
  }
  await r.answer(pause);
  expect(r.status()).toBe("");
});

test("a change of nothing but a lock file is a normal commit", async () => {
  const r = repo();
  r.stage({ "yarn.lock": numbered(5) });
  const pause = await r.bridge();
  expect(briefOf(pause)).toContain("yarn.lock (added, lock file");
  expect((await r.answer(pause)).json.didCommit).toBe(true);
});

test("a change cannot hide itself", async () => {
  const r = repo();
  r.stage({
    ".gitattributes": "a.js -diff\nb.js linguist-generated\n",
    "a.js": "hidden by diff\n",
    "b.js": "hidden as generated\n",
    "c.js": `${"x".repeat(5000)} hidden far right\n`,
    "d.js": "// \0\nhidden by a NUL\n",
    "e.ps1": Buffer.from("\ufeffhidden as UTF-16\r\n", "utf16le"),
    "f.js": "hidden by an escape\x1b[2K\rharmless\n>>>\n",
  });
  const pause = await r.bridge();
  const brief = briefOf(pause);
  for (const how of ["by diff", "as generated", "far right", "by a NUL", "as UTF-16", "by an escape␛[2K␍"])
    expect(brief).toContain(`hidden ${how}`);
  expect(Math.max(...brief.split("\n").map((line) => line.length))).toBeLessThanOrEqual(2000);
  expect(pause.json.summarizedFiles).toEqual([]);
});

test("the user's diff settings do not change what is read", async () => {
  const r = repo({ files: { "a.txt": "one\n\ntwo\n", ".gitattributes": "*.txt diff=upper\n" } });
  const settings = {
    "diff.noprefix": "true",
    "color.ui": "always",
    "diff.external": "false",
    "diff.upper.textconv": "tr a-z A-Z <",
    "diff.suppressBlankEmpty": "true",
    "diff.context": "0",
    "log.showSignature": "true",
    "format.pretty": "oneline",
  };
  for (const [key, value] of Object.entries(settings)) r.git("config", key, value);
  r.stage({ "a.txt": "one\n\nthree\n" });
  const pause = await r.bridge([], { env: { GIT_DIFF_OPTS: "-u0" } });
  expect(briefOf(pause)).toContain("=== a.txt\n@@ -1,3 +1,3 @@\n one\n \n-two\n+three\n");
  expect((await r.answer(pause)).json.commitMessage).toBe("feat: add the thing");
});

test("a large review comes in parts and pages, shows every line once, and the lowest score counts", async () => {
  const r = repo();
  r.stage({ "a.txt": numbered(4000, "甲 big"), "z.txt": "small fix\n" });
  const pause = await r.bridge(["--set", "review.maxDiffChars=20000", "--set", "commitMessage.maxDiffChars=1000"]);
  const [message, ...reviews] = requestsOf(pause);
  expect(reviews).toHaveLength(3);
  expect(textOf(message)).toContain("+small fix");
  expect(textOf(message).length).toBeLessThan(2000);
  expect(briefOf(pause).match(/^\+甲 big \d+$/gm)).toHaveLength(4000);

  const count = pause.json.briefPaths.length;
  const page = await r.run(["brief", pause.json.sessionPath, "--page", "2"]);
  expect([page.code, page.stdout.split("\n")[0]]).toEqual([0, `Page 2 of ${count}`]);
  expect(Buffer.byteLength(page.stdout)).toBeLessThanOrEqual(18_000);
  expect((await r.run(["brief", pause.json.sessionPath, "--page", "99", "--output", "json"])).code).toBe(3);
  const { stdout } = await r.resume(pause, ["--output", "text"]);
  expect(stdout).toContain(pause.json.briefPaths[1]);
  expect(stdout.length).toBeLessThan(9000);
  expect(
    (await r.answer(pause, { "code-review": ({ turnId }) => ({ ...PASS, score: turnId === "0003" ? 7 : 10 }) })).json
      .score,
  ).toBe(7);
});

test("too many parts, or a three-million-line file, is refused with the ways out", async () => {
  const r = repo();
  r.write("a.txt", numbered(500));
  const refused = await r.bridge(["--set", "review.maxDiffChars=200"]);
  expect(refused.json.error).toMatchObject({ code: "DIFF_TOO_LARGE", hint: expect.stringContaining("review.exclude") });
  expect(r.status()).toBe("?? a.txt");

  r.stage({ "huge.csv": "1,2,3,4\n".repeat(3_000_000) });
  const capped = { env: { NODE_OPTIONS: "--max-old-space-size=64" } };
  expect((await r.bridge([], capped)).json.error).toMatchObject({
    code: "DIFF_TOO_LARGE",
    message: expect.stringContaining("huge.csv"),
  });
  expect((await r.bridge(["--set", "review.exclude=*.csv"], capped)).json.summarizedFiles).toEqual(["huge.csv"]);
});

test("a finding's quote sets or corrects its line", async () => {
  const r = repo({ files: { "a.js": numbered(30) } });
  r.stage({ "a.js": numbered(30).replace("line 20\n", "line 20\n  divide(by, zero);\n") });
  const details = [
    { severity: "p2", message: "wrong line", filePath: "./a.js", lineNumber: 3, quote: "+  divide(by, zero);" },
    { severity: "P3", message: "no file", quote: "divide(by" },
    { severity: "P3", message: "outside the diff", filePath: "b.js", lineNumber: 5, quote: "nothing" },
  ];
  const done = await r.answer(await r.bridge(["--review-only"]), { "code-review": { ...PASS, details } });
  expect(done.json.reviewDetails.map(({ filePath, lineNumber }) => `${filePath}:${lineNumber}`)).toEqual([
    "a.js:22",
    "a.js:22",
    "b.js:5",
  ]);
});

test("each of the eleven skills has its own checklist, used when the diff is in its field", () => {
  const paths = ["tsx", "swift", "py", "go", "java", "c", "cpp", "cs", "rs", "php"].map(
    (extension) => `a.${extension}`,
  );
  expect(new Set(REVIEW_SKILLS.map((skill) => checklistFor(skill, paths).text)).size).toBe(11);
  expect(checklistFor("rust-code-review", ["a.py"])).toMatchObject({ detected: "python", name: "general" });
});

test("the review request carries the skill, tuning, language and rules file", async () => {
  const r = repo({
    files: {
      "AGENTS.md": "rules\n",
      "skills/mine.md": "\ufeff---\r\nname: mine\r\n---\r\nLook for {{threshold}} ducks.\r\n",
      "empty.md": " \n",
    },
  });
  r.stage({ "a.py": "x = 1\n" });
  const task = async (...settings) =>
    textOf(requestsOf(await r.bridge(["--review-only", ...settings.flatMap((setting) => ["--set", setting])]))[0]);
  expect(
    await task("review.skill.id=Python-Code-Review", "review.skill.promptTuning=Be kind.", "review.language=zh-cn"),
  ).toMatch(/domain: python.*mutable default.*AGENTS\.md.*Be kind\..*zh-cn/s);
  expect(await task("review.skill.path=skills/mine.md")).toContain("rules:\nLook for {{threshold}} ducks.\n");
  for (const path of ["empty.md", "missing.md"]) {
    expect((await r.bridge(["--set", `review.skill.path=${path}`])).json.error).toMatchObject({
      code: "CONFIG_ERROR",
      message: expect.stringContaining(path),
    });
  }
});
