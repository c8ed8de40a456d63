import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { madeUpCredentials } from "../secrets/credentials.ts";
import { contentsOf } from "../support/faults.ts";
import { lines } from "../support/plans.ts";
import { briefOf, requestsOf } from "../support/sandbox.ts";
import { conflictsOf, filesOf, resolve, stateOf, sync, team } from "./world.ts";

/** Three versions of each file, as `[ancestor, target, branch]`, paused at their conflicts. */
async function paused(versions) {
  const side = (place) => Object.fromEntries(Object.entries(versions).map(([path, all]) => [path, all[place]]));
  const { r, mate } = team(side(0));
  mate.push(side(1));
  r.commit(side(2), "feat: mine");
  return { r, pause: await sync(r) };
}

const latin1 = (text) => Buffer.from(text, "latin1");
const three = (make) => ["old", "theirs", "mine"].map(make);

test("text is written in the file's encoding and line ending", async () => {
  const cases = {
    "1-crlf.txt": [three((word) => `a\r\n${word}\r\nz\r\n`), "one\ntwo", "a\r\none\r\ntwo\r\nz\r\n"],
    "2-latin1.txt": [three((word) => latin1(`caf\xe9\n${word}\nz\n`)), "é\n", latin1("caf\xe9\n\xe9\nz\n")],
    "3-bom.txt": [three((word) => `\ufeff${word}\nz\n`), "中", "\ufeff中\nz\n"],
    "4-unended.txt": [three((word) => `a\n${word}`), "last", "a\nlast"],
    "5-unended.txt": [three((word) => `a\r\n${word}`), { take: "target" }, "a\r\ntheirs"],
    "6-removed.txt": [three((word) => `a\n${word}\nz\n`), "", "a\nz\n"],
    "7-title.md": [
      three((word) => `x\n\n${word}\n${"=".repeat(word.length + 3)}\n${word}!\n`),
      { take: "branch" },
      "x\n\nmine\n=======\nmine!\n",
    ],
    "8 näme\t$&.txt": [three((word) => `${word}\n`), "$& $1", "$& $1\n"],
  };
  const { r, pause } = await paused(Object.fromEntries(Object.entries(cases).map(([path, [all]]) => [path, all])));
  expect(conflictsOf(pause).map(({ filePath }) => filePath)).toEqual(Object.keys(cases));
  const { json } = await resolve(r, pause, ...Object.values(cases).map(([, answer]) => answer));
  expect(json.status, json.summary).toBe("ok");
  for (const [path, [, , wanted]] of Object.entries(cases))
    expect(readFileSync(join(r.dir, path)), path).toEqual(Buffer.from(wanted));
  expect(r.status()).toBe("");
});

test("a conflict that depends on another waits for the next turn, and an independent one does not", async () => {
  const { r, mate } = team();
  r.commit({ "a.js": lines({ 5: "one" }) });
  r.commit({ "a.js": lines({ 5: "two", 25: "two" }) });
  mate.push({ "a.js": lines({ 5: "theirs", 25: "theirs" }) });
  const first = await sync(r);
  expect(conflictsOf(first)).toHaveLength(2);
  const second = await resolve(r, first, "one and theirs", "twenty-five");
  expect(conflictsOf(second)).toHaveLength(1);
  expect(briefOf(second)).toContain("one and theirs\n||||||| ancestor\none\n=======\ntwo\n");
  await resolve(r, second, "two and theirs");
  expect(r.read("a.js")).toBe(lines({ 5: "two and theirs", 25: "twenty-five" }));
});

test("a wrong answer is a correction that names each fault, and the third leaves everything as it was", async () => {
  const { r, pause } = await paused({
    "a.js": three((word) => lines({ 5: word, 15: word, 25: word })),
    "b.bin": three((word) => `\0${word}`),
  });
  const before = stateOf(r);
  const withContext = lines({ 15: "new" }).split("\n").slice(12, 19).join("\n");
  const wrong = ["<<<<<<< target\nx", withContext, { text: "x", take: "branch" }, "text", "extra"];
  const again = await resolve(r, pause, ...wrong);
  expect(requestsOf(again)[0].reason).toMatch(/"x5" is no.*x1 .*marker.*x2 repeats.*x3 needs either.*x4 can have only/);
  const last = await resolve(r, await resolve(r, again, "x"), "x");
  expect([last.json.error.code, stateOf(r)]).toEqual(["UNRESOLVED_CONFLICTS", before]);
});

test("secrets are masked in the brief, and stop a resolution", async () => {
  const [old, fresh] = [1, 2].map(
    (seed) => madeUpCredentials(seed).find(({ value }) => value.startsWith("ghp_")).value,
  );
  const { r, pause } = await paused({ "a.js": three((word) => `${word}("${old}");\n`) });
  expect(briefOf(pause)).toContain('mine("[REDACTED]")');
  expect((await resolve(r, pause, `both("${fresh}");`)).json.error.code).toBe("SECRET_DETECTED");
  const again = await resolve(r, pause, 'both("[REDACTED]");');
  expect(Object.values(contentsOf(pause.json.sessionPath)).join()).not.toMatch(/ghp_/);
  await resolve(r, again, { take: "branch" });
  expect(r.read("a.js")).toBe(`mine("${old}");\n`);
});

