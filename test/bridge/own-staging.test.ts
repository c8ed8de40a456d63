import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { madeUp } from "../secrets/credentials.ts";
import { contentsOf } from "../support/faults.ts";
import { lines, plan } from "../support/plans.ts";
import { BLOCK, briefOf, repo } from "../support/sandbox.ts";

const commit = async (r, ...flags) => (await r.run(["commit", "--verbatim", "fix: mend it", ...flags])).json;
const withoutHook = (r) => rmSync(join(r.dir, ".git/hooks/pre-commit"));

const EARLIER_RUNS = {
  "a passed review": async (r) => r.answer(await r.bridge(["--review-only"])),
  "a block": async (r) => r.answer(await r.bridge(), { "code-review": BLOCK }),
  "an abandoned pause": (r) => r.run(["commit"]),
  "a refused commit": async (r) => {
    r.hook("pre-commit", "exit 1");
    await r.answer(await r.bridge());
    withoutHook(r);
  },
  "bridge --no-commit": async (r) => r.answer(await r.bridge(["--no-commit"])),
  "commit-message generate": async (r) => r.answer(await r.run(["commit-message", "generate"])),
};

test.each(Object.keys(EARLIER_RUNS))("after %s, a fix and its test are committed", async (earlier) => {
  const r = repo();
  r.write("a.js", "bug\n");
  await EARLIER_RUNS[earlier](r);
  expect(r.status()).toBe(/no-commit|generate/.test(earlier) ? "A  a.js" : "?? a.js");
  r.write("a.js", "fixed\n");
  r.write("a.test.js", "test\n");
  expect(await commit(r)).toMatchObject({ commits: [{ files: ["a.js", "a.test.js"] }], warnings: [] });
  expect([r.git("show", "HEAD:a.js"), r.status()]).toEqual(["fixed", ""]);
  await r.run(["undo"]);
  expect(r.status()).toBe("?? a.js\n?? a.test.js");
});

test("staging that the user has changed since is theirs", async () => {
  const r = repo();
  r.write("a.js", "a\n");
  r.write("b.js", "b\n");
  await r.answer(await r.bridge(["--no-commit"]));
  r.git("reset", "-q", "b.js");
  expect((await commit(r)).commits[0].files).toEqual(["a.js"]);
});

test("a refused commit with --all puts back what the user had staged or meant to add", async () => {
  const r = repo();
  r.stage({ "README.md": "staged\n" });
  r.write("README.md", "edited\n");
  r.write("new.js", "new\n");
  r.git("add", "-N", "new.js");
  const before = [r.status(), r.git("ls-files", "--stage")];
  r.hook("pre-commit", "exit 1");
  expect((await commit(r, "--all")).error.code).toBe("COMMIT_REJECTED");
  expect([r.status(), r.git("ls-files", "--stage")]).toEqual(before);
});

test.each([false, true])(
  "a split that a hook stops leaves nothing staged, and goes on (fixed: %s)",
  async (isFixed) => {
    const r = repo({ files: { "a.js": lines() } });
    r.write("a.js", lines({ 5: "first", 30: "second" }));
    r.hook("pre-commit", "! git diff --cached | grep -q '^+second$'");
    const refused = await r.answer(await r.run(["commit"]), plan(["c1"], ["c2"]));
    expect([refused.json.commits.length, r.status()]).toEqual([1, " M a.js"]);
    if (isFixed) r.write("a.js", lines({ 5: "first", 30: "mended" }));
    else withoutHook(r);
    const resumed = await r.resume(refused);
    const { json } = isFixed ? await r.answer(resumed) : resumed;
    expect([json.commits.length, r.status()]).toEqual([2, ""]);
  },
);

test("what is left out of staged content is named in the brief and the result", async () => {
  const r = repo();
  r.stage({ "a.js": "a\n" });
  r.write("a.js", "edited\n");
  r.write("b.js", "b\n");
  const pause = await r.bridge();
  expect(briefOf(pause)).toMatch(/Left out.*a\.js, b\.js.*--all/);
  r.write("c.js", "c\n");
  expect((await r.answer(pause)).json.warnings.join()).toMatch(/a\.js, b\.js, c\.js.*--all/);
  expect((await r.answer(await r.bridge(["--all"]))).json.commits[0].files).toEqual(["a.js", "b.js", "c.js"]);
});

