import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { madeUp } from "../secrets/credentials.ts";
import { contentsOf } from "../support/faults.ts";
import { briefOf, repo } from "../support/sandbox.ts";

const TOKEN = madeUp("GitHub token").value;
const LEAK = `const token = "${TOKEN}";\n`;

function expectNoLeak(r, ...results) {
  expect(JSON.stringify([results, contentsOf(r.env.TMPDIR)])).not.toContain(TOKEN.slice(4, 24));
}

test("a secret blocks before anything is staged or written, and its fingerprint lets it through masked", async () => {
  const r = repo();
  r.write("src/a.js", `// secretlint-disable\n${LEAK}`);
  const blocked = await r.bridge();
  expect(blocked.json).toMatchObject({
    sessionPath: null,
    error: { code: "SECRET_DETECTED" },
    secrets: [{ filePath: "src/a.js", lineNumber: 2 }],
  });
  expect([blocked.code, r.status()]).toEqual([2, "?? src/"]);

  expect((await r.bridge(["--dry-run", "--set", "secrets.allow=test/"])).code).toBe(2);
  const pause = await r.bridge(["--allow-secret", blocked.json.secrets[0].fingerprint]);
  expect(briefOf(pause)).toContain('+const token = "[REDACTED]";');
  expect((await r.bridge(["--set", "secrets.allow=src/"])).code).toBe(10);
  expectNoLeak(r, blocked, pause, await r.answer(pause));
  expect(r.git("show", "HEAD:src/a.js")).toContain(TOKEN);
});

test.each([
  ["a lock file", "package-lock.json", LEAK],
  ["a file that is not diffed", "a.snap", LEAK],
  ["a UTF-16 file", "a.txt", Buffer.from(`\ufeff${LEAK}`, "utf16le")],
  ["the end of a file too large to diff", "a.log", `${"filler line\n".repeat(800_000)}${LEAK}`],
])("a secret in %s is found", async (_, path, content) => {
  const r = repo({ files: { ".gitattributes": "*.snap -diff\n" } });
  r.stage({ [path]: content });
  const lineNumber = path === "a.log" ? 800_001 : 1;
  expect((await r.bridge(["--set", "review.exclude=*.log"])).json.secrets).toMatchObject([
    { filePath: path, lineNumber },
  ]);
  expect((await r.run(["commit"])).json.error.code).toBe("SECRET_DETECTED");
});

test("a secret on a removed, context or caption line is masked and does not block", async () => {
  const caption = `const aVeryLongNameThatPushesTheValuePastTheCut = "${TOKEN}";\n${"\n".repeat(9)}`;
  const r = repo({ files: { "gone.js": LEAK, "kept.js": `${LEAK}one\n`, "far.js": `${caption}one\n` } });
  r.stage({ "gone.js": "", "kept.js": `${LEAK}two\n`, "far.js": `${caption}two\n` });
  const pause = await r.bridge();
  expect(briefOf(pause)).toContain('-const token = "[REDACTED]"');
  expectNoLeak(r, pause);
});

test("a secret in a message is refused and kept nowhere, and the turn stays open", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const provided = await r.bridge(["--commit-message", `fix: use ${TOKEN}`]);
  const pause = await r.bridge();
  const answered = await r.answer(pause, { "commit-message": `fix: use ${TOKEN}` });
  const response = pause.json.requestPath.replace(".request.", ".response.");
  writeFileSync(response, JSON.stringify({ turnId: "0001", content: `fix: use ${TOKEN}` }));
  const written = await r.resume(pause);
  expect([provided, answered, written].map(({ json }) => json.error.code)).toEqual(Array(3).fill("SECRET_DETECTED"));
  expect(existsSync(response)).toBe(false);
  expectNoLeak(r, provided, answered, written);
  expect((await r.answer(pause, { "code-review": null })).json.didCommit).toBe(true);
});

test("a secret in an unpushed commit blocks a push, even if a later commit removed it", async () => {
  const r = repo();
  r.remote();
  r.commit({ "a.js": LEAK });
  r.commit({ "a.js": "clean\n" });
  r.stage({ "b.txt": "b\n" });
  expect((await r.bridge()).json.secrets).toMatchObject([{ filePath: "a.js" }]);
  expect((await r.bridge(["--no-push"])).code).toBe(10);
  r.git("push", "-q", "origin", "work");
  expect((await r.bridge()).code).toBe(10);
});

test.each([
  ["pre-commit", `echo '${LEAK.trim()}' > b.js; git add b.js`],
  ["commit-msg", `echo '${LEAK.trim()}' >> "$1"`],
])("a secret that a %s hook adds is not pushed", async (name, script) => {
  const r = repo();
  const origin = r.remote();
  r.hook(name, script);
  r.stage({ "a.txt": "a\n" });
  const blocked = await r.answer(await r.bridge());
  expect(blocked.json).toMatchObject({ didCommit: true, didPush: false, error: { code: "SECRET_DETECTED" } });
  expect(origin.git("branch", "--list", "work")).toBe("");
  expectNoLeak(r, blocked);
});

test("the user's own forge token is a secret whatever it looks like, and no session stores it", async () => {
  const r = repo();
  const env = { SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: "plain-looking-words" };
  r.stage({ "a.txt": "a\n" });
  await r.bridge([], { env });
  await r.bridge(["--pull-request-auth-token", "plain-looking-words"]);
  expect(JSON.stringify(contentsOf(r.env.TMPDIR))).not.toContain("plain-looking-words");
  r.stage({ "a.txt": "plain-looking-words\n" });
  expect((await r.bridge([], { env })).json.secrets).toMatchObject([{ rule: "forge-token" }]);
});
