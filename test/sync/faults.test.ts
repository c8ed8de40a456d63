import { chmodSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { installFromConda } from "../../scripts/conda.ts";
import { holdOnce, interceptGit, readOnlyGit } from "../support/faults.ts";
import { addedBy, lines } from "../support/plans.ts";
import { answersFor, folder } from "../support/sandbox.ts";
import { resolve, stateOf, sync, team } from "./world.ts";

/** A branch with a commit and uncommitted work, whose target has changed, added and removed a file. */
function behind() {
  const world = team({ "a.js": lines(), "gone.txt": "gone\n" });
  const { r, mate } = world;
  r.commit({ "mine.txt": "mine\n" }, "feat: mine");
  const main = mate.push(() => {
    mate.git("rm", "-q", "gone.txt");
    mate.stage({ "a.js": lines({ 5: "theirs" }), "new/file.txt": "new\n" });
  });
  r.stage({ "a.js": lines({ 20: "staged" }) });
  r.write("a.js", lines({ 20: "staged", 35: "edited" }));
  return { ...world, main, before: stateOf(r) };
}

async function expectSyncedOnce({ r, main, before }) {
  expect([r.git("rev-parse", "HEAD^"), r.status(), r.read("new/file.txt")]).toEqual([main, "MM a.js", "new\n"]);
  expect(r.read("a.js")).toBe(lines({ 5: "theirs", 20: "staged", 35: "edited" }));
  expect(r.git("reflog", "work").match(/scha: sync/g)).toHaveLength(1);
  expect((await r.run(["undo"])).code).toBe(0);
  expect(stateOf(r)).toEqual(before);
}

const KILL = "kill -9 $PPID; exit 1";
const onUserIndex = `[ -n "$GIT_INDEX_FILE" ] || { ${KILL}; }`;
const POINTS = {
  "after the files are checked out aside": ["checkout-index*", { after: KILL }],
  "before the branch moves": ["update-ref*scha:*", { before: KILL }],
  "after the branch moves": ["update-ref*scha:*", { after: KILL }],
  "between two files": ["update-ref*scha:*", { after: `rm gone.txt; mv .git/smart-commit-files/a.js a.js; ${KILL}` }],
  "before the index follows": ["*--index-info*", { before: onUserIndex }],
  "after the index follows": ["*--index-info*", { after: onUserIndex }],
};

describe.each(Object.keys(POINTS))("a kill %s", (point) => {
  async function killed(world, args, input = "") {
    const env = interceptGit(world.r, ...POINTS[point]);
    expect((await world.r.run(args, { env, input })).signal).toBe("SIGKILL");
  }

  test("is finished by a new sync", async () => {
    const world = behind();
    await killed(world, ["sync"]);
    expect((await sync(world.r)).code).toBe(0);
    await expectSyncedOnce(world);
  });

  test("is finished by a resume", async () => {
    const world = behind();
    world.main = world.mate.push({ "mine.txt": "theirs\n" });
    const pause = await sync(world.r);
    const input = answersFor(pause, { conflicts: { resolutions: [{ id: "x1", text: "both" }] } });
    await killed(world, ["resume", pause.json.sessionPath, "--answer", "-"], input);
    expect((await world.r.resume(pause, ["--output", "json"])).json).toMatchObject({ status: "ok", method: "rebase" });
    await expectSyncedOnce(world);
  });

  test.skipIf(point === "between two files")("of an undo is finished by another", async () => {
    const world = behind();
    await sync(world.r);
    await killed(world, ["undo"]);
    expect([(await world.r.run(["undo"])).code, stateOf(world.r)]).toEqual([0, world.before]);
  });
});

test("a commit after a kill does not take the old files for a change", async () => {
  const { r } = behind();
  await r.run(["sync"], { env: interceptGit(r, ...POINTS["after the branch moves"]) });
  await r.run(["commit", "--all", "--verbatim", "feat: add my edits"]);
  expect([addedBy(r, "HEAD"), r.git("show", "--format=", "--name-only")]).toEqual([["staged", "edited"], "a.js"]);
});

test.each(["after the branch moves", "before the index follows", "after the index follows"])(
  "an amend that is killed %s can still be undone",
  async (point) => {
    const { r, before } = behind();
    expect((await r.run(["commit", "--amend", "--all"], { env: interceptGit(r, ...POINTS[point]) })).signal).toBe(
      "SIGKILL",
    );
    expect([(await r.run(["undo"])).code, stateOf(r)]).toEqual([0, before]);
  },
);

test("an edit made after a kill is kept when the files follow", async () => {
  const { r } = behind();
  await r.run(["sync"], { env: interceptGit(r, ...POINTS["after the branch moves"]) });
  r.write("a.js", lines({ 12: "after the kill", 20: "staged", 35: "edited" }));
  r.write("gone.txt", "wanted after all\n");
  expect((await sync(r)).json.warnings.join()).toContain("gone.txt");
  expect(r.read("a.js")).toBe(lines({ 5: "theirs", 12: "after the kill", 20: "staged", 35: "edited" }));
  expect(r.read("gone.txt")).toBe("wanted after all\n");
});

test("an interruption just after the branch moves still brings the files along", async () => {
  const world = behind();
  const hold = holdOnce(world.r);
  world.r.hook("reference-transaction", `if [ $1 = committed ] && grep -q refs/heads/work; then ${hold.script}; fi`);
  const running = world.r.start(["sync"]);
  await hold.reached();
  running.child.kill("SIGINT");
  await running.done;
  await expectSyncedOnce(world);
});

test("a commit that lands just before the move is not overwritten", async () => {
  const { r } = behind();
  const env = interceptGit(r, "update-ref*scha:*", { before: "git commit -qm 'feat: raced'" });
  expect((await sync(r, [], { env })).json.error.code).toBe("REPOSITORY_MOVED");
  expect([r.subjects()[0], r.status(), r.read("gone.txt")]).toEqual(["feat: raced", " M a.js", "gone\n"]);
});

const failingFilter = (r) => {
  r.write(".git/info/attributes", "*.txt filter=broken\n");
  for (const pair of [
    ["clean", "cat"],
    ["smudge", "false"],
    ["required", "true"],
  ])
    r.git("config", `filter.broken.${pair[0]}`, pair[1]);
};

test.each([
  ["pre-rebase", [], (r) => r.hook("pre-rebase", "exit 1")],
  ["pre-merge-commit", ["--merge"], (r) => r.hook("pre-merge-commit", "exit 1")],
  ["commit-msg", ["--merge"], (r) => r.hook("commit-msg", "exit 1")],
  ["reference-transaction hook", [], (r) => r.hook("reference-transaction", "! grep -q refs/heads/work")],
  [
    "could not be signed",
    [],
    (r) => r.write("../home/.gitconfig", "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n"),
  ],
  ["smudge filter", [], failingFilter],
  ["index.lock", [], (r) => r.write(".git/index.lock", "")],
  ["also checked out", [], (r) => r.git("worktree", "add", "-qf", "../other", "work")],
  ["bisect is in progress", [], (r) => r.git("bisect", "start")],
  ["merge is in progress", [], (r) => r.write(".git/MERGE_HEAD", `${r.head()}\n`)],
  ["shallow", [], (r) => r.git("fetch", "-q", "--depth=1", "origin")],
  ["detached", [], (r) => r.git("checkout", "-q", "--detach")],
  ["no branch or commit", ["--onto=--all"], () => {}],
  [
    "share no history",
    ["--onto", "lone"],
    (r) => r.git("branch", "lone", r.git("commit-tree", "-m", "x", "HEAD^{tree}")),
  ],
  ["fetch from origin failed", [], (_, origin) => renameSync(origin.dir, `${origin.dir}.away`)],
])("a clear error, and the repository as it was: %s", async (cause, args, arrange) => {
  const { r, origin, before } = behind();
  arrange(r, origin);
  expect((await sync(r, args)).json.error.message).toContain(cause);
  expect(stateOf(r)).toEqual(before);
  expect(
    ["undo.json", "move.json", "files"].filter((name) => existsSync(join(r.dir, `.git/smart-commit-${name}`))),
  ).toEqual([]);
});

test("a read-only .git asks for approval", async () => {
  const { r, before } = behind();
  const { options, restore } = readOnlyGit(r);
  const { json } = await sync(r, [], options).finally(restore);
  expect([json.error.message, stateOf(r)]).toEqual([expect.stringContaining("Approval"), before]);
});

test("commits are signed, post-rewrite is told, and a linked work tree works", async () => {
  const { r, mate } = team();
  const signer = r.write(
    "../signer",
    '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho sealed\n',
  );
  chmodSync(signer, 0o755);
  r.git("worktree", "add", "-qb", "linked", "../linked");
  const linked = folder(join(r.dir, "../linked"), r.env);
  linked.stage({ "mine.txt": "mine\n" });
  linked.git("commit", "-qm", "feat: mine");
  const old = linked.git("rev-parse", "HEAD");
  r.git("config", "commit.gpgSign", "true");
  r.git("config", "gpg.program", signer);
  r.hook("post-rewrite", "cat > ../told");
  mate.push({ "theirs.txt": "theirs\n" });
  const { json } = await sync(linked);
  expect([linked.git("cat-file", "commit", "HEAD"), r.read("../told"), linked.git("status", "-s")]).toEqual([
    expect.stringContaining("gpgsig sealed"),
    `${old} ${json.headSha}\n`,
    "",
  ]);
});

describe("other versions of git", () => {
  function withGit(spec, skip) {
    const prefix = installFromConda(spec);
    if (!prefix) skip("conda-forge is out of reach");
    const env = { PATH: `${prefix}/bin:${process.env.PATH}`, GIT_EXEC_PATH: `${prefix}/libexec/git-core` };
    return team({ "a.js": lines(), "b.bin": "\0" }, env);
  }

  test.for(["git=2.38", "git"])("%s syncs through conflicts", { timeout: 300_000 }, async (spec, { skip }) => {
    const { r, mate } = withGit(spec, skip);
    r.commit({ "a.js": lines({ 5: "mine" }), "b.bin": "\0mine" });
    mate.push({ "a.js": lines({ 5: "theirs" }), "b.bin": "\0theirs" });
    r.write("a.js", lines({ 5: "mine", 30: "edited" }));
    const before = stateOf(r);
    await resolve(r, await sync(r), "both", { take: "target" });
    expect([r.read("a.js"), r.read("b.bin")]).toEqual([lines({ 5: "both", 30: "edited" }), "\0theirs"]);
    await r.run(["undo"]);
    expect(stateOf(r)).toEqual(before);
  });

  test("2.37 is refused by sync, and still commits", { timeout: 300_000 }, async ({ skip }) => {
    const { r } = withGit("git=2.37", skip);
    expect((await sync(r)).json.error.message).toMatch(/^sync needs git 2\.38 or later, and .* is 2\.37/);
    r.write("new.txt", "new\n");
    expect((await r.run(["commit", "--verbatim", "feat: add it"])).code).toBe(0);
  });
});