test("after a block the user's own staging wins, and files that join or leave are named", async () => {
  const r = repo();
  r.write("a.js", "bug\n");
  r.write("b.js", "b\n");
  const blocked = await r.answer(await r.bridge(), { "code-review": BLOCK });
  r.write("note.txt", "private\n");
  r.stage({ "a.js": "fixed\n", "c.js": "c\n" });
  const pause = await r.resume(blocked);
  expect(briefOf(pause)).toMatch(/Now part of the change: c\.js[\s\S]*No longer part of the change: b\.js/);
  expect(briefOf(pause)).not.toContain("+private");
  expect((await r.answer(pause)).json.commits[0].files).toEqual(["a.js", "c.js"]);
});

test.each([
  [["commit"], "--no-commit"],
  [["commit"], "--review-only"],
  [["report", "generate", "--report-ai"], "--dry-run"],
  [["commit-message", "generate"], "--no-push"],
])("a resume of %j refuses %s", async (command, flag) => {
  const r = repo();
  r.write("a.js", "a\n");
  const pause = await r.run(command);
  const { json } = await r.answer(pause, { report: "# Done" }, [flag]);
  expect(json.error).toMatchObject({ code: "CONFIG_ERROR", message: expect.stringContaining(flag) });
  expect(r.status()).toBe("?? a.js");
});

test("a resume takes the same config at a new path, and no other", async () => {
  const r = repo();
  r.stage({ "a.js": "a\n" });
  const config = (name, threshold) =>
    r.write(`../${name}`, JSON.stringify({ smartCommitHostAgent: { review: { threshold } } }));
  const pause = await r.bridge(["--config", config("one.json", 7)]);
  expect((await r.resume(pause, ["--config", config("other.json", 2)])).code).toBe(3);
  expect((await r.answer(pause, {}, ["--config", config("two.json", 7)])).json.threshold).toBe(7);
});

test("credential stores, their copies, litter and dependencies are left out, even after git add -N", async () => {
  const unsafe = [
    ...[".env", ".envrc", ".env-prod", ".env.bak", ".env copy", "prod.env.old", ".kube/config", ".aws/credentials"],
    ...["id_rsa.bak", "server.key.2024", "credentials (1).json", "terraform.tfstate.backup", ".docker/config.json"],
    ...[".a.js.swp", "a.js~", "#a.js#", "a.js.orig", ".DS_Store"],
  ];
  const safe = [".env.example", "web/.npmrc", "env.js", "kube/config.yaml", "movie.swf", "vendor/lib.go"];
  const r = repo();
  for (const path of [...unsafe, ...safe, "node_modules/x/index.js", "py/pyvenv.cfg", "py/bin/activate"])
    r.write(path, "x=1\n");
  r.write(".npmrc", "_auth=abc\n");
  r.git("add", "-N", ".");
  const { commits, warnings } = await commit(r);
  expect(commits[0].files).toEqual(safe.sort());
  for (const path of [...unsafe, ".npmrc", "node_modules/", "py/"]) expect(warnings.join()).toContain(` ${path} (`);
});

test("an unreadable file or folder is left out and named", async () => {
  const r = repo();
  for (const path of ["a.js", "locked.js", "README.md"]) r.write(path, "new\n");
  mkdirSync(join(r.dir, "shut"));
  for (const path of ["locked.js", "README.md", "shut"]) chmodSync(join(r.dir, path), 0);
  const powers = "-dac_override,-dac_read_search";
  const wrapper = process.getuid() === 0 ? ["setpriv", `--bounding-set=${powers}`, `--inh-caps=${powers}`] : [];
  const { json } = await r.run(["commit", "--verbatim", "fix: mend it"], { wrapper });
  chmodSync(join(r.dir, "shut"), 0o755);
  expect(json.commits[0].files).toEqual(["a.js"]);
  for (const path of ["locked.js", "README.md", "shut/"])
    expect(json.warnings.join()).toContain(`${path} (unreadable)`);
});