const text = (name, edits = {}) => lines(edits).replaceAll("line", name);
const stageAll = (change) => (side) => {
  change(side);
  side.git("add", "-A");
};
const gitlink = (digit) => (side) => side.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},sub`);

/** What the target and the branch each do, and the files that taking each of them gives. */
const WHOLE_FILES = {
  "a deletion": [
    (side) => side.git("rm", "-q", "d/f"),
    (side) => side.stage({ "d/f": "mine\n" }),
    { target: {}, branch: { "d/f": "mine\n" } },
  ],
  "a binary": [
    (side) => side.stage({ "d/f": "\0theirs" }),
    (side) => side.stage({ "d/f": "\0mine" }),
    { target: { "d/f": "\0theirs" }, branch: { "d/f": "\0mine" } },
  ],
  "two renames": [
    (side) => side.git("mv", "d/f", "d/theirs"),
    stageAll((side) => {
      side.git("mv", "d/f", "d/mine");
      side.write("d/mine", text("f", { 5: "edit" }));
    }),
    { target: { "d/theirs": text("f", { 5: "edit" }) }, branch: { "d/mine": text("f", { 5: "edit" }) } },
  ],
  "a rename and a deletion": [
    (side) => side.git("mv", "d/f", "d/g"),
    (side) => side.git("rm", "-q", "d/f"),
    { target: { "d/g": text("f") }, branch: {} },
  ],
  "a file and a folder": [
    (side) => side.stage({ "x/y": "y\n" }),
    (side) => side.stage({ x: "x\n" }),
    { target: { "d/f": text("f"), "x/y": "y\n" }, branch: { "d/f": text("f"), x: "x\n" } },
  ],
  "a link and a file": [
    stageAll((side) => {
      rmSync(join(side.dir, "d/f"));
      symlinkSync("elsewhere", join(side.dir, "d/f"));
    }),
    (side) => side.stage({ "d/f": "mine\n" }),
    { target: { "d/f": "elsewhere" }, branch: { "d/f": "mine\n" } },
  ],
  "a new file in a renamed folder": [
    (side) => side.git("mv", "d", "e"),
    (side) => side.stage({ "d/new": "new\n" }),
    { target: { "e/f": text("f"), "e/new": "new\n" }, branch: { "e/f": text("f"), "d/new": "new\n" } },
  ],
};

test.each(
  Object.keys(WHOLE_FILES).flatMap((kind) => [
    [kind, "target"],
    [kind, "branch"],
  ]),
)("%s: take %s", async (kind, take) => {
  const [theirs, mine, results] = WHOLE_FILES[kind];
  const { r, mate } = team({ "d/f": text("f") });
  mate.push(theirs);
  mine(r);
  r.git("commit", "-qm", "feat: mine");
  const pause = await sync(r);
  expect(briefOf(pause)).toMatch(/take only\)\n.*target "feat: the mate's change".*branch "feat: mine"/s);
  expect((await resolve(r, pause, { take })).code).toBe(0);
  expect([Object.fromEntries(filesOf(r)), r.status()]).toEqual([results[take], ""]);
});

test("a submodule and a mode are taken, and lines in a renamed file are resolved under its new name", async () => {
  const { r, mate } = team({ old: text("f") });
  mate.push((side) => {
    side.git("mv", "old", "new");
    side.stage({ new: text("f", { 5: "theirs" }), run: "go\n" });
    gitlink("1")(side);
  });
  r.stage({ old: text("f", { 5: "mine", 25: "mine" }), run: "go\n" });
  r.git("update-index", "--chmod=+x", "run");
  gitlink("2")(r);
  r.git("commit", "-qm", "feat: mine");
  r.git("reset", "-q", "--hard");
  const pause = await sync(r);
  expect(conflictsOf(pause).map(({ filePath }) => filePath)).toEqual(["new", "run", "sub"]);
  await resolve(r, pause, { take: "target" }, { take: "branch" }, { take: "target" });
  expect(r.git("ls-tree", "HEAD", "run", "sub")).toMatch(/^100755 .*\n160000 commit 1{40}/);
  expect([r.read("new"), r.status()]).toEqual([text("f", { 5: "theirs", 25: "mine" }), ""]);
});

test("answers do not apply once the branch has moved", async () => {
  const { r, pause } = await paused({ "a.txt": three((word) => `${word}\n`) });
  r.commit({ "b.txt": "b\n" });
  const before = stateOf(r);
  expect([(await resolve(r, pause, "both")).json.error.code, stateOf(r)]).toEqual(["REPOSITORY_MOVED", before]);
});
