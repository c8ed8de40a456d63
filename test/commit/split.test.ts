import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addedBy, lines, plan } from "../support/plans.ts";
import { briefOf, repo, requestsOf, sandbox } from "../support/sandbox.ts";

function threeHunks(edits = { 5: "one", 20: "two", 35: "three" }) {
  const r = repo({ files: { "a.js": lines() } });
  r.stage({ "a.js": lines(edits) });
  return r;
}

test("hunks committed in the order 3, 1, 2 land on the right lines", async () => {
  const r = threeHunks();
  const tree = r.git("write-tree");
  const pause = await r.run(["commit", "--message", "mention the outage"]);
  expect(requestsOf(pause)[0].changes).toEqual(["c1", "c2", "c3"].map((id) => ({ id, filePath: "a.js" })));
  expect(briefOf(pause)).toMatch(/mention the outage.*\[c2\] @@/s);
  const { json } = await r.answer(pause, plan(["c3"], ["c1"], ["a.js"]));
  expect(json.commits.map(({ sha }) => addedBy(r, sha))).toEqual([["three"], ["one"], ["two"]]);
  expect([json.status, r.git("rev-parse", "HEAD^{tree}"), r.status()]).toEqual(["committed", tree, ""]);
});

test("bridge --split asks for the plan and the review in one pause, with the diff once", async () => {
  const r = threeHunks();
  const origin = r.remote();
  const pause = await r.bridge(["--split", "auto"]);
  expect(pause.json.pendingTurns.map(({ purpose }) => purpose)).toEqual(["commit-plan", "code-review"]);
  expect(briefOf(pause).match(/\[c2\] @@|\+two/g)).toHaveLength(2);
  await r.answer(pause, plan(["c1", "c3"], ["c2"]));
  expect(origin.git("log", "-2", "--format=%s", "work")).toBe("feat: add step 2\nfeat: add step 1");
});

test.each([
  [plan(["c1"], ["c2"]), "In no commit: c3 (a.js)"],
  [plan(["c1", "c2"], ["c2", "c3"]), "In more than one commit: c2"],
  [plan(["a.js", "c9", "b.js"]), "No such change: c9, b.js"],
  [plan(["c1", "c2", "c3"], ["a.js"]), "no change: 2"],
  [{ "commit-plan": { commits: [] } }, "commits must be a list"],
  [{ "commit-plan": { commits: [{ message: "did things", changes: ["a.js"] }] } }, "Commit 1: The subject must read"],
])("bad plan %# gets a correction that names the fault", async (answer, fault) => {
  const r = threeHunks();
  const again = await r.answer(await r.run(["commit"]), answer);
  expect(requestsOf(again)).toMatchObject([{ purpose: "commit-plan", attempt: 2, changes: [{}, {}, {}] }]);
  expect(briefOf(again)).toContain(fault);
  expect((await r.answer(again, plan(["a.js"]))).json.commits).toHaveLength(1);
});

test("a lock file joins its manifest, other summarised files the last commit, and a folder stands for its files", async () => {
  const r = repo();
  r.stage({
    "web/package.json": "{}",
    "web/yarn.lock": "x",
    "logo.png": Buffer.from([0, 1]),
    "docs/a.md": "a",
    "docs/b.md": "b",
  });
  const { json } = await r.answer(await r.run(["commit", "--split", "files"]), plan(["web/package.json"], ["docs/"]));
  expect(json.commits.map(({ files }) => files)).toEqual([
    ["web/package.json", "web/yarn.lock"],
    ["docs/a.md", "docs/b.md", "logo.png"],
  ]);
});

test("when a hook refuses the second of three commits, the rest stays staged and a resume goes on", async () => {
  const r = threeHunks();
  r.hook("pre-commit", "git diff --cached | grep -q '^+two' && { echo not two; exit 1; }; exit 0");
  const refused = await r.answer(await r.run(["commit"]), plan(["c1"], ["c2"], ["c3"]));
  expect(refused.json).toMatchObject({
    commits: [{}],
    error: { code: "COMMIT_REJECTED", message: expect.stringContaining("not two") },
  });
  expect(r.git("diff", "--cached").match(/^\+\w+/gm)).toEqual(["+two", "+three"]);
  rmSync(join(r.dir, ".git/hooks/pre-commit"));
  expect((await r.resume(refused)).json.commits.map(({ sha }) => addedBy(r, sha))).toEqual([
    ["one"],
    ["two"],
    ["three"],
  ]);
});