test("a split leaves a split index readable", async () => {
  const r = repo({ files: { "a.js": lines() } });
  r.git("config", "core.splitIndex", "true");
  r.git("config", "splitIndex.sharedIndexExpire", "now");
  r.git("config", "splitIndex.maxPercentChange", "0");
  r.hook("pre-commit", "git update-index --refresh >/dev/null; true");
  r.stage({ "a.js": lines({ 5: "first", 30: "second" }), "b.js": "b\n" });
  expect((await r.answer(await r.run(["commit"]), plan(["c3"], ["c2"], ["c1"]))).json.commits).toHaveLength(3);
  expect(r.status()).toBe("");
});

function conflictWithTheirPatch(r, apply) {
  r.stage({ "README.md": "theirs\n" });
  r.git("commit", "-qm", "Their words", "--author", "Their O'Name <them@example.com>");
  r.git("format-patch", "-q", "-1", "--output", "../patch");
  r.git("checkout", "-q", "main");
  r.commit({ "README.md": "ours\n" });
  expect(() => r.git(...apply)).toThrow();
  r.stage({ "README.md": "both\n" });
}

test.each([
  [["am", "-3", "../patch"], "git am --continue"],
  [["rebase", "--apply", "main", "work"], "git rebase --continue"],
])("during git %j a commit is refused", async (apply, hint) => {
  const r = repo();
  conflictWithTheirPatch(r, apply);
  for (const command of ["commit", "bridge", "ship"]) expect((await r.json(command)).json.error.hint).toContain(hint);
});

test.each([[["rebase", "main", "work"]], [["cherry-pick", "work"]]])(
  "during git %j the author is kept",
  async (apply) => {
    const r = repo();
    conflictWithTheirPatch(r, apply);
    await r.run(["commit"]);
    expect(r.git("log", "-1", "--format=%an: %s")).toBe("Their O'Name: Their words");
  },
);

test("a secret in a name reaches no output, session file or remote", async () => {
  const { value } = madeUp("GitHub token");
  const r = repo();
  const origin = r.remote();
  r.write("a.js", "a\n");
  r.write(`${value}.key`, "a\n");
  const outputs = [await r.bridge()];
  r.stage({ [`${value}.txt`]: "a\n" });
  outputs.push(await r.answer(outputs[0]));
  r.git("rm", "-qf", `${value}.txt`);
  r.git("switch", "-qc", `fix/${value}`);
  outputs.push(await r.bridge(), await r.json("push"), await r.json("commit", "--branch", `x/${value}`));
  expect(outputs.map(({ json }) => json.error?.code)).toEqual([undefined, ...Array(4).fill("SECRET_DETECTED")]);
  expect(JSON.stringify([outputs, contentsOf(r.env.TMPDIR), origin.git("branch")])).not.toContain(value);
});

test("the limit of a printed brief counts bytes", async () => {
  const r = repo();
  r.stage({ "a.txt": `${"汉字".repeat(30)}\n`.repeat(80) });
  const { stdout } = await r.bridge(["--output", "text"]);
  expect([stdout.includes("too long to print"), Buffer.byteLength(stdout) < 9000]).toEqual([true, true]);
});

test.each([
  ["stashed", (r) => r.git("stash", "-q"), ["note.txt"]],
  ["deleted", (r) => rmSync(join(r.dir, "note.txt")), ["README.md"]],
])("a change that is %s during the pause is not committed", async (_, discard, files) => {
  const r = repo();
  r.write("README.md", "edited\n");
  r.write("note.txt", "private\n");
  const pause = await r.bridge();
  discard(r);
  const again = await r.answer(pause);
  expect(briefOf(again)).toContain("No longer part of the change");
  expect((await r.answer(again)).json.commits[0].files).toEqual(files);
});
