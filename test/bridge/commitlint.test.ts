import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { briefOf, repo } from "../support/sandbox.ts";

const CONVENTIONAL = "@commitlint/config-conventional";
const RULES = {
  "type-enum": [2, "always", ["feat", "deps"]],
  "scope-empty": [2, "never"],
  "header-max-length": [2, "always", 50],
};
const JSON_TEXT = JSON.stringify({ extends: [CONVENTIONAL], rules: RULES }, null, 2);
const YAML_TEXT = `extends: "${CONVENTIONAL}"
rules: # ours
  type-enum: [2, always, [feat, deps]]
  scope-empty:
    - 2
    - never
  header-max-length: [2, always, 50]
`;
const TYPESCRIPT = `import { type UserConfig, RuleConfigSeverity as Level } from "@commitlint/types";
const types: readonly string[] = ["feat", "deps"] as const;
const config: UserConfig = {
  extends: ["${CONVENTIONAL}"],
  rules: {
    "type-enum": [Level.Error, "always", [...types]],
    "scope-empty": () => [Level.Error, \`never\`],
    "header-max-length": [Level.Error, "always", 50],
  },
} satisfies UserConfig;
export default config;`;

function project(files, options = {}) {
  const r = repo({ files, ...options });
  r.stage({ "a.txt": "a\n" });
  return r;
}

const check = async (r, message) =>
  (await r.run(["commit-message", "generate", "--repo", ".", "--commit-message", message])).json;

test.each([
  { "package.json": `{"name": "app", "commitlint": ${JSON_TEXT}}` },
  { "package.json": '{"scripts": {"commitlint": "commitlint"}}', ".commitlintrc": `\ufeff// ours\r\n${JSON_TEXT}` },
  { ".commitlintrc": YAML_TEXT },
  { ".commitlintrc": JSON_TEXT.replaceAll('"always"', "'always'") },
  { ".commitlintrc.yml": YAML_TEXT.replaceAll("\n", "\r\n") },
  { "commitlint.config.cjs": `require("node:fs").writeFileSync("ran", "");\nmodule.exports = ${JSON_TEXT};` },
  { "commitlint.config.ts": TYPESCRIPT },
  {
    ".commitlintrc.mjs": `import base from "${CONVENTIONAL}";\nimport { own } from "./lint/own.js";\nexport default { ...base, rules: { ...base.rules, ...own } };`,
    "lint/own.js": `export const own = ${JSON.stringify(RULES)};`,
  },
  {
    ".commitlintrc.json": '{"extends": ["@acme"]}',
    "node_modules/@acme/commitlint-config/package.json": '{"main": "lib/rules"}',
    "node_modules/@acme/commitlint-config/lib/rules.js": `module.exports = ${JSON_TEXT}`,
  },
])("the rules of config %# go into the task and replace ours", async (files) => {
  const r = project(files);
  const pause = await r.run(["commit"]);
  expect(briefOf(pause)).toMatch(/scope is required.*one of feat, deps.*at most 50 characters/s);
  expect(briefOf(pause)).not.toMatch(/72 characters|refactor|more commitlint rules/);
  const again = await r.answer(pause, { "commit-message": `fix: Bump ${"a".repeat(50)}.` });
  for (const rule of ["type-enum", "scope-empty", "header-max-length", "subject-case", "subject-full-stop"])
    expect(briefOf(again)).toContain(`(${rule})`);
  await r.answer(again, { "commit-message": "deps(npm): bump a" });
  expect([r.subjects()[0], existsSync(join(r.dir, "ran"))]).toEqual(["deps(npm): bump a", false]);
});

const extending = (rest) => `module.exports = { extends: ["${CONVENTIONAL}"], ${rest} };`;

