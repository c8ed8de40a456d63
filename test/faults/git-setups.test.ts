import { renameSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { installFromConda } from "../../scripts/conda.ts";
import { addedBy, lines, plan } from "../support/plans.ts";
import { briefOf, folder, sandbox } from "../support/sandbox.ts";

const config =
  (...pairs) =>
  (r) => {
    for (const pair of pairs) r.git("config", ...pair.split(/=(.*)/, 2));
  };
const withEnv = (env) => (r) => folder(r.dir, { ...r.env, ...env });
const clone =
  (...options) =>
  (r, remote) => {
    remote.git("config", "uploadpack.allowFilter", "true");
    r.git("clone", "-q", ...options, `file://${remote.dir}`, "../clone");
    const cloned = folder(join(r.dir, "../clone"), r.env);
    cloned.git("switch", "-qc", "work");
    return cloned;
  };

/** Each changes the repository, and returns another folder to work in if it makes one. */
const SETUPS = {
  "a shallow clone": clone("--depth=1"),
  "a partial clone": clone("--filter=blob:none"),
  "a separate git folder": (r) => void r.git("init", "-q", "--separate-git-dir", "../elsewhere.git"),
  "a path with spaces, quotes and Chinese": (r) => {
    renameSync(r.dir, `${r.dir} "it's" $HOME 仓库`);
    return folder(`${r.dir} "it's" $HOME 仓库`, r.env);
  },
  "a compressed, cached index": config("feature.manyFiles=true", "index.version=4", "core.untrackedCache=true"),
  "files named HEAD and after the branch": (r) => r.commit({ HEAD: "x\n", work: "x\n" }),
  "a tag named after the branch": (r) => void r.git("tag", "work", "main"),
  "line-end conversion": config("core.autocrlf=true", "core.safecrlf=false"),
  "a clean filter": (r) => {
    config("filter.trim.clean=sed 's/ *$//'", "filter.trim.smudge=cat", "filter.trim.required=true")(r);
    r.write(".git/info/attributes", "*.js filter=trim\n");
  },
  "a commit template and other comment marks": (r) =>
    config(`commit.template=${r.write("../template", "TEMPLATE\n")}`, "commit.verbose=true", "core.commentChar=f")(r),
  "other log and diff habits": (r) =>
    config(
      `diff.orderFile=${r.write("../order", "b*\n")}`,
      ...["diff.relative=true", "diff.interHunkContext=50", "diff.context=0", "diff.renameLimit=1", "core.abbrev=4"],
      ...["format.pretty=oneline", "log.decorate=full", "log.showSignature=true", "log.date=relative"],
      ...["log.abbrevCommit=true", "log.showRoot=false", "i18n.logOutputEncoding=UTF-16", "status.short=true"],
    )(r),
  "push settings that would send more": (r) => {
    r.git("branch", "private");
    r.git("tag", "-am", "private", "v1");
    config("push.default=matching", "push.followTags=true", "remote.origin.push=refs/heads/*:refs/heads/*")(r);
  },
  "hooks in a relative folder": (r) => {
    config("core.hooksPath=.git/own")(r);
    r.hook("pre-commit", "git diff --cached --quiet; test $? = 1", ".git/own");
  },
  "an edit that git is told to overlook": (r) => {
    r.git("update-index", "--assume-unchanged", "README.md");
    r.write("README.md", "local only\n");
  },
  "a bisection": (r) => void r.git("bisect", "start"),
  "tracing turned on": withEnv({ GIT_TRACE: "1", GIT_TRACE2: "1", GIT_TRACE_PERFORMANCE: "1" }),
  "pathspec and diff variables": withEnv({
    GIT_LITERAL_PATHSPECS: "1",
    GIT_EXTERNAL_DIFF: "false",
    GIT_PAGER: "false",
  }),
};

async function splitReviewAndPush(env, setUp) {
  const start = sandbox(env).repo("repo", { files: { "README.md": "# Demo\n", "a.js": lines() } });
  const remote = start.remote();
  const r = setUp(start, remote) ?? start;
  // Commits that the set-up made would be reviewed too.
  const own = ["--set", "review.unpushed=false"];
  const edited = lines({ 5: "first", 30: "second" });
  r.write("a.js", edited);
  r.write("b.js", "third\n");

  const pause = await r.run(["bridge", "--repo", ".", "--split", "hunks", ...own]);
  expect(briefOf(pause).match(/^\+\w+/gm)).toEqual(["+first", "+second", "+third"]);
  expect((await r.answer(pause, plan(["c2", "c3"], ["c1"]))).json).toMatchObject({ error: null, didPush: true });

  const plain = folder(remote.dir, start.env);
  expect(plain.git("for-each-ref", "--format=%(refname:short)")).toBe("main\nwork");
  expect(plain.git("log", "-2", "--format=%B", "work")).toBe("feat: add step 2\n\nfeat: add step 1");
  expect([addedBy(plain, "work~"), addedBy(plain, "work")]).toEqual([["second", "third"], ["first"]]);
  expect([r.git("status", "--porcelain"), r.read("a.js")]).toEqual(["", edited]);
}

test.each(Object.entries(SETUPS))("a change is split, reviewed and pushed with %s", (_, setUp) =>
  splitReviewAndPush({}, setUp),
);

test.each(["push.recurseSubmodules=on-demand", "push.recurseSubmodules=only", "submodule.recurse=true"])(
  "with %s, a submodule's unscanned commits stop the push until the user has pushed them",
  async (setting) => {
    const box = sandbox();
    const [r, library] = [box.repo(), box.repo("library").remote()];
    r.remote();
    r.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "sub");
    r.git("-C", "sub", "commit", "-q", "--allow-empty", "-m", "unpushed");
    r.git("add", "sub");
    config(setting)(r);
    const refused = await r.answer(await r.bridge());
    expect(refused.json).toMatchObject({ didPush: false, error: { hint: "Push that submodule first, then resume." } });
    r.git("-C", "sub", "push", "-q");
    expect((await r.resume(refused)).json.didPush).toBe(true);
    expect(r.git("rev-parse", "origin/work")).toBe(r.head());
  },
);

