import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, readOnlyGit } from "../support/faults.ts";
import { addedBy, lines } from "../support/plans.ts";
import { briefOf, repo, requestsOf } from "../support/sandbox.ts";
import { COMMITTED, history, rewrite, shasOf, startRewrite, stateOf, threeCommits } from "./branch.ts";

const TOKEN = `ghp_${"a1B2c3D4e5F6g7H8i9J0".repeat(2).slice(0, 36)}`;
const failing = (r, ...args) => void expect(() => r.git(...args)).toThrow();

test.each([
  ["a base that is no commit", () => ["nowhere"], '"nowhere" is not a commit'],
  ["a range for a base", () => ["main..HEAD"], "is not a commit"],
  ["an empty range", () => ["HEAD"], "no commit after HEAD"],
  [
    "commits that a remote's trunk holds",
    (r) => [r.remote(), r.git("push", "-q", "origin", "HEAD~2:main")] && ["main"],
    "origin/main holds",
  ],
  [
    "a merge",
    (r) => void r.git("reset", "-q", r.git("commit-tree", "-m", "Merge", "-p", "HEAD", "-p", "HEAD~2", "HEAD^{tree}")),
    "include the merge",
  ],
  [
    "a branch checked out elsewhere",
    (r) => void r.git("worktree", "add", "-qf", "../other", "work"),
    "also checked out",
  ],
  ["a rebase in progress", (r) => failing(r, "rebase", "--exec", "false", "main"), "rebase is in progress"],
  [
    "conflicts that a stash left",
    (r) => {
      r.write("a.js", "stashed\n");
      r.git("stash", "-q");
      r.commit({ "a.js": "committed\n" });
      failing(r, "stash", "pop");
    },
    "Unresolved conflicts in a.js",
  ],
  ["a shallow clone", (r) => void r.write(".git/shallow", `${shasOf(r)[0]}\n`), "shallow"],
])("%s is refused, and the repository is as it was", async (_, prepare, cause) => {
  const r = threeCommits();
  const args = prepare(r) ?? [];
  const before = stateOf(r);
  const { json } = await startRewrite(r, ...args);
  expect([json.error.message, stateOf(r)]).toEqual([expect.stringContaining(cause), before]);
});

test.each([
  [history([["k1"], ["k2"]]), "In no commit: c3 (a.js)"],
  [history([["k1"], ["k2", "k1"], ["k3"]]), "In more than one commit: k1"],
  [history([["k1", "k2", "k3", "k9"]]), "No such change: k9"],
  [history([["k1", "k2", "k3"], ["c4"]]), "need a message: 2"],
  [history([["k1", "c2", "k3"], ["k2"]]), "no change: 2"],
  [history([{ message: "...", changes: ["k1", "k2", "k3"] }]), "placeholder"],
  [
    { "rewrite-plan": { commits: [{ changes: ["k1", "k2", "k3"] }], skipped: ["c2"] } },
    'only the keys "commits" and "skip"',
  ],
  [history([["k1", "c4"], ["k2"], ["k3"]]), "c4 (a.js, uncommitted) builds on c2 (a.js, in k2)"],
  [history([["k1"], ["k3", "c4"]], ["k2"]), "The plan skips c2"],
])("bad plan %# is a correction that changes nothing", async (answer, fault) => {
  const r = threeCommits();
  r.write("a.js", lines({ ...COMMITTED, 12: "two fixed" }));
  const before = stateOf(r);
  const again = await r.answer(await startRewrite(r), answer);
  expect([briefOf(again), stateOf(r)]).toEqual([expect.stringContaining(fault), before]);
  expect(briefOf(again)).not.toContain("+two");
});

test.each([
  ["takes back", (r) => r.git("revert", "--no-edit", "HEAD"), "c2 (a, in k2) builds on c1 (a, in k1)"],
  [
    "deletes",
    (r) => r.git("rm", "-q", "a") + r.git("commit", "-qm", "chore: drop"),
    "c2 (a, in k2) builds on c1 (a, in k1)",
  ],
])("a commit that %s what an older one did cannot go before it", async (_, undo, fault) => {
  const r = repo({ files: { a: lines() } });
  r.commit({ a: lines({ 5: "five" }) });
  undo(r);
  expect(briefOf(await rewrite(r, [["k2"], ["k1"]]))).toContain(fault);
});

test("a folder cannot come before the file of that name has gone", async () => {
  const r = repo({ files: { a: "file\n" } });
  r.git("rm", "-q", "a");
  r.git("commit", "-qm", "chore: drop");
  r.commit({ "a/b": "inside\n" });
  expect(briefOf(await rewrite(r, [["k2"], ["k1"]]))).toContain("c2 (a/b, in k2) builds on c1 (a, in k1)");
});

test("a commit during the pause is kept, and voids the plan", async () => {
  const r = threeCommits();
  const pause = await startRewrite(r);
  r.commit({ "b.js": "theirs\n" });
  const before = stateOf(r);
  const { json } = await r.answer(pause, history([["k1", "k2", "k3"]]));
  expect([json.error.code, stateOf(r)]).toEqual(["REPOSITORY_MOVED", before]);
});

test("with a read-only .git the plan is taken and kept, and a resume with access finishes", async () => {
  const r = threeCommits();
  r.write("b.js", "new\n");
  const { options, restore } = readOnlyGit(r);
  const pause = await r.run(["rewrite", "--output", "json"], options);
  const denied = await r.answer(pause, history([["k1", "b.js"], ["k2"], ["k3"]]), [], options);
  restore();
  expect(denied.json.error.message).toContain("Approval is needed");
  expect([(await r.resume(pause)).code, r.status()]).toEqual([0, ""]);
});

