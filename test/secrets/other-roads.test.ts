import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { installFromConda } from "../../scripts/conda.ts";
import { contentsOf } from "../support/faults.ts";
import { briefOf, repo, sandbox } from "../support/sandbox.ts";
import { madeUp } from "./credentials.ts";

const TOKEN = madeUp("GitHub token").value;
const VALUE = madeUp("client secret in JSON").value;

function expectNoLeak(r, ...results) {
  expect(JSON.stringify([results, contentsOf(r.env.TMPDIR)])).not.toContain(TOKEN.slice(4, 24));
}

test.each([
  ["the value", "- name: DB_PASSWORD\n  value: old\n", `- name: DB_PASSWORD\n  value: ${VALUE}\n`, 2],
  ["both", "- value: a\n  name: A\n", `- value: ${VALUE}\n  name: API_KEY\n`, 1],
])("a name and value on separate lines are found when %s changed", async (_, before, after, lineNumber) => {
  const r = repo({ files: { "env.yaml": before } });
  r.stage({ "env.yaml": after });
  expect((await r.bridge()).json.secrets).toMatchObject([{ filePath: "env.yaml", lineNumber }]);
});

describe("a file's name", () => {
  test.each([
    [`keys/${TOKEN}.txt`, "text\n", "keys/[REDACTED].txt"],
    [`${TOKEN}/empty`, "", "[REDACTED]/empty"],
    [`${TOKEN}.png`, Buffer.from([137, 0, 1]), "[REDACTED].png"],
  ])("blocks, and is masked in the result (%#)", async (path, content, filePath) => {
    const r = repo();
    r.write(path, content);
    const blocked = await r.bridge();
    expect(blocked.json.secrets).toMatchObject([{ filePath, lineNumber: 0, rule: "github" }]);
    expect(blocked.json.error.message).toContain(`the name of ${filePath}`);
    expectNoLeak(r, blocked);
  });

  test("blocks a rename to it, in an outgoing commit too, but not the rename that takes it away", async () => {
    const r = repo();
    r.remote();
    r.git("mv", "README.md", `${TOKEN}.md`);
    expect((await r.bridge()).json.error.code).toBe("SECRET_DETECTED");
    r.git("commit", "-qm", "docs: rename");
    r.git("mv", `${TOKEN}.md`, "README.md");
    const blocked = await r.bridge();
    expect(blocked.json.secrets).toMatchObject([{ filePath: "[REDACTED].md" }]);
    expectNoLeak(r, blocked);

    const pause = await r.bridge(["--no-push"]);
    expect(briefOf(pause)).toContain("README.md (renamed from [REDACTED].md");
    await r.answer(pause);
    expect(r.git("ls-tree", "--name-only", "HEAD")).toBe("README.md");
  });
});

test("an outgoing commit's author, and a submodule's URL, are scanned", async () => {
  const r = repo();
  r.remote();
  r.stage({ ".gitmodules": `[submodule "lib"]\n\tpath = lib\n\turl = https://${VALUE}@git.shop.test/lib.git\n` });
  r.git("commit", "-qm", "build: add lib", `--author=Dev <${TOKEN}>`);
  r.stage({ "a.txt": "a\n" });
  const blocked = await r.bridge();
  expect(blocked.json.secrets.map(({ filePath }) => filePath)).toEqual([
    `(author of ${r.head().slice(0, 12)})`,
    ".gitmodules",
  ]);
  expectNoLeak(r, blocked);
});

test("a secret in the middle of a long outgoing history is found", async () => {
  const r = repo();
  r.remote();
  const commits = Array.from({ length: 120 }, (_, n) => {
    const file = `M 100644 inline a.txt\ndata <<END\n${n === 60 ? TOKEN : n}\nEND\n`;
    return `commit refs/heads/work\ncommitter A <a@b.test> ${n} +0000\ndata 2\nok\n${n ? "" : `from ${r.head()}\n`}${file}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: r.dir, env: r.env, input: commits.join("") });
  r.stage({ "a.txt": "clean\n" });
  expect((await r.bridge()).json.secrets).toMatchObject([{ filePath: "a.txt", lineNumber: 1 }]);
});

const lfs = installFromConda("git-lfs");

describe.runIf(lfs || process.env.CI)("with Git LFS", () => {
  function lfsRepo(settings = {}) {
    const r = sandbox({ PATH: [process.env.PATH, join(lfs, "bin")].join(delimiter) }).repo();
    for (const [key, value] of Object.entries(settings)) r.git("config", key, value);
    r.git("lfs", "install", "--local");
    r.commit({ ".gitattributes": "*.csv filter=lfs diff=lfs merge=lfs -text\n" });
    return r;
  }
  const ROWS = `id,note\n1,${TOKEN}\n`;
  const FOUND = [{ filePath: "data.csv", lineNumber: 2, rule: "github" }];

  test("the staged content is scanned, whatever the work tree holds by now", async () => {
    const r = lfsRepo({ "lfs.storage": "elsewhere" });
    r.stage({ "data.csv": ROWS });
    expect(r.git("show", ":data.csv")).toContain("oid sha256:");
    r.write("data.csv", "clean\n");
    const blocked = await r.bridge();
    expect(blocked.json.secrets).toMatchObject(FOUND);
    expectNoLeak(r, blocked);
  });

  test("so is a file that is staged privately, in a dry run and in a linked work tree", async () => {
    const r = lfsRepo();
    r.git("worktree", "add", "-q", "../linked");
    r.write("../linked/data.csv", ROWS);
    for (const flags of [[], ["--review-only"]])
      expect((await r.run(["bridge", "--repo", "../linked", ...flags])).json.secrets).toMatchObject(FOUND);
    r.write("data.csv", ROWS);
    expect((await r.run(["commit", "--dry-run"])).json.secrets).toMatchObject(FOUND);
  });

  test("an outgoing commit is scanned, although a later one cleaned the file", async () => {
    const r = lfsRepo();
    r.remote();
    r.commit({ "data.csv": ROWS });
    r.commit({ "data.csv": "id,note\n" });
    r.stage({ "a.txt": "a\n" });
    expect((await r.bridge()).json.secrets).toMatchObject(FOUND);
  });

  test("content that only the work tree still has is scanned there", async () => {
    const r = lfsRepo();
    r.remote();
    r.commit({ "data.csv": ROWS });
    r.stage({ "a.txt": "a\n" });
    rmSync(join(r.dir, ".git/lfs/objects"), { recursive: true });
    expect((await r.bridge()).json.secrets).toMatchObject(FOUND);
  });

  test("a secret that was there before, a binary file and clean text do not block", async () => {
    const r = lfsRepo();
    r.commit({ "data.csv": ROWS });
    r.stage({ "data.csv": `${ROWS}2,more\n`, "binary.csv": Buffer.from([0, 1, 2, 3]), "clean.csv": "a,b\n" });
    expect((await r.answer(await r.bridge())).json.didCommit).toBe(true);
  });
});