test("source that git calls binary is shown when an editor has made pathspecs literal", async () => {
  const r = sandbox({ GIT_LITERAL_PATHSPECS: "1" }).repo();
  r.stage({ "a.js": "// \0\nhidden();\n" });
  expect(briefOf(await r.bridge())).toContain("+hidden();");
});

test("a repository whose path holds a line break is refused by name", async () => {
  const { json } = await sandbox().repo("two\nlines").bridge();
  expect(json.error).toMatchObject({ code: "CONFIG_ERROR", message: expect.stringContaining("line break") });
});

const newestGit = installFromConda("git");
describe.runIf(newestGit || process.env.CI)("with conda-forge's newer git", () => {
  const PATH = [join(newestGit ?? "", "bin"), process.env.PATH].join(delimiter);

  test.each([
    ["references in a reftable", { GIT_DEFAULT_REF_FORMAT: "reftable" }],
    ["SHA-256 names", { GIT_DEFAULT_HASH: "sha256" }],
    ["an index without a checksum", { GIT_CONFIG_PARAMETERS: "'index.skipHash=true'" }],
  ])("a change is split, reviewed and pushed with %s", (_, env) => splitReviewAndPush({ ...env, PATH }, () => {}));

  test("an uncommitted fix does not get a commit past a pre-push hook that git's config names", async () => {
    const r = sandbox({ PATH }).repo();
    const origin = r.remote();
    r.git("config", "hook.check.event", "pre-push");
    r.git("config", "hook.check.command", "! grep -q broken a.txt #");
    r.write("a.txt", "broken\n");
    const refused = await r.answer(await r.json("ship", "--no-pull-request"));
    r.write("a.txt", "fixed\n");
    expect((await r.resume(refused)).json.error.code).toBe("REPOSITORY_MOVED");
    expect(origin.git("branch", "--list", "work")).toBe("");
  });

  test("a resolved cherry-pick in a reftable is one commit with git's message", async () => {
    const r = sandbox({ PATH, GIT_DEFAULT_REF_FORMAT: "reftable" }).repo();
    r.commit({ "README.md": "theirs\n", "b.txt": "b\n" }, "fix: the picked one");
    r.git("switch", "-qc", "other", "main");
    r.commit({ "README.md": "ours\n" });
    expect(() => r.git("cherry-pick", "work")).toThrow();
    r.stage({ "README.md": "both\n" });
    expect((await r.run(["commit"])).json.commits).toMatchObject([{ message: "fix: the picked one" }]);
    expect(r.git("status")).not.toContain("cherry-pick");
  });
});
