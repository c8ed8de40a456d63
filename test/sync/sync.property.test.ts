import { chmodSync, cpSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitAtMarkers } from "../../src/domain/sync/markers.ts";
import { pathBytes, quotePath } from "../../src/domain/sync/path-bytes.ts";
import { folder } from "../support/sandbox.ts";
import { conflictsOf, filesOf, resolve, stateOf, sync, team } from "./world.ts";

const NAMES = ["a.txt", "b.txt", "dir/c.txt", "dir/d é.txt", "e"];
const body = (name, ending = "\n") => Array.from({ length: 12 }, (_, line) => `${name} ${line}${ending}`).join("");
const START = { "a.txt": body("a"), "b.txt": body("b", "\r\n"), "dir/c.txt": body("c"), "data.bin": "\0data" };

const name = fc.constantFrom(...NAMES);
const word = fc.constantFrom("red", "green", "=======");
const edit = fc.record({ kind: fc.constant("edit"), name, word, line: fc.nat(12), removed: fc.nat(2) });
const other = fc.record({
  kind: fc.constantFrom("rename", "delete", "mode", "binary", "link", "submodule"),
  name,
  to: name,
  word,
});
const change = fc.oneof({ arbitrary: edit, weight: 3 }, other);
const history = (most) => fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: most });

function apply(side, { kind, name, to, word, line, removed }) {
  const path = join(side.dir, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const content = stats?.isFile() ? readFileSync(path, "utf8") : undefined;
  if (kind === "binary") side.write("data.bin", `\0${word}`);
  else if (kind === "submodule") {
    mkdirSync(join(side.dir, "sub"), { recursive: true });
    side.git("update-index", "--add", "--cacheinfo", `160000,${String(word.length).repeat(40)},sub`);
  } else if (kind === "mode") {
    if (content) chmodSync(path, stats.mode ^ 0o111);
  } else {
    rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    if (kind === "link") symlinkSync(word, path);
    if (kind === "edit")
      side.write(name, (content ?? body(name)).split("\n").toSpliced(line, removed, word).join("\n"));
    if (kind === "rename" && content) {
      rmSync(join(side.dir, to), { force: true });
      side.write(to, content);
    }
  }
}

function commitAll(side, commits, label) {
  for (const [place, changes] of commits.entries()) {
    for (const each of changes) apply(side, each);
    side.git("add", "-A");
    side.git("commit", "-q", "--allow-empty", "-m", `${label} ${place}`);
  }
}

/** The trees that plain git gives in a copy of the repository, or undefined if it stops at a conflict. */
function byPlainGit(r, verb, options) {
  const copy = folder(`${r.dir}-copy`, r.env);
  rmSync(copy.dir, { recursive: true, force: true });
  cpSync(r.dir, copy.dir, { recursive: true, verbatimSymlinks: true });
  copy.git("fetch", "-q");
  copy.git("reset", "-q", "--hard");
  try {
    copy.git(verb, "-q", ...options, "origin/main");
    return treesOf(copy);
  } catch {
    return undefined;
  }
}

const treesOf = (side) => side.git("log", "--first-parent", "--format=%T", "HEAD");
const RUNS = { numRuns: import.meta.env.MODE === "fuzz" ? 150 : 12, endOnFailure: true };
const LONG = { timeout: 1_800_000 };

test.for(["rebase", "merge"])("sync gives the trees of git %s, and undo takes it back", LONG, async (verb) => {
  const scenario = fc.record({ theirs: history(2), mine: history(3), take: fc.constantFrom("target", "branch") });
  const property = fc.asyncProperty(scenario, async ({ theirs, mine, take }) => {
    const { r, mate } = team(START);
    commitAll(mate, theirs, "theirs");
    mate.git("push", "-q");
    commitAll(r, mine, "mine");
    const before = stateOf(r);
    const clean = byPlainGit(r, verb, []);
    const favoured = (take === "target") === (verb === "rebase") ? "-Xours" : "-Xtheirs";
    const expected = clean ?? byPlainGit(r, verb, [favoured]);

    let run = await sync(r, verb === "merge" ? ["--merge"] : []);
    if (clean) expect(run.code, run.stdout).toBe(0);
    while (run.code === 10) run = await resolve(r, run, ...conflictsOf(run).map(() => ({ take })));
    expect([run.json.error, r.status()]).toEqual([null, ""]);
    if (expected) expect(treesOf(r)).toBe(expected);
    expect(JSON.stringify(filesOf(r))).not.toMatch(/<<<<|unresolved|~[0-9a-f]{40}/);
    expect([(await r.run(["undo"])).code, stateOf(r)]).toEqual([0, before]);
  });
  await fc.assert(property, RUNS);
});

test("uncommitted work ends up as if it had been committed and rebased, or nothing changes", LONG, async () => {
  const work = fc.array(edit, { maxLength: 2 });
  const property = fc.asyncProperty(history(2), work, work, async (theirs, staged, unstaged) => {
    const { r, mate } = team(START);
    commitAll(mate, theirs, "theirs");
    mate.git("push", "-q");
    commitAll(r, [staged, unstaged], "work");
    const expected = byPlainGit(r, "rebase", ["--empty=keep", "--reapply-cherry-picks"])?.split("\n");
    r.git("reset", "-q", "HEAD~1");
    r.git("reset", "-q", "--soft", "HEAD~1");
    const before = stateOf(r);

    const { json } = await sync(r);
    if (json.error) {
      expect([json.error.code, stateOf(r)]).toEqual(["UNRESOLVED_CONFLICTS", before]);
      // git has no answer either, unless an untracked file is in the way.
      if (!before[2].includes("??")) expect(expected).toBeUndefined();
      return;
    }
    const everything = folder(r.dir, { ...r.env, GIT_INDEX_FILE: `${r.dir}-index` });
    cpSync(join(r.dir, ".git/index"), `${r.dir}-index`, { preserveTimestamps: true });
    everything.git("add", "-A");
    if (expected) expect([everything.git("write-tree"), r.git("write-tree")]).toEqual(expected.slice(0, 2));
    expect([(await r.run(["undo"])).code, stateOf(r)]).toEqual([0, before]);
  });
  await fc.assert(property, RUNS);
});

test("any bytes survive the quoting of a path", () => {
  const bytes = fc.uint8Array({ minLength: 1, min: 1 }).map((codes) => Buffer.from(codes).toString("latin1"));
  fc.assert(fc.property(bytes, (path) => /^[ -~]+$/.test(quotePath(path)) && pathBytes(quotePath(path)) === path));
});

test("markers are taken apart exactly, or not at all", () => {
  const line = fc.constantFrom(
    "a\n",
    "b\r\n",
    "\n",
    "x\ry\n",
    "=======\n",
    "||||||| x\n",
    "<<<<<<< HEAD\n",
    ">>>>>>> x\n",
  );
  const text = fc.array(line, { maxLength: 3 }).map((chosen) => chosen.join(""));
  const property = fc.property(
    text,
    fc.record({ ours: text, base: text, theirs: text }),
    text,
    (above, sides, below) => {
      const merged = `${above}<<<<<<< 0a\n${sides.ours}||||||| 1b\n${sides.base}=======\n${sides.theirs}>>>>>>> 2c\n${below}`;
      const pieces = splitAtMarkers(merged, { ours: "0a", theirs: "2c" }, { ours: "\n", base: "\n", theirs: "\n" });
      expect(pieces).toEqual(/[=|]/.test(Object.values(sides).join()) ? undefined : [above, sides, below]);
    },
  );
  fc.assert(property);
});