test("a fix staged after such a refusal gets a new plan for what is left", async () => {
  const r = threeHunks();
  r.hook("pre-commit", "! git diff --cached | grep -q '^+two'");
  const refused = await r.answer(await r.run(["commit"]), plan(["c1"], ["c2"], ["c3"]));
  r.stage({ "a.js": lines({ 5: "one", 20: "mended", 35: "three" }) });
  const { json } = await r.answer(await r.resume(refused), plan(["c1"], ["c2"]));
  expect(json.commits.map(({ sha }) => addedBy(r, sha))).toEqual([["one"], ["mended"], ["three"]]);
});

test("a commit-msg hook's refusal in the middle of a split asks for that one message again", async () => {
  const r = threeHunks();
  r.hook("commit-msg", '! grep -q "step 2" "$1"');
  const again = await r.answer(await r.run(["commit"]), plan(["c1"], ["c2"], ["c3"]));
  await r.answer(again, { "commit-message": "fix: reword it" });
  expect(r.subjects().slice(0, 3)).toEqual(["feat: add step 3", "fix: reword it", "feat: add step 1"]);
});

test("a hook that adds the whole file again swallows later hunks without their being reverted", async () => {
  const r = threeHunks();
  r.hook("pre-commit", "git add a.js");
  const { json } = await r.answer(await r.run(["commit"]), plan(["c1"], ["c2"], ["c3"]));
  expect(json.commits.map(({ sha }) => addedBy(r, sha))).toEqual([["one", "two", "three"]]);
  expect([json.warnings.length, r.status()]).toEqual([2, ""]);
});

test("with real husky, lint-staged and prettier, no line is lost or reverted", async () => {
  const config = JSON.stringify({ "lint-staged": { "*.js": "prettier --write" } });
  const r = repo({
    files: {
      "a.js": lines(),
      "package.json": config,
      ".gitignore": "node_modules\n",
      ".husky/pre-commit": "lint-staged\n",
    },
  });
  symlinkSync(new URL("../../node_modules", import.meta.url), join(r.dir, "node_modules"));
  execFileSync("node_modules/.bin/husky", { cwd: r.dir, env: r.env });
  const messy = { 2: "one( 'a' )", 14: "two( 'b' )", 26: "three( 'c' )" };
  r.stage({ "a.js": lines(messy), "b.js": "four( 'd' )\n" });
  r.write("a.js", lines({ ...messy, 38: "unstaged( 'e' )" }));

  const { json } = await r.answer(await r.run(["commit"]), plan(["c3", "b.js"], ["c1"], ["c2"]));
  expect(json.commits.map(({ sha }) => addedBy(r, sha))).toEqual([
    ['three("c");', 'four("d");'],
    ['one("a");'],
    ['two("b");'],
  ]);
  expect(json.hookChangedFiles).toEqual(["a.js", "b.js"]);
  expect(r.read("a.js")).toBe(lines({ 2: 'one("a");', 14: 'two("b");', 26: 'three("c");', 38: "unstaged( 'e' )" }));
  expect([r.status(), r.git("stash", "list")]).toEqual([" M a.js", ""]);
});