test.each([
  ["a warning", extending('rules: { "type-enum": [1, "always", ["feat"]] }')],
  ["a rule that is off", extending('rules: { "type-enum": [0] }')],
  ["a computed list", extending('rules: { "type-enum": [2, "always", ["feat", ...readTypes()]] }')],
  ["a computed level", extending('rules: { "type-enum": [process.env.CI ? 2 : 0, "always", ["feat"]] }')],
  ["computed rules", extending("rules: { ...more() }")],
  [
    "a list that grows",
    `const t = ["feat"]; for (const x of xs) t.push(x);${extending('rules: { "type-enum": [2, "always", t] }')}`,
  ],
  ["a later change", `${extending("rules: {}")} const { rules } = module.exports; rules["type-enum"] = [0];`],
  ["a parser of its own", extending("parserPreset: { parserOpts: { headerPattern: /^(.*)$/ } }")],
  ["a preset that is not installed", `module.exports = { extends: ["${CONVENTIONAL}", "@acme"] };`],
  [
    "a preset that extends itself",
    'module.exports = { extends: ["./commitlint.config.js", "./commitlint.config.js"] };',
  ],
  ["a function", "module.exports = async () => (await import('x')).default;"],
  ["a syntax error", "module.exports = {"],
])("%s refuses nothing", async (_, source) => {
  const r = project({ "commitlint.config.js": source });
  expect((await r.answer(await r.run(["commit"]), { "commit-message": "deps: bump a" })).code).toBe(0);
});

test.each([
  [{ extends: CONVENTIONAL }, "fixup! Anything", true],
  [{ extends: CONVENTIONAL }, "Add a", false],
  [{ extends: CONVENTIONAL }, `feat: add a\n\n${"word ".repeat(25)}`, false],
  [{ extends: "@commitlint/config-angular" }, "chore: tidy", false],
  [{ extends: ["gitmoji"] }, ":sparkles: feat: add a", true],
  [{ extends: ["gitmoji"] }, "feat: add a", false],
  [{ extends: [CONVENTIONAL, "@commitlint/config-lerna-scopes"] }, "tidy(ui): add a", false],
  [{ rules: { "scope-enum": [2, "always", ["api", "ui"]] } }, "feat(api/ui): add a", true],
  [{ rules: { "scope-enum": [2, "always", ["api", "ui"]] } }, "feat(api,db): add a", false],
  [{ rules: { "body-empty": [2, "never"] } }, "feat: add a", false],
])("with %j, %j passes: %s", async (config, message, passes) => {
  const { error } = await check(project({ ".commitlintrc.json": JSON.stringify(config) }), message);
  expect(error?.code).toBe(passes ? undefined : "COMMIT_MESSAGE_INVALID");
});

test("--verbatim takes the repository's types", async () => {
  const r = project({ ".commitlintrc": YAML_TEXT });
  expect((await r.run(["commit", "--verbatim", "fix(a): mend a"])).json.error.message).toContain("type-enum");
  expect((await r.run(["commit", "--verbatim", "deps(a): bump a"])).code).toBe(0);
});

test("a ticket goes to the footer when the subject is full, and a demanded sign-off is spelt out and kept", async () => {
  const rules = { "header-max-length": [2, "always", 20], "signed-off-by": [2, "always", "Signed-off-by:"] };
  const r = project({ ".commitlintrc": JSON.stringify({ rules }) }, { branch: "PROJ-123-a" });
  const pause = await r.run(["commit", "--set", "commitMessage.structure=subjectOnly"]);
  const [signOff] = /Signed-off-by: Test <.*>/.exec(briefOf(pause));
  await r.answer(pause, { "commit-message": `feat: add a letter\n\n${signOff}` });
  expect(r.git("log", "-1", "--format=%B")).toBe(`feat: add a letter\n\nRefs: PROJ-123\n${signOff}`);
});

test("a config outside the repository is not read, and a warning says so", async () => {
  const r = project({ "README.md": "# Demo\n" });
  symlinkSync(r.write("../outside.json", JSON_TEXT), join(r.dir, ".commitlintrc.json"));
  expect(await check(r, "fix: mend a")).toMatchObject({
    error: null,
    warnings: expect.arrayContaining([expect.stringContaining("could not be read")]),
  });
});
