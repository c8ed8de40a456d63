import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contentsOf } from "../support/faults.ts";
import { plan } from "../support/plans.ts";
import { requestsOf, sandbox } from "../support/sandbox.ts";

const NAMES = ["plain.txt", "with space.js", "深/层.md", '-q"uote', "new\nline"];
const SPOTS = [0, 13, 26, 39];
const EDITS = { replace: (line) => [`${line} é`], insert: (line) => [line, `after ${line}`], remove: () => [] };

const textFile = fc.record({
  edits: fc.array(fc.constantFrom(null, ...Object.keys(EDITS)), { minLength: 4, maxLength: 4 }),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  endsLastLine: fc.boolean(),
  encoding: fc.constantFrom("utf8", "latin1"),
});

/** The file with the edits at the chosen spots made. The spots are far enough apart for each to be one hunk. */
function render({ edits, lineEnd, endsLastLine, encoding }, seed, spots) {
  const lines = Array.from({ length: 40 }, (_, index) => {
    const line = `ü ${seed} line ${index}`;
    return spots.includes(SPOTS.indexOf(index)) ? EDITS[edits[SPOTS.indexOf(index)]](line) : [line];
  });
  return Buffer.from(lines.flat().join(lineEnd) + (endsLastLine ? lineEnd : ""), encoding);
}

const link = (r, id) => r.git("update-index", "--add", "--cacheinfo", `160000,${id.repeat(40)},module`);
/** Changes that move whole: how each starts, what is done, and every path that it touches. */
const WHOLE = {
  rename: { start: "from", act: (r) => renameSync(join(r.dir, "from"), join(r.dir, "to")), paths: ["to", "from"] },
  mode: { start: "script", act: (r) => chmodSync(join(r.dir, "script"), 0o755), paths: ["script"] },
  removal: { start: "gone", act: (r) => rmSync(join(r.dir, "gone")), paths: ["gone"] },
  binary: { start: "image", act: (r) => r.write("image", Buffer.from([0, 1, 2, 255])), paths: ["image"] },
  utf16: { act: (r) => r.write("wide", Buffer.from("\ufeffwide\r\n", "utf16le")), paths: ["wide"] },
  symlink: {
    start: "link",
    act: (r) => [rmSync(join(r.dir, "link")), symlinkSync("target", join(r.dir, "link"))],
    paths: ["link"],
  },
  folder: {
    start: "swap",
    act: (r) => [rmSync(join(r.dir, "swap")), r.write("swap/in", "inside\n")],
    paths: ["swap", "swap/in"],
  },
  submodule: { act: (r) => link(r, "2"), paths: ["module"] },
};

const treeOf = (r, commit) =>
  Object.fromEntries(
    r
      .git("ls-tree", "-rz", commit)
      .split("\0")
      .filter(Boolean)
      .map((row) => row.split("\t").reverse()),
  );
const workFiles = (r) => Object.entries(contentsOf(r.dir)).filter(([path]) => !path.includes("/.git/"));

test("any plan over any edits gives commits that hold exactly their changes", async () => {
  const box = sandbox();
  let count = 0;
  const scenario = [
    fc.array(textFile, { minLength: 1, maxLength: 5 }),
    fc.subarray(Object.values(WHOLE), { minLength: 1 }),
    fc.iterator(fc.nat(3), { minLength: Number.POSITIVE_INFINITY }),
  ];
  const property = fc.asyncProperty(...scenario, async (texts, wholes, draws) => {
    const starts = wholes.filter(({ start }) => start).map(({ start }) => [start, `${start}\n`.repeat(9)]);
    const r = box.repo(`r${count++}`, {
      files: Object.fromEntries([...starts, ...texts.map((text, index) => [NAMES[index], render(text, index, [])])]),
    });
    mkdirSync(join(r.dir, "module"));
    link(r, "1");
    r.git("commit", "-q", "-m", "chore: add a submodule");
    const edited = texts.map(({ edits }) => edits.flatMap((edit, spot) => (edit ? [spot] : [])));
    for (const [index, text] of texts.entries()) r.write(NAMES[index], render(text, index, edited[index]));
    for (const { act } of wholes) act(r);
    r.git("add", "-A");
    const [expected, final, onDisk] = [treeOf(r, "HEAD"), treeOf(r, r.git("write-tree")), workFiles(r)];

    const pause = await r.run(["commit", "--split", "hunks"]);
    const { changes } = requestsOf(pause)[0];
    const groups = [[], [], [], []];
    for (const change of changes) groups[draws.next().value].push(change);
    const commits = groups.filter((group) => group.length > 0);
    const { json } = await r.answer(pause, plan(...commits.map((group) => group.map(({ id }) => id))));
    expect(json.commits).toHaveLength(commits.length);

    const applied = texts.map(() => []);
    for (const [step, group] of commits.entries()) {
      for (const change of group) {
        const index = NAMES.indexOf(change.filePath);
        if (index >= 0) {
          applied[index].push(
            edited[index][changes.filter(({ filePath }) => filePath === change.filePath).indexOf(change)],
          );
          expected[change.filePath] =
            `100644 blob ${r.git("hash-object", r.write("../blob", render(texts[index], index, applied[index])))}`;
        } else
          for (const path of wholes.find(({ paths }) => paths.includes(change.filePath)).paths)
            expected[path] = final[path];
      }
      expect(treeOf(r, json.commits[step].sha)).toEqual(expected);
    }
    expect([treeOf(r, "HEAD"), workFiles(r), r.status()]).toEqual([final, onDisk, ""]);
    rmSync(r.dir, { recursive: true });
  });
  // Each run makes a repository and starts the CLI twice.
  await fc.assert(property, { numRuns: Math.min(500, fc.readConfigureGlobal().numRuns / 8), endOnFailure: true });
});