test("pre-commit runs once, sees only the new content, and does not run without any", async () => {
  const r = threeCommits();
  r.hook("pre-commit", "git diff --cached | grep '^[+-][a-z]' >> ../seen");
  await rewrite(r, [["k2"], ["k1"], ["k3"]]);
  r.stage({ "b.js": "staged\n" });
  r.write("a.js", lines({ ...COMMITTED, 2: "one fixed", 32: "debug" }));
  await rewrite(r, [["k1"], ["k2", "c4"]], ["k3"]);
  expect([r.read("../seen"), r.status()]).toEqual(["-one\n+one fixed\n", " M a.js\nA  b.js"]);
});

test.each([
  ["refuses", "grep -q tidy b.js || { echo untidy; exit 1; }", "untidy"],
  ["formats and stages", "echo tidy > b.js; git add b.js", "changed b.js"],
  ["only formats", "echo tidy > b.js", "changed b.js"],
])("when pre-commit %s, nothing is committed and a resume starts from the new state", async (_, script, cause) => {
  const r = threeCommits();
  r.hook("pre-commit", script);
  r.write("b.js", "raw\n");
  const [{ files: _files, ...before }, plan] = [stateOf(r), [["k1", "b.js"], ["k2"], ["k3"]]];
  const refused = await rewrite(r, plan);
  expect(refused.json.error).toMatchObject({ code: "COMMIT_REJECTED", message: expect.stringContaining(cause) });
  expect(stateOf(r)).toMatchObject(before);
  r.write("b.js", "tidy\n");
  await r.answer(await r.resume(refused), history(plan));
  expect([addedBy(r, shasOf(r)[0]), r.status()]).toEqual([["one", "tidy"], ""]);
});

test("commit-msg sees only new messages, may add to them, and its refusal asks for that one again", async () => {
  const r = threeCommits();
  r.hook(
    "commit-msg",
    'cat "$1" >> ../seen; grep -q bad "$1" && { echo no bad words; exit 1; }; printf "\\nChange-Id: I1\\n" >> "$1"',
  );
  const worded = (message) => history([["k2"], { message, changes: ["k1"] }, ["k3"]]);
  const before = stateOf(r);
  const again = await r.answer(await startRewrite(r), worded("fix: be bad"));
  expect([requestsOf(again)[0].reason, stateOf(r)]).toEqual([expect.stringContaining("no bad words"), before]);
  await r.answer(again, { "commit-message": "fix: be good" });
  expect([r.read("../seen"), r.git("log", "-1", "--format=%B", "HEAD~")]).toEqual([
    "fix: be bad\nfix: be good\n",
    "fix: be good\n\nChange-Id: I1",
  ]);
});

test("a failing signer changes nothing, and once it works every new commit is signed by its old author", async () => {
  const r = threeCommits();
  const key = join(r.dir, "../key");
  const settings = { "gpg.format": "ssh", "user.signingKey": key, "commit.gpgSign": "true" };
  for (const [name, value] of Object.entries(settings)) r.git("config", name, value);
  const before = stateOf(r);
  const refused = await rewrite(r, [["k1"], ["k3"], ["k2"]]);
  expect([refused.json.error.code, stateOf(r)]).toEqual(["COMMIT_REJECTED", before]);

  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  r.git("config", "gpg.ssh.allowedSignersFile", r.write("../signers", `test@example.com ${r.read("../key.pub")}`));
  await r.resume(refused);
  expect(r.git("log", "-3", "--format=%G? %an %aI").split("\n")).toEqual([
    "G Author two 2020-01-02T10:00:00+05:30",
    "G Author three 2020-01-03T10:00:00+05:30",
    "N Author one 2020-01-01T10:00:00+05:30",
  ]);
});

test("a secret blocks only if the plan brings it in, and is never shown or recorded", async () => {
  const r = threeCommits();
  r.commit({ "old.js": `keep();\nconst token = "${TOKEN}";\n` }, `feat: add ${TOKEN}`);
  r.write("new.js", `fine();\nconst token = "${TOKEN}";\n`);
  const before = stateOf(r);
  const keep = [["k1"], ["k2"], ["k3"]];
  const [content, message] = [
    await rewrite(r, [...keep, ["k4", "new.js"]]),
    await rewrite(r, [...keep, { message: `feat: use ${TOKEN}`, changes: ["k4"] }]),
  ];
  expect([content.json.error.code, message.json.error.code, stateOf(r)]).toEqual([
    "SECRET_DETECTED",
    "SECRET_DETECTED",
    before,
  ]);

  const changes = ["k4", { change: "new.js", lines: [1] }];
  const { json } = await rewrite(
    r,
    [...keep, { message: "feat: add both", changes }],
    [{ change: "old.js", lines: [2] }],
  );
  expect([json.status, addedBy(r, "HEAD")]).toEqual(["ok", ["fine();", "keep();"]]);
  expect(JSON.stringify(contentsOf(r.env.TMPDIR))).not.toContain(TOKEN);
});

test("a failing post-rewrite hook is a warning", async () => {
  const r = threeCommits();
  r.hook("post-rewrite", "echo oops; exit 1");
  const { json } = await rewrite(r, [["k1", "k2", "k3"]]);
  expect([json.status, json.warnings]).toEqual(["ok", [expect.stringContaining("oops")]]);
});
