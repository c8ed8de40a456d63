import { expect, test } from "vitest";
import { briefOf, repo } from "../support/sandbox.ts";

const SIGN_OFF = "Signed-off-by: Test <test@example.com>";

function generate(r, settings, flags = []) {
  r.stage({ "a.txt": "a\n" });
  const assignments = Object.entries(settings).flatMap(([key, value]) => ["--set", `commitMessage.${key}=${value}`]);
  return r.run(["commit-message", "generate", "--repo", ".", ...assignments, ...flags]);
}

test.each([
  ["work", {}, "feat: add a\n\nA body.\n\nBREAKING CHANGE: b", "feat: add a\n\nA body.\n\nBREAKING CHANGE: b"],
  ["work", { structure: "subjectOnly" }, "feat: add a\n\nA body.", "feat: add a"],
  ["work", { scope: "required" }, "✨ add a", "✨ add a"],
  ["work", { scope: "required" }, "Add a", "Add a"],
  ["work", {}, "fix: refuse the `<commit message>` mark", "fix: refuse the `<commit message>` mark"],
  ["work", { signOff: true }, "feat: add a", `feat: add a\n\n${SIGN_OFF}`],
  ["work", { signOff: true }, `feat: add a\n\n${SIGN_OFF}`, `feat: add a\n\n${SIGN_OFF}`],
  ["work", { signOff: true }, "feat: add a\n\nCloses #1", `feat: add a\n\nCloses #1\n${SIGN_OFF}`],
  ["AB-1", { structure: "subjectBodyFooter" }, `fix: a\n\n${SIGN_OFF}`, `fix: a\n\nRefs: AB-1\n${SIGN_OFF}`],
  ["work", { structure: "subjectBody" }, "feat: add a\nA body.", "feat: add a\n\nA body."],
  ["work", { scope: "forbidden" }, "feat(api)!: add a(b): c", "feat!: add a(b): c"],
  ["work", { "validation.protocol": "gitmoji" }, "♻️ tidy a", "♻️ tidy a"],
  ["work", { "validation.protocol": "semantic" }, "tidy: sort a", "tidy: sort a"],
  ["work", { "validation.protocol": "conventional", "validation.customTypes": "api" }, "api: add a", "api: add a"],
  ["fix/PROJ-123-login", {}, "fix: mend login", "fix: mend login (PROJ-123)"],
  ["fix/PROJ-123-login", {}, "fix: PROJ-123 mend login", "fix: PROJ-123 mend login"],
  ["fix/PROJ-123-login", { structure: "subjectBodyFooter" }, "fix: a\n\nWhy.", "fix: a\n\nWhy.\n\nRefs: PROJ-123"],
  ["fix/PROJ-123-login", { "validation.extractTicketIdFromBranch": false }, "fix: mend login", "fix: mend login"],
  ["fix/UTF-8-paths", {}, "fix: mend paths", "fix: mend paths"],
  ["fix/CVE-2024-12345", {}, "fix: mend paths", "fix: mend paths"],
  ["fix/CVE-2024-12345-OPS-7", {}, "fix: mend paths", "fix: mend paths (OPS-7)"],
])("on %s with %j, %j becomes %j", async (branch, settings, answer, message) => {
  const r = repo({ branch });
  const done = await r.answer(await generate(r, settings), { "commit-message": answer });
  expect(done.json).toMatchObject({ status: "generated", commitMessage: message, commitMessageSource: "generated" });
});

test.each([
  [{ "validation.protocol": "conventional" }, "tidy: sort a", 'type "tidy"'],
  [{ "validation.protocol": "gitmoji" }, "feat: add a", "gitmoji"],
  [{ "validation.pattern": "^JIRA" }, "feat: add a", "^JIRA"],
  [{ "validation.requireTicketIdInMessage": true }, "feat: handle UTF-8", "ticket"],
  [{ "validation.allowedScopes": "api,cli" }, "feat(ui): add a", "api, cli"],
  [{ scope: "required" }, "feat: add a", "scope"],
])("with %j, the provided message %j is refused", async (settings, message, reason) => {
  const { json } = await generate(repo(), settings, ["--commit-message", message]);
  expect(json.error).toMatchObject({ code: "COMMIT_MESSAGE_INVALID", message: expect.stringContaining(reason) });
});

test("filler gets a correction turn, and no message at all is a block", async () => {
  const r = repo();
  expect(briefOf(await r.answer(await generate(r, {}), { "commit-message": "chore: update 3 files" }))).toContain(
    "says nothing",
  );
  expect((await generate(r, { autoGenerate: false })).json.error.code).toBe("COMMIT_MESSAGE_REQUIRED");
});

test("hybrid generation refines the user's draft", async () => {
  const r = repo();
  const pause = await generate(r, { hybridGenerate: true }, ["--commit-message", "rough words"]);
  expect(briefOf(pause)).toMatch(/User draft.*\nrough words\n/);
  expect((await r.answer(pause)).json.commitMessageSource).toBe("hybrid");
});

test("the request follows the style, the repository's language and its packages", async () => {
  const r = repo({ files: { "packages/ui/package.json": '{"name": "@acme/widgets"}', "style.md": "Rhyme." } });
  r.stage({ "packages/ui/a.js": "a\n" });
  expect(briefOf(await generate(r, { "skill.id": "gitmoji" }))).toMatch(
    /gitmoji.*packages touched: widgets\. Write in English/s,
  );
  expect(briefOf(await generate(r, { "skill.path": "style.md" }))).toMatch(/No attribution.\nRhyme.\nOne line/);
  expect(briefOf(await generate(r, { matchRepoStyle: true }))).toContain("chore: add the first files");
  for (const subject of ["修复登录", "feat: 添加导出"]) r.git("commit", "-q", "--allow-empty", "--only", "-m", subject);
  expect(briefOf(await generate(r, {}))).toMatch(/language of the recent subjects.*添加导出/s);
});

