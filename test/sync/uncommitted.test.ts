import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installFromConda } from "../../scripts/conda.ts";
import { lines } from "../support/plans.ts";
import { RUNTIME } from "../support/runtime.ts";
import { resolve, stateOf, sync, team } from "./world.ts";

const FILES = { "a.js": lines(), "d/old.txt": "old\n", ".gitignore": "*.log\n" };

test.each([
  ["an edit", { "a.js": lines({ 5: "theirs" }) }, (r) => r.write("a.js", lines({ 5: "mine" }))],
  ["a staged edit", { "a.js": lines({ 5: "theirs" }) }, (r) => r.stage({ "a.js": lines({ 5: "mine" }) })],
  ["a deletion", { "a.js": lines({ 5: "theirs" }) }, (r) => rmSync(join(r.dir, "a.js"))],
  ["an edit of a removed file", (mate) => mate.git("rm", "-q", "a.js"), (r) => r.write("a.js", "mine\n")],
  ["an untracked file", { "new.txt": "theirs\n" }, (r) => r.write("new.txt", "mine\n")],
  [
    "an ignored file",
    (mate) => mate.git("add", "-f", mate.write("x.log", "theirs\n")),
    (r) => r.write("x.log", "mine\n"),
  ],
  [
    "an ignored file in a folder that becomes a file",
    (mate) => {
      mate.git("rm", "-rq", "d");
      mate.stage({ d: "file\n" });
    },
    (r) => r.write("d/deep/x.log", "mine\n"),
  ],
  ["a link where a folder is to be", { "new/file": "theirs\n" }, (r) => symlinkSync("d", join(r.dir, "new"))],
  [
    "an edit that git was told to overlook",
    { "a.js": lines({ 5: "theirs" }) },
    (r) => {
      r.git("update-index", "--assume-unchanged", "a.js");
      r.write("a.js", lines({ 5: "mine" }));
    },
  ],
])("%s that would be overwritten stops the sync, and nothing changes", async (_, theirs, mine) => {
  const { r, mate } = team(FILES);
  r.commit({ "mine.txt": "mine\n" });
  mate.push({ "harmless.txt": "first\n" });
  mate.push(theirs);
  mine(r);
  const before = stateOf(r);
  for (const args of [["--dry-run"], []]) expect((await sync(r, args)).json.error.code).toBe("UNRESOLVED_CONFLICTS");
  expect(stateOf(r)).toEqual(before);
});

test("resolutions are kept while a file is moved out of the way", async () => {
  const { r, mate } = team();
  r.commit({ "a.js": lines({ 5: "mine" }) });
  mate.push({ "a.js": lines({ 5: "theirs" }), "new.txt": "theirs\n" });
  const inTheWay = r.write("new.txt", "mine\n");
  const pause = await sync(r);
  expect((await resolve(r, pause, "both")).json.error.message).toContain("new.txt");
  rmSync(inTheWay);
  r.write("a.js", lines({ 5: "both", 30: "edited in the pause" }).replace("both", "mine"));
  expect((await r.resume(pause)).code).toBe(0);
  expect(r.read("a.js")).toBe(lines({ 5: "both", 30: "edited in the pause" }));
});

test("edits follow a rename, and marks and modes survive the sync and its undo", async () => {
  const { r, mate } = team({ ...FILES, "local.cfg": lines().replaceAll("line", "key"), "run.sh": "one\n" });
  const config = (edits) => lines(edits).replaceAll("line", "key");
  mate.push(() => {
    mate.git("mv", "a.js", "b.js");
    mate.git("rm", "-rq", "d");
    mate.stage({ d: "now a file\n", "local.cfg": config({ 5: "theirs" }), "run.sh": "two\n", "same.txt": "same\n" });
  });
  r.write("a.js", lines({ 30: "edited" }));
  r.git("update-index", "--skip-worktree", "local.cfg");
  r.write("local.cfg", config({ 30: "private" }));
  chmodSync(join(r.dir, "run.sh"), 0o755);
  for (const path of ["same.txt", "intended.txt"]) r.git("add", "-N", r.write(path, "same\n"));
  mkdirSync(join(r.dir, "d/empty"));
  const before = stateOf(r);
  expect((await sync(r)).code).toBe(0);
  expect(r.status()).toBe(" M b.js\n A intended.txt\n M run.sh");
  expect(["b.js", "local.cfg", "run.sh"].map(r.read)).toEqual([
    lines({ 30: "edited" }),
    config({ 5: "theirs", 30: "private" }),
    "two\n",
  ]);
  await r.run(["undo"]);
  expect(stateOf(r)).toEqual(before);
});

