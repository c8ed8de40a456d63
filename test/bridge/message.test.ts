import { expect, test } from "vitest";
import { briefOf, repo } from "../support/sandbox.ts";

function generate(r, settings, flags = []) {
  r.stage({ "a.txt": "a\n" });
  const assignments = Object.entries(settings).flatMap(([key, value]) => ["--set", `commitMessage.${key}=${value}`]);
  return r.run(["commit-message", "generate", "--repo", ".", ...assignments, ...flags]);
}

test.each([
  ["work", {}, "feat: add a\n\nA body.", "feat: add a"],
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