test.each([
  "<commit message>",
  "feat: <commit message>",
  "feat: add a\n\n<commit message>",
  "<commit message>\n\nAdds a.",
  "type(scope): summary",
  "feat: add a\n\n...",
])("the placeholder in %j gets a correction turn", async (answer) => {
  const r = repo();
  expect(briefOf(await r.answer(await generate(r, {}), { "commit-message": answer }))).toContain("placeholder");
});

test("a forbidden scope is shown nowhere, and a draft's scope is otherwise kept", async () => {
  const r = repo();
  const draft = ["--commit-message", "fix(api): rough words"];
  expect(briefOf(await generate(r, { hybridGenerate: true }, draft))).toContain('Keep its scope, "api".');
  expect(briefOf(await generate(r, { hybridGenerate: true, scope: "forbidden" }, draft))).not.toMatch(
    /\(scope\)|api\)|"api"/,
  );
});

test("a cut is named in the last result, and what a hook asks for is kept", async () => {
  const r = repo();
  const flags = ["--set", "commitMessage.structure=subjectOnly"];
  const answer = { "commit-message": `feat: add a\n\n${SIGN_OFF}` };
  r.stage({ "a.txt": "a\n" });
  const half = await r.answer(await r.bridge(flags), { ...answer, "code-review": null });
  expect((await r.answer(half)).json.warnings.join()).toMatch(/was cut.*Signed-off-by/);

  r.hook("commit-msg", 'grep -q ^Signed-off-by "$1" || { echo "Sign it off."; exit 1; }');
  r.stage({ "b.txt": "b\n" });
  const again = await r.answer(await r.bridge(flags), answer);
  expect(briefOf(again)).not.toContain("no body");
  expect((await r.answer(again, answer)).code).toBe(0);
  expect(r.git("log", "-1", "--format=%B")).toBe(answer["commit-message"]);
});

function withHistory(subjects, files = {}) {
  const r = repo({ files: null });
  r.commit({ "README.md": "# Demo\n", ...files }, "Initial commit");
  for (const subject of subjects) r.git("commit", "-q", "--allow-empty", "-m", subject);
  r.stage({ "a.txt": "a\n" });
  return r;
}

const PLAIN = ["Add the parser", "net: drop a lock", "fix: a stray one"];

test("commit follows a repository whose subjects are not conventional", async () => {
  const r = withHistory(PLAIN);
  const pause = await r.run(["commit"]);
  expect(briefOf(pause)).toContain("net: drop a lock");
  expect(briefOf(pause)).not.toContain("type(scope)");
  await r.answer(pause, { "commit-message": "Add the letter a" });
  expect(r.subjects()[0]).toBe("Add the letter a");
});

test.each([
  ["no history", [], {}, []],
  ["a conventional history", ["feat: a", 'Revert "feat: a"', "Tidy"], {}, []],
  ["a committer file", PLAIN, { ".pi-committer.toml": "[committer]\n" }, []],
  ["a style", PLAIN, {}, ["--set", "commitMessage.skill.id=conventional"]],
])("commit insists on a conventional subject with %s", async (_, subjects, files, flags) => {
  const r = withHistory(subjects, files);
  const again = await r.answer(await r.run(["commit", ...flags]), { "commit-message": "Add the letter a" });
  expect(briefOf(again)).toContain("must read `type: summary`");
});

test("commit accepts a type that a conventional history uses", async () => {
  const r = withHistory(["feat: a", "fix: b", "deps: bump c"]);
  expect((await r.answer(await r.run(["commit"]), { "commit-message": "deps: bump a" })).code).toBe(0);
});

test("commit takes the user's exact words, whatever the style", async () => {
  const r = withHistory(["feat: a"], {
    ".pi-committer.toml": '[committer]\nallowed_scopes = ["api"]\n',
    ".commitlintrc": "extends: ['@commitlint/config-conventional']\n",
  });
  const words = "WIP(me): <commit message>.\n# not a comment";
  expect((await r.run(["commit", "--commit-message", words])).code).toBe(0);
  expect(r.git("log", "-1", "--format=%B")).toBe(words);
});

test("--signoff signs the user's words, and every commit of a split", async () => {
  const r = withHistory([]);
  await r.run(["commit", "--signoff", "--commit-message", "Add a"]);
  r.stage({ "b.txt": "b\n", "c.txt": "c\n" });
  const commits = ["b", "c"].map((name) => ({ message: `Add ${name}`, changes: [`${name}.txt`] }));
  await r.answer(await r.run(["commit", "--signoff"]), { "commit-plan": { commits } });
  expect(r.git("log", "-3", "--format=%(trailers:separator=|)").split("\n")).toEqual([SIGN_OFF, SIGN_OFF, SIGN_OFF]);
});

test("a report names whole tickets, and no standard", async () => {
  const r = withHistory(["fix: mend CVE-2024-12345", "fix: close INC-2024-0042", "feat: read ISO-8859-1"]);
  r.git("config", "user.email", "test@example.com");
  const { json } = await r.run(["report", "generate", "--repo", ".", "--period", "yearly"]);
  expect(json.facts.tickets).toEqual([{ id: "INC-2024-0042", commits: 1 }]);
});