test("files are written by the attributes that come with them", async () => {
  const { r, mate } = team({ ".gitattributes": "*.txt text eol=lf\n" });
  mate.push({ ".gitattributes": "*.txt text eol=crlf\n", "new.txt": "one\r\n" });
  await sync(r);
  mate.push({ "later.txt": "two\r\n" });
  await sync(r);
  expect([r.read("new.txt"), r.read("later.txt"), r.status()]).toEqual(["one\r\n", "two\r\n", ""]);
});

test.each(["--no-sparse-index", "--sparse-index"])("a sparse checkout stays sparse (%s)", async (mode) => {
  const { r, mate } = team({ "in/a.txt": "a\n", "out/b.txt": "b\n" });
  r.git("sparse-checkout", "set", "--cone", mode, "in");
  r.commit({ "in/mine.txt": "mine\n" });
  const before = stateOf(r);
  mate.push({ "in/a.txt": "new\n", "out/b.txt": "new\n", "out/c.txt": "new\n" });
  await sync(r);
  expect([r.read("in/a.txt"), r.git("show", ":out/c.txt"), r.status()]).toEqual(["new\n", "new", ""]);
  expect(readdirSync(r.dir).sort()).toEqual([".git", "in"]);
  await r.run(["undo"]);
  expect(stateOf(r)).toEqual(before);
});

test("undo keeps what was edited and staged since, and refuses where it cannot", async () => {
  const { r, mate } = team();
  const head = r.head();
  mate.push({ "a.js": lines({ 5: "theirs" }), "new.txt": "theirs\n" });
  await sync(r);
  r.stage({ "staged.txt": "since\n" });
  r.write("new.txt", "edited since\n");
  r.stage({ "a.js": lines({ 5: "theirs", 30: "since" }) });
  for (const [cause, mend] of [
    ["staged since", () => r.git("reset", "-q", "a.js")],
    ["new.txt", () => r.git("checkout", "-q", "new.txt")],
  ]) {
    const before = stateOf(r);
    expect([(await r.run(["undo"])).json.error.message, stateOf(r)]).toEqual([expect.stringContaining(cause), before]);
    mend();
  }
  expect((await r.run(["undo"])).json.headSha).toBe(head);
  expect([r.read("a.js"), r.status()]).toEqual([lines({ 30: "since" }), " M a.js\nA  staged.txt"]);
  expect(existsSync(join(r.dir, "new.txt"))).toBe(false);
});

test("Git LFS files arrive with their content", { timeout: 300_000 }, async ({ skip }) => {
  const prefix = installFromConda("git-lfs");
  if (!prefix) skip("conda-forge is out of reach");
  const { r, origin, mate } = team(undefined, { PATH: `${process.env.PATH}:${prefix}/bin` });
  for (const side of [r, mate]) {
    side.git("remote", "set-url", "origin", `file://${origin.dir}`);
    side.git("lfs", "install", "--local");
  }
  mate.push({ ".gitattributes": "*.csv filter=lfs -text\n", "one.csv": "one\n" });
  await sync(r);
  mate.push({ "data/two.csv": "two\n" });
  await sync(r);
  expect([r.read("one.csv"), r.read("data/two.csv"), r.status()]).toEqual(["one\n", "two\n", ""]);
  expect(r.git("show", ":data/two.csv")).toContain("oid sha256:");
});

test("a submodule's own files are left alone, with a warning that it lags", async () => {
  const { r, origin, mate } = team();
  const submodule = (side, ...args) => side.git("-c", "protocol.file.allow=always", "submodule", "-q", ...args);
  mate.push(() => submodule(mate, "add", origin.dir, "sub"));
  await sync(r);
  submodule(r, "update", "--init");
  r.write("sub/a.js", "edited\n");
  mate.push(() => {
    submodule(mate, "update", "--remote");
    mate.git("add", "sub");
  });
  expect((await sync(r)).json.warnings.join()).toContain("git submodule update");
  expect([r.git("diff", "--cached", "origin/main"), r.read("sub/a.js")]).toEqual(["", "edited\n"]);
});

test("a name that is not UTF-8 is written exactly on Node, and refused in time on Deno", async () => {
  const { r, mate } = team();
  const oddName = ({ dir }) => Buffer.concat([Buffer.from(`${dir}/`), Buffer.from("caf\xe9", "latin1")]);
  mate.push(() => {
    writeFileSync(oddName(mate), "odd\n");
    mate.git("add", "-A");
  });
  const before = stateOf(r);
  const { json } = await sync(r);
  if (RUNTIME === "node") {
    expect([readFileSync(oddName(r), "utf8"), r.status()]).toEqual(["odd\n", ""]);
    await r.run(["undo"]);
  } else expect(json.error.message).toContain("cannot write");
  expect(stateOf(r)).toEqual(before);
});