test("SSH signing signs every commit", async () => {
  const r = threeHunks();
  const key = join(r.dir, "../key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  const signers = r.write("../signers", `test@example.com ${r.read("../key.pub")}`);
  const settings = {
    "gpg.format": "ssh",
    "user.signingKey": key,
    "commit.gpgSign": "true",
    "gpg.ssh.allowedSignersFile": signers,
  };
  for (const [name, value] of Object.entries(settings)) r.git("config", name, value);
  await r.answer(await r.run(["commit"]), plan(["c1"], ["c2"], ["c3"]));
  expect(r.git("log", "-3", "--format=%G?")).toBe("G\nG\nG");
});

test("several repositories share one pause, and a failure in one spoils no other", async () => {
  const box = sandbox();
  const [refusing, good] = ["refusing", "good", "clean"].map((name) => box.repo(name));
  for (const r of [refusing, good]) r.write("a.txt", `${r.dir}\n`);
  refusing.hook("pre-commit", "exit 1");
  const pause = await box.run([
    "commit",
    ...["refusing", "missing", "good", "good/.", "clean"].flatMap((name) => ["--repo", name]),
  ]);
  expect(pause.json.pendingTurns).toHaveLength(2);
  box.write("clean/late.txt", "late\n");
  const { code, json } = await box.answer(pause);
  expect([code === 0, json.commits.map(({ repositoryPath }) => repositoryPath)]).toEqual([false, [good.dir]]);
  expect(json.failures.map(({ error }) => error.code)).toEqual(["CONFIG_ERROR", "COMMIT_REJECTED"]);
  expect(refusing.status()).toBe("?? a.txt");
});

const part = (change, ...lines) => ({ change, lines });

test("lines of one hunk go to different commits, by quote or by position, and n for n pair up", async () => {
  const r = threeHunks({ 5: "  one", 6: "two", 7: "three" });
  const answer = plan([part("c1", "-const line6 = 6;", 5)], [part("c1", 1, "+one")], ["a.js"]);
  const { json } = await r.answer(await r.run(["commit", "--split", "hunks"]), answer);
  expect(json.commits.map(({ sha }) => `${r.git("show", `${sha}:a.js`)}\n`)).toEqual([
    lines({ 6: "two" }),
    lines({ 5: "  one", 6: "two" }),
    lines({ 5: "  one", 6: "two", 7: "three" }),
  ]);
});

test("a new, a deleted and a renamed file can each be divided", async () => {
  const r = repo({ files: { "gone.txt": "x\ny\n", "old.js": lines() } });
  r.git("rm", "-q", "gone.txt");
  r.git("mv", "old.js", "renamed.js");
  r.stage({ "new.txt": "a\nb\nc", "renamed.js": lines({ 5: "five" }) });
  const parts = [part("gone.txt", "-x"), part("new.txt", "+b"), part("renamed.js", 1, 2)];
  const { json } = await r.answer(await r.run(["commit"]), plan(parts, ["c1", "c2", "c3"]));
  const first = (path) => r.git("show", `${json.commits[0].sha}:${path}`);
  expect(["gone.txt", "new.txt", "old.js"].map(first)).toEqual(["y", "b", lines({ 5: "five" }).trimEnd()]);
  expect([r.git("ls-tree", "--name-only", "HEAD"), r.status()]).toEqual(["new.txt\nrenamed.js", ""]);
});

test.each([
  [plan([part("c1", "+same")], ["a.js"]), 'c1 has "+same" more than once (give its position instead: 3, 4)'],
  [plan([part("c1", "same")], ["a.js"]), 'c1 has no changed line "same"'],
  [plan([part("c1", 5)], ["a.js"]), "c1 has 4 changed lines, not 5"],
  [plan([part("c1", 1)], [part("c1", 1), "a.js"]), "Line 1 of c1 is in more than one commit"],
  [plan([part("c1", 1)], ["c2"]), "In no commit: c1 (a.js)"],
  [plan([part("c3", 1)], ["a.js"]), "c3 can only be taken whole"],
  [plan([part("a.js", 1)], ["a.js"]), "a.js is not the id of one change"],
  [{ "commit-plan": { commits: [{ message: "...", changes: ["a.js"] }] } }, "is still the placeholder"],
  [plan(["id or path"]), "No such change: id or path"],
])("bad part or placeholder %# gets a correction that names the fault", async (answer, fault) => {
  const r = threeHunks({ 5: "same", 6: "  same", 30: "other" });
  r.stage({ "logo.png": Buffer.from([0, 1]) });
  expect(requestsOf(await r.answer(await r.run(["commit"]), answer))[0].reason).toContain(fault);
});
